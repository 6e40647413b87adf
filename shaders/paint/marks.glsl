// The brush marks and low-frequency noises that all layers share, in the projection of brush.projection.
#include "paint/triplanar_mapping.glsl"
#if Brush.projection == uv && GBuffer.u
#include "surface/uv_anchor.glsl"
#endif

Anchor load_brush_anchor(vec2 position) {
#if Brush.projection == screen
    return create_screen_anchor(position);
#elif Brush.projection == uv && GBuffer.u
    return select_valid_anchor(load_uv_anchor(position), load_smooth_anchor(position));
#else
    return load_smooth_anchor(position);
#endif
}

float compute_brush_anchor_confidence() {
#if Brush.projection == screen
    return 1.0;
#else
    return compute_smooth_anchor_confidence();
#endif
}

#pragma pass canvas/4
#pragma target raw_marks rgba16f
#pragma channel float pools // the channels of Target.mark_tile, in standard deviations
#pragma channel float blooms
#pragma channel float strokes
#pragma channel float dabs
// Only layers/flocks.glsl reads this. It is computed here because the anchor is expensive.
#pragma target clump_chart fixed16x8
#pragma channel vec2 position       // in the noise lattice, in units of 32 cells; 0 to 8
#pragma channel vec2 octave_weights // of the finer and the coarser octave
#pragma channel vec2 dx             // the derivatives of the position, in cells per canvas pixel
#pragma channel vec2 dy

ClumpChart compute_clump_chart(Anchor anchor, TriplanarMapping mapping) {
    const mat2 ROTATION = mat2(0.83, 0.56, -0.56, 0.83);
    const float CLUMP_SIZE = 2.6, PERIOD_IN_CELLS = 256.0;
    const vec2 VISIBLE_STRETCH = vec2(8, 2.5);
    float size = CLUMP_SIZE * anchor.size * sqrt(sqrt(clamp(0.4 * mapping.squared_stretch, 1.0, 20.0)));
    float blend = fract_log2_approx(size);
    mat3x2 chart = (ROTATION * invert_power_of_two(floor_power_of_two(size))) *
                   mat3x2(project_to_main_plane(mapping, anchor.point), project_to_main_plane(mapping, anchor.dx),
                          project_to_main_plane(mapping, anchor.dy));
    vec2 weights = normalize(vec2(1.0 - blend, blend)) * smoothstep_range(VISIBLE_STRETCH, mapping.squared_stretch);
    return ClumpChart(8.0 * fract(chart[0] * (1.0 / PERIOD_IN_CELLS)), weights, chart[1], chart[2]);
}

void main() {
    Anchor anchor = load_brush_anchor(GRID_POSITION);
#if Brush.projection == screen
    bool has_vertical_strokes = false;
#else
    bool has_vertical_strokes = load_channels(Target.features, TEXEL).inverse_depth > 0.0;
#endif
    TriplanarMapping mapping = compute_triplanar_mapping(anchor, has_vertical_strokes);
    store_channels(clump_chart, compute_clump_chart(anchor, mapping));
    store(raw_marks, compute_brush_anchor_confidence() * sample_mark_tile(mapping));
}

// paint/jitter.glsl blurs the first two targets. Their noises are premultiplied by the confidence.
#pragma pass canvas/8
#pragma target raw_paint_jitter paint_jitter
#pragma target raw_mixing_noise mixing_noise
#pragma target noise_confidence r32f
#pragma channel float weight // 0 along silhouettes, and 1 elsewhere
// Only layers/splatter.glsl reads this. It is computed here because the anchor is expensive.
#pragma target nearest_drop rgba8
#pragma channel vec2 offset // from the drop's center; maps -16 to 16 canvas pixels onto 0 to 1
#pragma channel float size  // random; 0 to 1
#pragma channel float rank  // random; the drop is drawn if the local probability exceeds it

