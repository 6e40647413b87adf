// Blurs the local color and the light slightly, measures their variance, and detects contours.
#pragma pass canvas/2
#pragma target prefiltered rgba32f
#pragma channel vec3 absorbance
#pragma channel float light_and_variance // see paint/encoding.glsl
#pragma target fine_features rgba16f
#pragma channel float contour                // -1 to 1; crosses 0 at silhouettes and creases
#pragma channel float wire                   // 1 where the depth hits something that is far in front of both its sides
#pragma channel float background_minus_glint // -1 to 1
#pragma channel float edge_density           // 0 to 1
#include "api/camera.glsl"
#include "api/grid.glsl"
#include "paint/encoding.glsl"
#include "paint/guide.glsl"

Guide load_guide(ivec2 texel) { return decode_guide(load_channels_clamped(Target.scene_guide, texel)); }

vec3 get_geometry(Guide guide) { return vec3(guide.normal, guide.inverse_depth); }

void main() {
    // Each offset is sampled in both directions.
    const ivec2 PAIR_OFFSETS[4] = ivec2[](ivec2(1, 0), ivec2(0, 1), ivec2(2, 2), ivec2(2, -2));
    const float NEIGHBOR_WEIGHT = 0.175 * min(4.0 / (TEXEL_SIZE * TEXEL_SIZE), 1.0);
    vec4 center_texel = load(Target.scene_color, TEXEL), blurred_texel = center_texel;
    Guide center = load_guide(TEXEL);
    float stops = center.stops, variance = 0.0, max_depth_curvature = 0.0, two_sided_step = 0.0;
    vec3 laplacian = vec3(0);
    for (int i = 0; i < 4; i++) {
        Guide forward = load_guide(TEXEL + PAIR_OFFSETS[i]), backward = load_guide(TEXEL - PAIR_OFFSETS[i]);
        vec3 curvature = get_geometry(forward) + get_geometry(backward) - 2.0 * get_geometry(center);
        laplacian += curvature * (i < 2 ? -0.06 : 0.2);
        max_depth_curvature = max(max_depth_curvature, abs(curvature.z));
        two_sided_step = max(two_sided_step, center.inverse_depth - max(forward.inverse_depth, backward.inverse_depth));
        if (i < 2) {
            vec4 forward_step = load_clamped(Target.scene_color, TEXEL + PAIR_OFFSETS[i]) - center_texel;
            vec4 backward_step = load_clamped(Target.scene_color, TEXEL - PAIR_OFFSETS[i]) - center_texel;
            blurred_texel += (forward_step + backward_step) * NEIGHBOR_WEIGHT;
            stops += (forward.stops + backward.stops - 2.0 * center.stops) * (0.7 * NEIGHBOR_WEIGHT);
            variance += 0.2 * (square(unpack_scene_color(forward_step).absorbance) +
                               square(unpack_scene_color(backward_step).absorbance)) +
                        0.004 * square(forward.stops - backward.stops);
        }
    }
    SceneColor blurred = unpack_scene_color(blurred_texel);
    const float MIN_VARIANCE = 0.002;
    float light = LIGHT_PER_STOP * (stops - GUIDE_STOPS_BIAS);
    store_channels(prefiltered,
                   Prefiltered(blurred.absorbance, encode_light_and_variance(light, variance + MIN_VARIANCE)));

    const vec2 EDGE_VARIANCE = vec2(0.004, 0.03);
    float contour = laplacian.z * -2.0 / (max_depth_curvature + 0.1 * center.inverse_depth + 1e-20) -
                    0.3 * (laplacian.x + laplacian.y);
    const float MIN_WIRE_STEP = 80.0; // in pixel footprints
    float wire = float(two_sided_step > MIN_WIRE_STEP * Camera.pixel_angle * center.inverse_depth);
    store_channels(fine_features, FineFeatures(clamp(contour, -1.0, 1.0), wire, blurred.background_minus_glint,
                                               smoothstep_range(EDGE_VARIANCE, variance)));
}
