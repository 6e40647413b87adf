// The color gradient of a photo, in which analysis/image_edges.glsl finds the outlines.
#include "api/grid.glsl"

#pragma pass canvas/2
#pragma target image_color rgba16f
#pragma channel vec3 color // the square root of the beauty
#include "analysis/lighting.glsl"

void main() {
    vec3 sum = vec3(0);
    for (int i = 0; i < 4; i++)
        sum += mean(load_beauty(uv_to_texel(GBuffer.albedo,
                                            UV + 0.5 * TEXEL_SIZE * (vec2(CORNER(i)) - 0.5) * CANVAS_PIXEL)));
    store_channels(image_color, ImageColor(sqrt(min(0.25 * sum, 1.0))));
}

#pragma pass canvas/2
#pragma target blurred_image_color image_color

void main() { store(blurred_image_color, sample_box(Target.image_color, UV, 0.6)); }

#pragma pass canvas/2
#pragma target raw_image_gradient rg32f
#pragma channel vec2 double_angle // its length is the relative contrast of a sharp edge, from 0 to about 1

vec3 load_color(ivec2 offset) { return load_channels_clamped(Target.blurred_image_color, TEXEL + offset).color; }

// The color structure tensor (Di Zenzo, 1986).
void main() {
    const float CONTRAST_BIAS = 0.3, CHROMA_GAIN = 2.5;
    vec3 dx = load_color(ivec2(1, 0)) - load_color(ivec2(-1, 0)),
         dy = load_color(ivec2(0, 1)) - load_color(ivec2(0, -1));
    float scale = 1.0 / (luma(load_color(ivec2(0))) + CONTRAST_BIAS);
    dx = scale * lerp(vec3(luma(dx)), dx, CHROMA_GAIN);
    dy = scale * lerp(vec3(luma(dy)), dy, CHROMA_GAIN);
    vec2 tensor = vec2(square(dx) - square(dy), 2.0 * dot(dx, dy)) * (1.0 / 3.0);
    store_channels(raw_image_gradient, RawImageGradient(tensor * inversesqrt(length(tensor) + 1e-12)));
}

// Averaging along the edge keeps long edges, and cancels grain and texture, whose directions vary.
#pragma pass canvas/2
#pragma target image_gradient raw_image_gradient
#include "analysis/double_angle.glsl"

void main() {
    const int RADIUS = 4;
    const float SPACING = 1.4; // in texels
    vec2 normal = halve_angle(sample_box(Target.raw_image_gradient, UV, 1.0).xy), sum = vec2(0);
    for (int i = -RADIUS; i <= RADIUS; i++) {
        vec2 uv = UV + vec2(-normal.y, normal.x) * (float(i) * SPACING * TEXEL_SIZE) * CANVAS_PIXEL;
        sum += float(RADIUS + 1 - abs(i)) * sample_channels(Target.raw_image_gradient, uv).double_angle;
    }
    store_channels(image_gradient, RawImageGradient(sum * (1.0 / square(float(RADIUS + 1)))));
}
