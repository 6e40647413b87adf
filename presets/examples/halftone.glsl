// Four-color process printing: one screen of dots for each ink, at the classic angles.
#pragma api 1
#pragma layer halftone dry "The render as dots of cyan, magenta, yellow and black ink"
#pragma param pitch number 8 range=3..80 unit=px vary=stepped "Distance between dots; at least 4 output pixels"
#pragma param angle number 45 range=-360..360 unit=degrees "Angle of the black screen"
#pragma param inks colors "#009fe0 #e6307f #ffe920 #221e22" count=4 "Cyan, magenta, yellow and black"
#pragma param black number 0.8 range=0..1 "How much black ink replaces the other three in dark tones"
#pragma param saturation number 1.3 range=0..3 "Saturation before the colors are separated"
#pragma param lighten number 0.5 range=0..1 "Lightens the midtones, which overlapping inks darken"
#pragma param miss number 1 range=0..8 unit=px "Misregistration of the colored plates"
#pragma param grain number 0.5 range=0..2 "Roughness of the dots on the paper"

#pragma pass gbuffer/2
#pragma target halftone_plates rgba8
#pragma channel vec4 coverage // of each ink
#include "api/scene.glsl"

void main() {
    const vec2 BLACK_ONSET = vec2(0.3, 0.95);
    vec3 color = mean(load_rendered_color(TEXEL));
    color = saturate(lerp(vec3(luma(color)), color, Layer.saturation));
    color += Layer.lighten * color * (1.0 - color);
    float gray = 1.0 - max_component(color);
    float black = gray * Layer.black * smoothstep(BLACK_ONSET.x, BLACK_ONSET.y, gray + 0.3 * Layer.black);
    store_channels(halftone_plates, HalftonePlates(vec4(1.0 - color / max(1.0 - black, 1e-3), black)));
}

#pragma draw
#include "api/paper.glsl"

// The coverage at which each pixel is inked. Round dots meet at 0.5, and then the holes shrink.
Quad compute_threshold(float pitch, float degrees) {
    vec2 axis = vec2(cos(radians(degrees)), sin(radians(degrees))) / pitch;
    Quad x = POSITION.x + QUAD_X / Output.scale, y = POSITION.y + QUAD_Y / Output.scale;
    Quad spot = 0.5 * (hermite(abs(2.0 * fract(x * axis.x + y * axis.y) - 1.0)) +
                       hermite(abs(2.0 * fract(y * axis.x - x * axis.y) - 1.0)));
    return lerp(spot, hermite(spot), 0.6); // makes the inked area about linear in the coverage
}

void draw(inout Composite composite) {
    const vec4 SCREEN_ANGLES = vec4(-30, 30, -45, 0);
    const vec2 PLATE_OFFSETS[] = vec2[](vec2(-1, 0.4), vec2(0.8, 0.7), vec2(0.3, -1), vec2(0));
    float pitch = max(Layer.pitch, 4.0 / Output.scale), edge_width = 2.2 / (pitch * Output.scale);
    Quad roughness = 0.05 * Layer.grain * load_paper_tooth();
    for (int i = 0; i < Layer.inks.length(); i++) {
        vec2 uv = UV + Layer.miss * PLATE_OFFSETS[i] / Canvas.size;
        float coverage = sample_channels(Target.halftone_plates, uv).coverage[i];
        Quad threshold = saturate(compute_threshold(pitch, Layer.angle + SCREEN_ANGLES[i]) + roughness);
        // The edge narrows toward 0 and 1, so that white stays bare and solids stay closed.
        float softness = edge_width * sqrt(4.0 * coverage * (1.0 - coverage)) + 1e-3;
        Quad ink = saturate(0.5 + (1.02 * coverage - 0.01 - threshold) / softness);
        multiply_color(composite, 1.0 - multiply(ink, 1.0 - Layer.inks[i]));
    }
}