// A drop's center is attached to the surface, but its shape is round on the screen.
NearestDrop find_nearest_drop(Anchor anchor, TriplanarMapping mapping) {
    const float DROP_SPACING = 44.0, MAX_CELL_JITTER = 0.28;
    const vec2 CLUTTERED_EDGE_DENSITY = vec2(0.1, 0.4);
    float size = DROP_SPACING * anchor.size * sqrt(sqrt(clamp(mapping.squared_stretch, 1.0, 50.0)));
    float blend = fract_log2_approx(size);
    vec2 point = project_to_main_plane(mapping, anchor.point);
    vec2 dx = project_to_main_plane(mapping, anchor.dx / anchor.size);
    vec2 dy = project_to_main_plane(mapping, anchor.dy / anchor.size);
    mat2 to_canvas = mat2(dy.y, -dx.y, -dy.x, dx.x) / ((dx.x * dy.y - dx.y * dy.x + 1e-6) * anchor.size);
    NearestDrop drop = NearestDrop(vec2(99), 0.0, 1.0); // none
    for (int octave = 0; octave < 2; octave++) {
        float spacing = floor_power_of_two(size) * float(1 + octave);
        vec2 position = point * invert_power_of_two(spacing), cell = floor(position);
        uint key = derive_seed(87) + (floatBitsToUint(spacing) >> 23) * PRIME_Z;
        vec4 random = HASH_SCALE *
                      hash_to_vec4(hash(hash(key + float_to_key(cell.x) * PRIME_X + float_to_key(cell.y) * PRIME_Y)));
        vec2 offset = to_canvas * (position - cell - 0.5 - MAX_CELL_JITTER * random.xy) * spacing;
        float rank = abs(random.w) / max(octave == 0 ? 1.0 - blend : blend, 0.01);
        drop = rank < 1.0 && square(offset) < square(drop.offset) ? NearestDrop(offset, abs(random.z), rank) : drop;
    }
    // Dense edges would fragment a drop.
    float clutter =
        smoothstep_range(CLUTTERED_EDGE_DENSITY, resample_channels_nearest(Target.features16).edge_density);
    return NearestDrop(0.5 + drop.offset * (1.0 / 32.0), drop.size, drop.rank + 2.0 * clutter);
}

void main() {
    const vec2 DETAILED_EDGE_DENSITY = vec2(0.1, 0.5), LOW_NOISE_SIGMA = vec2(0.3, 0.15), LOW_STRETCH = vec2(25, 6);
    const float FOLIAGE_DETAIL = 0.35, NON_DIFFUSE_DETAIL = 1.5;
    Anchor anchor = load_brush_anchor(GRID_POSITION);
    TriplanarMapping mapping = compute_triplanar_mapping(anchor, false);
    store_channels(nearest_drop, find_nearest_drop(anchor, mapping));
    float confidence = compute_brush_anchor_confidence();
    LowFrequencyNoise noise = sample_low_frequency_noise(anchor, mapping);
    store_channels(noise_confidence, NoiseConfidence(confidence));

    PaintJitter jitter = unpack_paint_jitter(confidence * noise.jitter);
    // Render noise is not detail.
    float detail = smoothstep_range(DETAILED_EDGE_DENSITY, sample_channels(Target.features16, UV).edge_density) *
                   linearstep_range(LOW_NOISE_SIGMA, load_channels(Target.neighborhood_color, TEXEL).noise_sigma);
    detail = lerp(detail, FOLIAGE_DETAIL, load_channels(Target.neighborhood_light, TEXEL).foliage);
    detail = max(detail, sample_channels(Target.wide_fine_detail, UV).weight);
    jitter.detail = max(detail, NON_DIFFUSE_DETAIL * load_channels(Target.illumination8, TEXEL).non_diffuse);
    // Foreshortening raises the noise's frequency, which would make objects in front of the surface shimmer.
    jitter.offset *= 0.3 + 0.7 * linearstep_range(LOW_STRETCH, mapping.squared_stretch);
    store_channels(raw_paint_jitter, jitter);
    store(raw_mixing_noise, confidence * noise.mixing);
}

#pragma pass canvas/4
#pragma target paint_marks fixed16x8
#pragma channel float pools // the channels of Target.raw_marks, without aliasing at silhouettes
#pragma channel float blooms
#pragma channel float strokes
#pragma channel float dabs
#pragma channel vec2 jitter // the channels of Target.paint_jitter
#pragma channel float water
#pragma channel float detail
#include "paint/mark_filter.glsl"

void main() {
    RawMarks marks = add_pool_noise(filter_marks(Target.raw_marks), sample_channels(Target.mixing_noise, UV).pools);
    PaintJitter jitter = sample_channels(Target.paint_jitter, UV);
    store_channels(paint_marks, PaintMarks(marks.pools, marks.blooms, marks.strokes, marks.dabs, jitter.offset,
                                           jitter.water, jitter.detail));
}
