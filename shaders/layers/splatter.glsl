// Drops and drips, tinted by the colors around them. paint/marks.glsl positions the drops.
#pragma layer splatter wet "Flicked drops, and drips"
#pragma param amount number 0.5 range=0..4 "Number of drops"
#pragma param size number 4 range=1..20 unit=px "Width of a typical drop"
#pragma param drips number 0 range=0..2 "Number of drips that run down through the margin"
#pragma param color color "#9c9ad0" "Pigment that is mixed with the colors nearby"
#pragma param density number 0.8 range=0..4 "Amount of pigment"
#pragma param rim number 1.3 range=0..4 "Edge darkening, as a multiple of water.rim"

#pragma pass output/2
#pragma target drips r32i
#pragma channel unorm8x4 coverage
#include "api/noise.glsl"
#include "api/resample.glsl"

// Each column of the canvas has at most one drip, which narrows downward and ends in a bead.
Quad compute_drip_coverage(Quad x, Quad y) {
    const float COLUMN_WIDTH = 90.0, MIN_BOTTOM_GAP = 8.0, MEAN_RADIUS = 3.2, BEAD_LENGTH = 12.0, FLARE_RADIUS = 12.0;
    const float MAX_LENGTH = 2.0 * Air.margin + 1.0;
    float column = floor(mean(x) / COLUMN_WIDTH);
    vec4 random = HASH_SCALE * hash_to_vec4(hash(hash(derive_seed(85) + float_to_key(column) * PRIME_X)));
    float end_y = Canvas.size.y - MIN_BOTTOM_GAP - 0.4 * Air.margin * abs(random.y), height = end_y - mean(y);
    float radius = MEAN_RADIUS + random.z + 2.0 * exp(-abs(height) / BEAD_LENGTH) +
                   FLARE_RADIUS * smoothstep(0.5 * Air.margin, MAX_LENGTH, height);
    bool is_below_paint =
        abs((column + 0.5) * COLUMN_WIDTH - 0.5 * Canvas.size.x) < 0.5 * Canvas.size.x - 2.5 * Air.margin;
    x -= (column + 0.5 + 0.25 * random.x) * COLUMN_WIDTH;
    y = max(y - end_y, 0.0);
    return float(is_below_paint && abs(random.w) < 0.5 * Layer.drips) *
           smoothstep(MAX_LENGTH, 0.8 * Air.margin, height) *
           saturate((radius - sqrt(x * x + y * y)) * (0.7 * Output.scale) + 0.5);
}

void main() {
    vec2 position = POSITION + 1.5 * sample_value_noise(POSITION / 7.0, derive_seed(86)).xy;
    Quad x = position.x + QUAD_X / Output.scale, y = position.y + QUAD_Y / Output.scale;
    float meander = 3.0 * sample_value_noise(position / 70.0, derive_seed(89)).x;
    store_channels(drips, Drips(compute_drip_coverage(x + meander, y)));
}

#pragma draw
#include "paint/inputs.glsl"

void draw(inout Composite composite) {
#if !Layer.only
    composite.opacity *= composite.wash_mask;
#endif
    const float MAX_RADIUS = 11.0;
    const vec2 CLUSTER_NOISE = vec2(-0.4, 1), NEAR_BORDER = vec2(0.75, 0.98), GROWTH_MARGIN = vec2(0, 0.12);
    NearestDrop drop = load_channels(Target.nearest_drop, get_enclosing_texel(Target.nearest_drop));
    vec2 offset = 32.0 * drop.offset - 16.0 + get_offset_in_texel(Target.nearest_drop);
    // Drops fall in clusters, mostly near the border. Most are small, and all are sheared.
    float probability = Layer.amount * smoothstep_range(CLUSTER_NOISE, shared_marks.jitter.y) *
                        (0.03 + 1.2 * smoothstep_range(NEAR_BORDER, paper.border_proximity));
    float radius = min(Layer.size * (0.35 + square(drop.size * drop.size)), MAX_RADIUS) *
                   linearstep_range(GROWTH_MARGIN, min(probability, 1.0) - drop.rank);
    float shear = 1.2 * fract(13.0 * drop.size) - 0.6;
    Quad y = offset.y + PIXEL_OFFSET_Y, x = offset.x + PIXEL_OFFSET_X + shear * y;
    Quad coverage =
        saturate((radius - sqrt(x * x + y * y) + 0.15 * paper.height) * (0.7 * Output.scale) + 0.5) * saturate(radius);
    vec3 nearby = mean(scene.diffused_absorbance);
#if Layer.drips && Air.margin && !Output.equirectangular
    // Drips show outside the painting, below dark paint.
    const vec2 DARK_PAINT = vec2(0.1, 0.5);
    coverage = max(coverage, load_channels(Target.drips, TEXEL).coverage * (1.0 - 0.9 * compute_border_mask(0.2, 0.3)) *
                                 linearstep_range(DARK_PAINT, luma(nearby) - 0.4 * mean(scene.light) - 0.4));
#endif
    coverage *= Layer.density * exp_approx(0.3 * shared_marks.water_noise);
    vec3 pigment = 0.5 * (nearby - 0.6 * min_component(nearby)) + 0.3 * precompute(absorbance(Layer.color));
    add_pigment(composite, coverage, to_color_quad(pigment), Layer.rim);
}
