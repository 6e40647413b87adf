// Moves the wet pigment toward pigments.colors, through a table that is indexed by chromaticity and darkness.
#include "paint/encoding.glsl"

const float PALETTE_SIDE = 24.0, PALETTE_MAX_DARKNESS = 3.0; // the table is a row of PALETTE_SIDE square tiles

#pragma pass 576x24
#pragma target palette_table rgba16f
#pragma channel vec3 absorbance // per unit of the original darkness
#include "paint/dilution.glsl"

void main() {
    const vec3 PALETTE[] = precompute(absorbance(Pigments.colors)), PAPER = precompute(absorbance(Paper.color));
    const float SELECTIVITY = 1.01, MIN_FULL_DARKNESS = 1.4, MIN_DARKNESS = 0.03;
    vec3 coordinates = vec3(TEXEL.x % int(PALETTE_SIDE), TEXEL.y, TEXEL.x / int(PALETTE_SIDE)) / (PALETTE_SIDE - 1.0);
    vec3 direction = normalize(vec3(coordinates.x, max(1.0 - coordinates.x - coordinates.y, 0.0), coordinates.y));
    float darkness = max(PALETTE_MAX_DARKNESS * square(coordinates.z), MIN_DARKNESS);

    // The densest paint is the darkest pigment, undiluted. Lighter paint keeps about its darkness.
    float max_darkness = 0.0;
    for (int i = 0; i < PALETTE.length(); i++)
        max_darkness = max(max_darkness, compute_darkness(PALETTE[i]));
    float target = max_darkness * (1.0 - square(saturate(1.0 - darkness / max(2.0 * max_darkness, MIN_FULL_DARKNESS))));
    // A very dark pigment would otherwise be out of reach.
    const float MIN_SLOPE = 0.7;
    target = max(target, min(darkness * min(MIN_SLOPE, max_darkness / MIN_FULL_DARKNESS), max_darkness));
    target = lerp(darkness, target, Pigments.pull);

    vec3 sum = vec3(0);
    float total_weight = 0.0;
    for (int i = 0; i < PALETTE.length(); i++) {
        float weight = pow(SELECTIVITY - dot(direction, normalize(PALETTE[i] + 1e-4)), -3.0);
        float pigment_darkness = max(compute_darkness(PALETTE[i]), 1e-4);
        sum += weight * rescale_pigment(absorbance_to_oklab(PALETTE[i]), pigment_darkness, target / pigment_darkness);
        total_weight += weight;
    }
    // The paper's tint would shift the hue. The pigment makes up for it as far as it is dense enough.
    vec3 absorbance = sum / total_weight, paper_tint = PAPER - min_component(PAPER);
    absorbance -= paper_tint * saturate(min_component((absorbance + 1e-6) / (paper_tint + 1e-6)));
    store_channels(palette_table, PaletteTable(absorbance / darkness));
}
