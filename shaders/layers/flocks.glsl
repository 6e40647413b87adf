// Flocculation: pigment gathers into small clumps as it dries. Unlike the paper's grain, they move with the surface.
#pragma layer flocks wet "Small clumps of pigment in the wet layers before it, attached to the surface"
#pragma param amount number 1 range=0..3 "Contrast of the clumps"

#include "paint/inputs.glsl"

// Value noise that repeats after 128 cells. Returns the value and its two derivatives, divided by HASH_SCALE.
vec3 sample_clump_noise(vec2 position) {
    vec2 cell = floor(position);
    uvec4 keys = uvec4(round_to_int(cell).xxyy + ivec4(0, 1, 0, 1) & 127) * uvec4(PRIME_X, PRIME_X, PRIME_Y, PRIME_Y);
    vec4 corners =
        vec4(ivec4(hash(keys.x + keys.z), hash(keys.y + keys.z), hash(keys.x + keys.w), hash(keys.y + keys.w)));
    BilinearSample noise =
        interpolate_bilinear(corners.xxxx, corners.yyyy, corners.zzzz, corners.wwww, position - cell);
    return vec3(noise.value.x, noise.dx.x, noise.dy.x);
}

void draw(inout Composite composite) {
    const float CELLS_PER_UNIT = 32.0;
    ClumpChart chart = load_channels(Target.clump_chart, get_enclosing_texel(Target.clump_chart));
    mat2 jacobian = mat2(chart.dx, chart.dy);
    vec2 position = CELLS_PER_UNIT * chart.position + jacobian * get_offset_in_texel(Target.clump_chart);
    vec3 noise = chart.octave_weights.x * sample_clump_noise(position) +
                 chart.octave_weights.y * vec3(1, 0.5, 0.5) * sample_clump_noise(0.5 * position);
    Quad density = mean_absorbance(composite.pigment);
    noise *= 0.42 * HASH_SCALE * Layer.amount * min(Output.scale, 1.0) *
             (0.8 * compute_granulation_gain(composite.pool_depth) + 0.05 - 0.25 * scene.uniformity) *
             (1.0 - 0.65 * max(mean(scene.background), scene.haze)) * (1.0 - max(scene.foliage, 0.35 * paper.detail)) /
             (0.8 + 1.2 * mean(density));
    vec2 slope = noise.yz * jacobian * min(HALF_PIXEL, 1.0);
    Quad density_change = noise.x + Quad(-slope.x - slope.y, slope.x - slope.y, slope.y - slope.x, slope.x + slope.y);
    remove_pigment(composite, -density_change);
    // The clumps are too small to have rims.
    composite.extra_rim -= composite.opacity * density_change * density;
}
