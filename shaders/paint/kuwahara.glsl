// A generalized Kuwahara filter on appearance vectors, which merges texture into flat shapes. It reads eight texels
// with the channels of Target.prefiltered, each of which is the mean and the variance of a sector.
#include "api/grid.glsl"
#include "paint/encoding.glsl"

vec4 to_appearance_vector(Prefiltered texel) { return vec4(texel.absorbance, decode_light(texel.light_and_variance)); }

// Favors sectors with a low variance and, in proportion to `range_weight`, those that are similar to `center`.
vec4 compute_kuwahara_mean(vec4 center, Prefiltered sectors[8], float range_weight) {
    vec4 sum = vec4(0);
    float total_weight = 0.0;
    for (int i = 0; i < 8; i++) {
        vec4 sector = to_appearance_vector(sectors[i]);
        float weight = 1.0 / (decode_variance(sectors[i].light_and_variance) +
                              range_weight * dot(sector - center, sector - center));
        weight *= weight;
        sum += weight * sector;
        total_weight += weight;
    }
    return sum * (1.0 / total_weight);
}

// `radius` is in canvas pixels. Sector `index` + 4 is opposite sector `index`.
ivec2 get_sector_texel(int index, float radius) {
    const float MIN_RADIUS = 0.8; // in texels
    return TEXEL +
           (index < 4 ? 1 : -1) * ivec2(round(max(radius / TEXEL_SIZE, MIN_RADIUS) * get_ring_point(index & 3, 8)));
}
