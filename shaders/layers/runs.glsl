// A strong color runs out of its shape into a paler wash, and thins toward a lobed front. Noise on the source shape
// selects where, so that a run moves with it.
#pragma layer runs wet "Strong colors that run from their shadow side into paler ones, at any wetness"
#pragma param density number 0.85 range=0..4 "Amount of pigment"
#pragma param rim number 1 range=0..4 "Edge darkening, as a multiple of water.rim"

#include "api/grid.glsl"
#include "paint/encoding.glsl"

#pragma pass canvas/8
#pragma target run_source rgba16f
#pragma channel vec3 absorbance // times the amount
#pragma channel float light     // in stops times LIGHT_PER_STOP, times the amount
#pragma target run_source_weight rg32f
#pragma channel float amount        // 0 to 1: how much paint runs from here
#pragma channel float inverse_depth // times the amount

void main() {
    const float RADIUS = 48.0;
    const vec2 SAME_SQUARED_COLOR = vec2(0.3, 0.1), STRONGER_ABSORBANCE = vec2(0.03, 0.2), NOT_BLACK = vec2(1.5, 1.1);
    const vec2 WIDE_SHAPE_COUNT = vec2(2.2, 3.8), WET_NOISE = vec2(-1, 0.1), SHADOW_STOPS = vec2(-0.1, -0.8);
    const vec2 LITTLE_BACKGROUND = vec2(-0.5, -0.1), FEW_WIRES = vec2(0.1, 0.02);
    Appearance center = load_channels(Target.appearance8, TEXEL);
    Features features = load_channels(Target.features8, TEXEL);
    float glint_minus_background = load_channels(Target.illumination8, TEXEL).glint_minus_background;
    float min_absorbance = 9.0, similar_count = 0.0;
    for (int i = 0; i < 8; i++) {
        vec3 neighbor =
            sample_channels(Target.appearance8, UV + RADIUS * get_ring_point(i, 8) * CANVAS_PIXEL).absorbance;
        min_absorbance = min(min_absorbance, mean_absorbance(neighbor));
        similar_count += linearstep_range(SAME_SQUARED_COLOR, square(neighbor - center.absorbance));
    }
    // Around a narrow shape, such as a limb or a pole, a run would look like a halo.
    float strength = linearstep_range(STRONGER_ABSORBANCE, mean_absorbance(center.absorbance) - min_absorbance) *
                     linearstep_range(NOT_BLACK, min_component(center.absorbance)) *
                     linearstep_range(WIDE_SHAPE_COUNT, similar_count);
    // Edges are lost only on the shadow side. Wires are painted later.
    float wetness = smoothstep_range(WET_NOISE, load_channels(Target.mixing_noise, TEXEL).water) *
                    linearstep_range(SHADOW_STOPS, center.light / LIGHT_PER_STOP);
    float amount = strength * wetness * linearstep_range(LITTLE_BACKGROUND, glint_minus_background) *
                   linearstep_range(FEW_WIRES, features.wire_density);
    store_channels(run_source, RunSource(amount * center.absorbance, amount * center.light));
    store_channels(run_source_weight, RunSourceWeight(amount, amount * features.inverse_depth));
}

#pragma pass canvas/16
#pragma target run_source16 run_source
#pragma target run_source_weight16 run_source_weight

void main() {
    store(run_source16, downsample(Target.run_source));
    store(run_source_weight16, downsample(Target.run_source_weight));
}

// Spreads the sources over a disk, mostly downward. `run_color` is divided by the amount again.
#pragma pass canvas/16
#pragma target run_color run_source
#pragma target run_weight run_source_weight

void main() {
    const float RADIUS = 0.85; // both in units of water.run
    const vec2 DRIFT = vec2(0.15, 0.65);
    vec4 color_sum = vec4(0), weight_sum = vec4(0);
    for (int i = 0; i < 16; i++) {
        vec2 uv = UV + Water.run * (RADIUS * get_disk_point(i) - DRIFT) * CANVAS_PIXEL;
        color_sum += sample_bilinear(Target.run_source16, uv);
        weight_sum += sample_bilinear(Target.run_source_weight16, uv);
    }
    store(run_color, color_sum / (unpack_run_source_weight(weight_sum).amount + 1e-3));
    store(run_weight, weight_sum / 16.0);
}

// Paint runs onto the ground, and onto surfaces close behind the source. On farther ones, a figure would have a halo.
#pragma pass canvas/8
#pragma target run_flow fixed16x8
#pragma channel vec3 absorbance // of the source
#pragma channel float light     // of the source, in stops times LIGHT_PER_STOP
#pragma channel float amount    // 0 to 1: how much paint arrives here

