// Where small features of high contrast lie on a smooth surface: eyes, a mouth, lettering. Blooms, gaps and hatching
// keep clear of them.
#include "api/grid.glsl"

#pragma pass canvas/8
#pragma target raw_fine_detail rgba8
#pragma channel float weight // 0 to 1: the texel contains such a feature
#include "api/gbuffer.glsl"

// The largest contrast among 4x4 pixels, from 0 to 1.
float find_max_contrast(ivec4 words) {
    ivec4 maximum = ivec4(0);
    for (int shift = 0; shift < 32; shift += 8)
        maximum = max(maximum, abs(words << shift >> 24));
    return float(max(max(maximum.x, maximum.y), max(maximum.z, maximum.w))) * (1.0 / 128.0);
}

void main() {
    const vec2 DETAIL_CONTRAST = vec2(0.05, 0.17), SMOOTH_SQUARED_NORMAL = vec2(0.86, 0.96);
    const float CONTRAST_BIAS = 0.4; // keeps the relative contrast finite on black
    const int SAMPLE_COUNT = bool(specialize(Grid.spacing * GBuffer.scale > 5)) ? 4 : 1;
    float weight = 0.0;
    float lightness = mean(luma(decode_albedo_sqrt(load_clamped(GBuffer.albedo, get_source_texel(GBuffer.albedo)))));
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        vec2 offset = SAMPLE_COUNT == 1 ? vec2(0) : (vec2(CORNER(i)) - 0.5) * (0.5 * TEXEL_SIZE) * CANVAS_PIXEL;
        float contrast = find_max_contrast(sample_channels_nearest(Target.thin_lines, UV + offset).quads);
        weight += linearstep(DETAIL_CONTRAST.x, DETAIL_CONTRAST.y, contrast / (lightness + CONTRAST_BIAS));
    }
    float smoothness = linearstep(SMOOTH_SQUARED_NORMAL.x, SMOOTH_SQUARED_NORMAL.y,
                                  square(load_channels(Target.block_shading, TEXEL).normal));
    store_channels(raw_fine_detail, RawFineDetail(smoothness * weight * inversesqrt(float(SAMPLE_COUNT))));
}

#pragma pass canvas/8
#pragma target fine_detail rgba8
#pragma channel float weight // 1 within about 6 canvas pixels of such a feature

void main() {
    const float GAIN = 2.5;
    float weight = unpack_raw_fine_detail(sample_box(Target.raw_fine_detail, UV, 0.35)).weight;
    store_channels(fine_detail, FineDetail(GAIN * weight));
}

#pragma pass canvas/16
#pragma target wide_fine_detail fine_detail // the same within about 25 pixels

void main() {
    const float RADIUS = 19.0, GAIN = 0.6;
    float sum = sample_channels(Target.fine_detail, UV).weight;
    for (int i = 0; i < 7; i++)
        sum += sample_channels(Target.fine_detail, UV + RADIUS * get_ring_point(i, 7) * CANVAS_PIXEL).weight;
    store_channels(wide_fine_detail, FineDetail(GAIN * sum));
}
