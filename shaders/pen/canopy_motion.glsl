// The displacement from the world to the rest position of each plant, so that drawn leaves follow a plant that travels
// or sways. On small leaves the rest position is too blended to give a rotation, so a plant that is turned from its
// rest pose has no consistent displacement, and keeps its leaves in the world.
#include "api/grid.glsl"
#include "surface/anchor.glsl"

const int SAMPLE_COUNT = 7;

// Each sample is a displacement and its weight. Returns the mean and the total weight of the largest group that lies
// within `max_drift` canvas pixels of one sample. Blending mostly adds errors along the view, which move no leaf.
vec4 find_consensus(vec4 samples[SAMPLE_COUNT], float max_drift, float inverse_depth) {
    RayDifferential ray = compute_ray_differential(GRID_POSITION, false);
    vec3 view = normalize(get_view_direction(ray.ray));
    float squared_tolerance = square(max_drift * compute_footprint_scale(inverse_depth) * ray.dy);
    vec4 best = vec4(0);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        vec4 sum = vec4(0, 0, 0, 1e-6);
        for (int j = 0; j < SAMPLE_COUNT; j++) {
            vec3 difference = samples[j].xyz - samples[i].xyz;
            sum += square(cross(difference, view)) < squared_tolerance ? samples[j].w * vec4(difference, 1) : vec4(0);
        }
        best = sum.w > best.w ? vec4(samples[i].xyz + sum.xyz / sum.w, sum.w) : best;
    }
    return best;
}

#pragma pass canvas/16
#pragma target leaf_displacement rgba32f
#pragma channel vec3 displacement // in scene units
#pragma channel float weight      // the fraction of the texel's samples that agree on it

void main() {
    const float RADIUS = 6.0, MAX_DRIFT = 2.5, MAX_REST_COORDINATE = 1e29;
    vec4 samples[SAMPLE_COUNT];
    float inverse_depth = 0.0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        ivec2 quad = position_to_pixel(GRID_POSITION + RADIUS * get_ring_point(i, SAMPLE_COUNT)) >> 1;
        float sample_inverse_depth = load(GBuffer.inverse_depth, quad).x;
        vec3 rest = vec3(load(GBuffer.rest_x, quad).x, load(GBuffer.rest_y, quad).x, load(GBuffer.rest_z, quad).x);
        vec3 world =
            compute_world_position((vec2(2 * quad) + 0.5) * precompute(1.0 / GBuffer.scale), sample_inverse_depth);
        samples[i] = sample_inverse_depth > 0.0 && abs(rest.x) < MAX_REST_COORDINATE ? vec4(rest - world, 1) : vec4(0);
        inverse_depth = max(inverse_depth, sample_inverse_depth);
    }
    vec4 best = find_consensus(samples, MAX_DRIFT, inverse_depth + 1e-20);
    store_channels(leaf_displacement,
                   LeafDisplacement(best.xyz, load_channels(Target.clump_shading, TEXEL).coverage *
                                                  saturate((best.w - 2.0) / float(SAMPLE_COUNT - 2))));
}

#pragma pass canvas/16
#pragma target canopy_displacement rgba32f
#pragma channel vec3 displacement // in scene units; 0 where the leaves do not agree on one

void main() {
    const float RADIUS = 2.0, MAX_DRIFT = 5.0, MIN_SUPPORT = 0.25; // the radius is in texels
    vec4 samples[SAMPLE_COUNT];
    float coverage = 1e-3;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        ivec2 texel = TEXEL + (i < 6 ? round_to_int(RADIUS * get_ring_point(i, 6)) : ivec2(0));
        samples[i] = load_clamped(Target.leaf_displacement, texel);
        coverage += load_channels_clamped(Target.clump_shading, texel).coverage;
    }
    ClumpDepth depth = load_channels(Target.clump_depth, TEXEL);
    vec4 best = find_consensus(samples, MAX_DRIFT, exp2(depth.log_inverse_depth / (depth.weight + 1e-20)));
    store_channels(canopy_displacement, CanopyDisplacement(best.w > MIN_SUPPORT * coverage ? best.xyz : vec3(0)));
}
