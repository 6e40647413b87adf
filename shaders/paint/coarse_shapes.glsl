// A strongly simplified image, which replaces foliage, clutter and the distance in paint/shapes.glsl.
#pragma pass canvas/4
#pragma target coarse_shapes fixed16x8
#pragma channel vec3 absorbance
#pragma channel float light                  // in stops from full sun, times LIGHT_PER_STOP
#pragma channel float blend_weight           // 0 to 1: how far this replaces the finer image
#pragma channel float detail_weight          // how much detail is kept; 0 to 1, and up to 1.8 among thin parts
#pragma channel float sheen_minus_background // -1 to 1
#pragma channel float noise_sigma            // of the light, in stops
#include "paint/kuwahara.glsl"

// Gives a bush one color, and light in large clumps. It uses linear means, which do not flicker. Returns 1 where
// `wide` contains nothing but this foliage.
float simplify_foliage(inout Appearance shape, Appearance center, Appearance blurred, Appearance wide,
                       NeighborhoodDetail neighborhood, float foliage) {
    const vec2 SIMILAR_COLOR = vec2(0.08, 0.02), SAME_COLOR = vec2(0.06, 0.012); // squared distances
    const vec3 LEVEL_WEIGHTS = vec3(0.08, 0.35, 1.6);                            // of center, blurred and wide
    shape.absorbance =
        lerp(shape.absorbance, wide.absorbance,
             foliage * 0.7 * linearstep_range(SIMILAR_COLOR, square(shape.absorbance - wide.absorbance)));
    // Removes the background, whose light is 0, from each level's mean.
    vec3 coverage =
        vec3(decode_coverage_divisor(load_channels(Target.illumination, TEXEL).glint_minus_background),
             decode_coverage_divisor(resample_channels_nearest(Target.illumination8).glint_minus_background),
             decode_coverage_divisor(neighborhood.sheen_minus_background));
    float mean_light = LIGHT_PER_STOP * sample_channels(Target.neighborhood_light, UV).mean_stops;
    float lawn = saturate(neighborhood.ground_minus_thin_parts);
    float purity =
        max(linearstep_range(SAME_COLOR, square(shape.absorbance - wide.absorbance)) * (1.0 - lawn), 1.0 - coverage[2]);
    float tree_light = dot(vec3(center.light, blurred.light, wide.light) / coverage - mean_light, LEVEL_WEIGHTS) +
                       0.55 * LIGHT_PER_STOP;
    // A bush that is smaller than the wide mean needs more contrast and chroma to show its form.
    float bush_light = 1.9 * (lerp(shape.light, blurred.light, 0.6) - mean_light) - 0.8 * LIGHT_PER_STOP;
    // Leaves and flowers would average to gray, and pure leaves are garish, so the chroma moves toward one level.
    const float FOLIAGE_CHROMA = 0.6;
    float gray = min_component(shape.absorbance);
    float chroma = max_component(shape.absorbance) - gray + 1e-3;
    float chroma_gain = clamp(sqrt(FOLIAGE_CHROMA / chroma), 0.7, 1.6) + 0.4 * (1.0 - max(purity, lawn));
    shape.absorbance = lerp(shape.absorbance, 0.75 * gray + chroma_gain * (shape.absorbance - gray), foliage);
    // A lawn is one thin wash, which shows only cast shadows.
    float relative_light = lerp(bush_light, tree_light, purity) * (1.0 - 0.75 * lawn) + 0.35 * LIGHT_PER_STOP * lawn;
    shape.light = lerp(shape.light, mean_light + relative_light, foliage);
    return max(purity, lawn);
}

void main() {
    const float SECTOR_RADIUS = 9.0, RANGE_WEIGHT = 0.5;
    SurfaceAttributes surface = load_channels(Target.surface_attributes, TEXEL);
    NeighborhoodDetail neighborhood = sample_channels(Target.neighborhood_detail, UV);
    float foliage = decode_minuend(surface.foliage_minus_foreground);
    Prefiltered sectors[8];
    for (int i = 0; i < 8; i++)
        sectors[i] = load_channels_clamped(Target.prefiltered4, get_sector_texel(i, SECTOR_RADIUS));
    vec4 center = load(Target.appearance, TEXEL),
         blurred = to_appearance_vector(load_channels(Target.prefiltered4, TEXEL));
    Appearance shape = unpack_appearance(compute_kuwahara_mean(lerp(center, blurred, 0.6), sectors, RANGE_WEIGHT));
    // Differences from the wide mean that are within the noise are removed.
    Appearance wide = sample_channels(Target.appearance16, UV);
    float signal_to_noise = abs(shape.light - wide.light) / (0.02 + 0.8 * neighborhood.noise_sigma);
    shape.light = lerp(wide.light, shape.light, linearstep(0.0, 2.0 * LIGHT_PER_STOP, signal_to_noise));
    float ground = saturate(neighborhood.ground_minus_thin_parts);
    float thin_parts = decode_subtrahend(neighborhood.ground_minus_thin_parts);
    float foliage_purity =
        simplify_foliage(shape, unpack_appearance(center), unpack_appearance(blurred), wide, neighborhood, foliage);

    // Noise selects a few tiles or cobbles to keep, and the rest are omitted. Spokes and wires are all kept.
    const vec2 OMISSION_THRESHOLD = vec2(-0.2, 0.7), NO_FOLIAGE = vec2(0.6, 0.15);
    float non_diffuse = load_channels(Target.illumination, TEXEL).non_diffuse;
    PaintMarks marks = load_channels(Target.paint_marks, TEXEL);
    float selection_noise = dot(vec2(marks.blooms, marks.strokes), vec2(0.9, 0.4));
    float omission =
        max(neighborhood.clutter, ground) * saturate(1.0 + neighborhood.ground_minus_thin_parts) *
        smoothstep_range(OMISSION_THRESHOLD, selection_noise + ground * (2.3 + 2.0 * neighborhood.clutter)) *
        (1.0 - non_diffuse) * (1.0 - sample_channels(Target.fine_detail, UV).weight);
    // Railings and reflections inflate the noise estimate.
    float noise_sigma = neighborhood.noise_sigma * (1.0 - 0.8 * thin_parts) * (1.0 - 0.6 * non_diffuse);
    float detail_weight = (1.0 - omission) * linearstep_range(NO_FOLIAGE, foliage) * (1.0 - 0.6 * surface.haze) *
                          (1.0 + 0.8 * thin_parts);
    float blend_weight = max(max(foliage * (0.5 + 0.5 * foliage_purity), 0.4 * surface.haze),
                             omission * max(0.85 * neighborhood.clutter, 0.4 * ground));
    store_channels(coarse_shapes, CoarseShapes(shape.absorbance, shape.light, blend_weight, detail_weight,
                                               neighborhood.sheen_minus_background, noise_sigma));
}
