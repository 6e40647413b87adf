// Opaque paint: a Kuwahara filter whose window follows the edges, then bristle marks along the same direction.
#pragma api 1
#pragma layer gouache dry "Flat, opaque brush strokes that follow the forms"
#pragma param size number 11 range=2..30 unit=px "Radius of the brush; smaller detail merges"
#pragma param accents number 0.8 range=0..1 "How much small dark details are kept"
#pragma param values number 9 range=3..100 "Number of steps from black to white"
#pragma param bristles number 1 range=0..3 "Visibility of the bristle marks"
#pragma param looseness number 1 range=0..3 "Raggedness of the edges"
#pragma param saturation number 1.2 range=0..2 "Saturation of the paint"
#pragma param chalk number 0.07 range=0..0.5 "How much the darks are lightened, as gouache dries matte"

#pragma pass gbuffer/2
#pragma target gouache_source rgba8
#pragma channel vec3 color
#include "api/scene.glsl"

void main() { store_channels(gouache_source, GouacheSource(mean(load_rendered_color(TEXEL)))); }

// The structure tensor, as a vector at twice the gradient's angle, so that opposite gradients add.
#pragma pass canvas/8
#pragma target gouache_tensor rg32f
#pragma channel vec2 orientation
#include "api/grid.glsl"

vec3 sample_color(vec2 offset) { return sample_box(Target.gouache_source, UV + offset * CANVAS_PIXEL, 0.25).rgb; }

void main() {
    vec3 dx = sample_color(vec2(5, 0)) - sample_color(vec2(-5, 0)),
         dy = sample_color(vec2(0, 5)) - sample_color(vec2(0, -5));
    store_channels(gouache_tensor, GouacheTensor(vec2(square(dx) - square(dy), 2.0 * dot(dx, dy))));
}

#pragma pass canvas/8
#pragma target gouache_flow gouache_tensor
#include "api/grid.glsl"
#include "api/noise.glsl"

// Where there are no edges, the strokes run diagonally.
void main() {
    vec2 sum = 0.01 * (vec2(-0.4, 0.6) + sample_value_noise(GRID_POSITION / 170.0, derive_seed(1)).xy);
    for (int i = 0; i < 16; i++)
        sum += sample_bilinear(Target.gouache_tensor, UV + 22.0 * get_disk_point(i) * CANVAS_PIXEL).xy;
    store(gouache_flow, vec4(normalize(sum + 1e-9), 0, 0));
}

#pragma pass canvas/2
#pragma target gouache_paint rgba8
#pragma channel vec3 color
#pragma channel float bristle_noise
#include "api/grid.glsl"
#include "api/noise.glsl"

// Each of eight sectors gives a mean color, and the most uniform ones win.
vec3 apply_kuwahara(vec2 uv, mat2 window) {
    vec3 center = sample_bilinear(Target.gouache_source, uv).rgb;
    vec4 result = vec4(0);
    for (int sector = 0; sector < 8; sector++) {
        vec3 sum = center;
        float squares = square(center);
        for (int i = 0; i < 4; i++) {
            vec2 point = get_ring_point(4 * sector + (i < 2 ? 0 : 4 * i - 10), 32) *
                         (i == 0 ? 0.4 : i == 1 ? 1.0 : 0.75);
            vec3 color = sample_bilinear(Target.gouache_source, uv + window * point * CANVAS_PIXEL).rgb;
            sum += color;
            squares += square(color);
        }
        float weight = 1.0 / (max(squares / 5.0 - square(sum / 5.0), 0.0) + 2e-4);
        result += weight * weight * weight * vec4(sum / 5.0, 1);
    }
    return result.rgb / result.a;
}

// White noise that is smeared along the stroke: a line integral convolution.
vec2 sample_streaks(vec2 direction, float width, float stroke_length) {
    vec2 sum = vec2(0);
    for (int i = -5; i <= 5; i++)
        sum += sample_value_noise((GRID_POSITION + 0.1 * stroke_length * float(i) * direction) / width,
                                  derive_seed(2)).xy;
    return 0.5 * sum;
}

void main() {
    const float ELONGATION = 1.45;
    vec2 orientation = sample_channels(Target.gouache_flow, UV).orientation;
    float angle = 0.5 * atan(orientation.y, orientation.x);
    vec2 across = vec2(cos(angle), sin(angle)), along = vec2(-across.y, across.x);
    vec2 bristles = sample_streaks(along, 2.6, 26.0), strokes = sample_streaks(along, 12.0, 70.0);
    vec2 uv = UV + Layer.looseness * (0.9 * bristles + 1.1 * strokes) * CANVAS_PIXEL;
    vec3 color = apply_kuwahara(uv, Layer.size * mat2(along * ELONGATION, across / ELONGATION));
    // Small dark accents, such as eyes, are painted last with a fine brush.
    vec3 original = sample_channels(Target.gouache_source, lerp(UV, uv, 0.3)).color;
    color = lerp(color, original, Layer.accents * smoothstep(0.08, 0.16, luma(color) - luma(original)));
    // A painter mixes only a few values. The strokes make the borders between them ragged.
    float value = luma(color) * Layer.values + 0.22 * strokes.y + 0.06 * bristles.y;
    value = (floor(value) + 0.5 + smoothstep(0.9, 1.0, fract(value))) / Layer.values;
    color += 0.75 * (value - luma(color)) * min(4.0 * luma(color), 1.0);
    // Each stroke is mixed a little differently.
    color *= 1.0 + Layer.bristles * (0.02 * clamp(4.0 * strokes.x, -1.0, 1.0) + 0.012 * strokes.y * vec3(1, 0, -1.5));
    store_channels(gouache_paint, GouachePaint(color, 0.5 + 0.25 * bristles.x));
}

#pragma draw
#include "api/paper.glsl"

void draw(inout Composite composite) {
    const vec3 CHALK = vec3(0.85, 0.85, 1);
    mat4 pixels;
    for (int i = 0; i < 4; i++)
        pixels[i] = sample_bilinear(Target.gouache_paint, UV + vec2(QUAD_X[i], QUAD_Y[i]) / vec2(Output.size));
    GouachePaintQuads paint = unpack_gouache_paint(transpose(pixels));
    ColorQuad gray = to_color_quad(luma(paint.color));
    ColorQuad color = lerp(lerp(gray, paint.color, Layer.saturation), to_color_quad(CHALK), Layer.chalk);
    Quad bristles = Layer.bristles * (4.0 * paint.bristle_noise - 2.0);
    color = multiply(1.0 + 0.025 * bristles + 0.02 * load_paper_relief(), color);
    blend_over(composite, Quad(1), saturate_colors(color));
}