// `offset` is in canvas pixels.
float load_density(vec2 offset) {
    return mean_absorbance(
        load_channels_clamped(Target.appearance8, TEXEL + ivec2(round(offset / TEXEL_SIZE))).absorbance);
}
float load_max_density(vec2 direction) { return max(load_density(20.0 * direction), load_density(44.0 * direction)); }

void main() {
    const vec2 FLOOR_NORMAL_Z = vec2(0.6, 0.85), NOT_ENCLOSED = vec2(0.35, 0.12);
    // The rising and falling edges of two bands of depth contrast, which is positive in front of the source.
    const vec2 IN_FRONT_START = vec2(-0.004, 0.006), IN_FRONT_END = vec2(0.07, 0.04);
    const vec2 BEHIND_START = vec2(-0.11, -0.07), BEHIND_END = vec2(0.02, 0.005);
    // A shape that is paler than both its sides, such as a stripe or a face, would be covered entirely.
    float enclosing_density = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 direction = get_ring_point(i, 8);
        enclosing_density = max(enclosing_density, min(load_max_density(direction), load_max_density(-direction)));
    }
    RunSourceWeight source = sample_channels(Target.run_weight, UV);
    float depth_contrast = compute_depth_contrast(load_channels(Target.features8, TEXEL).inverse_depth,
                                                  source.inverse_depth / (source.amount + 1e-6));
    float ground = linearstep_range(FLOOR_NORMAL_Z, load_channels(Target.canopy, TEXEL).facing_up);
    // On the ground, paint runs only in front of its source, where it looks like a reflection.
    float in_front = linearstep_range(IN_FRONT_END, depth_contrast) * linearstep_range(IN_FRONT_START, depth_contrast);
    float behind = linearstep_range(BEHIND_END, depth_contrast) * linearstep_range(BEHIND_START, depth_contrast);
    float weight =
        lerp(behind, in_front, ground) * linearstep_range(NOT_ENCLOSED, enclosing_density - load_density(vec2(0)));
    RunSource color = sample_channels(Target.run_color, UV);
    float amount = source.amount * weight;
    store_channels(run_flow, RunFlow(color.absorbance, color.light, amount));
}

#pragma draw
#include "paint/inputs.glsl"

void draw(inout Composite composite) {
#if !Layer.only
    composite.opacity *= composite.wash_mask;
#endif
    const float FLOW_FRACTION = 0.45, FRONT_AMOUNT = 0.06, MAX_COVERAGE = 0.85;
    const vec3 SHADOW_PIGMENT = vec3(0.48, 0.46, 0.36);
    const vec2 DARKER_SOURCE = vec2(-0.03, 0.12), SHADOW_STOPS = vec2(-0.3, -2.2);
    BilinearSample8 flow_sample = sample_along_flow(Target.run_flow, FLOW_FRACTION);
    RunFlow source = unpack_center(Target.run_flow, flow_sample);
    vec3 pigment = source.absorbance, center = scene.center_absorbance;
    Quad amount = unpack_pixels_along_flow(Target.run_flow, flow_sample, FLOW_FRACTION).amount *
                  (1.0 + 0.2 * shared_marks.blooms - 0.03 * paper.height + 0.02 * lookup.flow.x);
    Quad coverage = linearstep(FRONT_AMOUNT, FRONT_AMOUNT + 0.02 / min(Output.scale, 1.0), amount) *
                    min(0.14 + 2.2 * amount, MAX_COVERAGE);
    coverage *= linearstep_range(DARKER_SOURCE, mean_absorbance(pigment) - mean_absorbance(scene.dry_absorbance)) *
                (1.0 - max(scene.non_diffuse, scene.curvature));
    // A color does not run into its complement, and a saturated color accepts only similar hues.
    float saturated = linearstep(0.3, 0.8, max_component(center) - min_component(center));
    coverage *= linearstep(-0.07, -0.01, dot(pigment - mean_absorbance(pigment), center) - 0.2 * saturated);
    composite.gap_mask *= saturate(1.0 - 4.0 * composite.opacity * coverage);
    coverage *= compute_border_mask(-0.3, 0.1) * (1.0 - scene.background);
    // The run replaces the paint below it, since their sum would be muddy, but does not lighten a dark.
    float gray_below = min_component(mean(composite.pigment));
    remove_pigment(composite, coverage * min(0.9 * Layer.density, 1.0));
    pigment = 0.85 * (pigment - 0.4 * min_component(pigment));
    pigment += SHADOW_PIGMENT * (linearstep_range(SHADOW_STOPS, source.light / LIGHT_PER_STOP) / (1.0 + luma(pigment)));
    pigment += max(gray_below - min_component(pigment), 0.0);
    add_pigment(composite, coverage, to_color_quad(Layer.density * pigment), Layer.rim);
}
