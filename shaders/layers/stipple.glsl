// Dots from a progressive blue-noise pattern. They are attached to the surface, and round in the image.
#pragma layer stipple dry "Evenly spaced dots; a darker tone only adds more"
#pragma param size number 2.8 range=1..40 unit=px vary=stepped "Diameter of a dot"
#pragma param density number 0.8 range=0..1 "Fraction of the paper that is covered at black"
#pragma param gamma number 1.6 range=0.3..4 "Exponent of the darkness; higher gives lighter midtones"
#pragma param variation number 0.12 range=0..0.5 "Random variation of the dots' size"
#pragma param color color "#16141a" "Color of the ink"
#pragma param local number 0 range=0..1 "How much the surface's albedo replaces the ink's color"
#pragma param projection enum surface choices=surface,screen,uv "The space that the dots are attached to"
#pragma param pattern images builtin:dots choices=builtin:dots layout=builtin_only \
    "The dot pattern; only the built-in one exists"
#pragma request custom_reveal pen_statistics

#pragma pass output/2 sparse
#pragma target stipple_ink r32i
#pragma channel unorm8x4 coverage
#include "api/reveal.glsl"
#include "api/wobble.glsl"
#include "pen/darkness.glsl"
#include "surface/chart.glsl"
#if Layer.projection == uv
#include "surface/uv_frame.glsl"
#endif

// The layout of lib/texture/stipple_pattern.h.
const float PATTERN_SIZE = 256.0, SUBTEXEL_STEPS = 16.0, DOT_COUNT = 16384.0, LEVEL_COUNT = 8.0;
const float PI_APPROX = 3.1416;
// In output pixels. Smaller dots would blur into gray.
float DOT_RADIUS = precompute(max(0.5 * Layer.size * Output.scale, 0.75));
// Above this coverage, the dots grow and their number stays the same.
const float MAX_DOT_COVERAGE = 0.55;
// In canvas pixels. A tile has three times the dots that MAX_DOT_COVERAGE needs, since charts vary in scale.
float TILE_SIZE = sqrt(0.33 * DOT_COUNT * PI_APPROX / MAX_DOT_COVERAGE) * DOT_RADIUS / Output.scale;

Quad draw_dots(Chart chart, Quad coverage, Quad radius) {
    const float LEVEL_HEADROOM = 1.12, MAX_AREA_GAIN = 1.6;
    const float GROWTH_RANGE = 0.3; // dots grow in over this range of ranks, relative to the density
    // The density is the fraction of the dots that is drawn, in the sparsest level that has enough.
    mat2 texels_per_pixel = chart.jacobian * (PATTERN_SIZE * precompute(1 / Output.scale));
    float tile_area = PATTERN_SIZE * PATTERN_SIZE / abs(determinant(texels_per_pixel));
    Quad density = coverage * (chart.weight * tile_area / (DOT_COUNT * PI_APPROX * DOT_RADIUS * DOT_RADIUS));
    float level =
        clamp(floor(-2.0 * log2_approx(LEVEL_HEADROOM * max_component(density) + 1e-6)), 0.0, LEVEL_COUNT - 1.0);
    density *= exp2(0.5 * level);
    radius *= sqrt(clamp(mean(density), 1.0, MAX_AREA_GAIN)); // where even the densest level has too few

    // Each component describes one of four nearby dots.
    vec2 position = fract(chart.uv) * PATTERN_SIZE, corner = floor(position);
    ivec3 texel = round_to_int(vec3(corner, 3.0 * level)) & ivec3(255);
    vec4 x = (255.0 * texelFetch(Layer.pattern, texel, 0) - 128.0) * (1.0 / SUBTEXEL_STEPS) + (corner.x - position.x);
    vec4 y = (255.0 * texelFetch(Layer.pattern, texel + ivec3(0, 0, 1), 0) - 128.0) * (1.0 / SUBTEXEL_STEPS) +
             (corner.y - position.y);
    vec4 ranks = texelFetch(Layer.pattern, texel + ivec3(0, 0, 2), 0) + 0.002;
    vec4 random = fract(0.377 * SUBTEXEL_STEPS * (x + position.x) + 0.613 * SUBTEXEL_STEPS * (y + position.y));
    vec4 sizes = 1.0 + Layer.variation * (2.0 * random - 1.0);

    mat2 pixels_per_texel = inverse(texels_per_pixel);
    Quad ink = Quad(0), growth_rate = 1.0 / (GROWTH_RANGE * density + 1e-4);
    for (int i = 0; i < 4; i++) {
        vec2 center = pixels_per_texel * vec2(x[i], y[i]);
        Quad dx = center.x - QUAD_X, dy = center.y - QUAD_Y;
        Quad growth = saturate((min((1.0 + 0.5 * GROWTH_RANGE) * density, 1.0) - ranks[i]) * growth_rate);
        ink = max(ink, (radius * sizes[i] + 0.5) * growth * (2.0 - growth) - sqrt(dx * dx + dy * dy));
    }
    return min(ink, 1.0);
}

bool needs_dots() { return max_component(resample_darkness()) > 0.0; }

ivec4 compute_stipple() {
    const float OVERLAP_COMPENSATION = 0.2, RADIUS_GAIN = 0.8, CHART_SOFTNESS = 0.12;
    ChartOptions options = ChartOptions(TILE_SIZE, 0.0, vec3(0), 90.0, true, false);
#if Layer.projection == screen
    Anchor anchor = create_screen_frame(POSITION).anchor;
#elif Layer.projection == uv
    Anchor anchor = load_uv_frame(POSITION).anchor;
#else
    Anchor anchor = load_surface_frame(POSITION).anchor;
#endif
    float border_noise = sample_world_space_noise(anchor.point, 0.7 * TILE_SIZE * anchor.size, derive_seed(31)).x;
    anchor = offset_anchor(anchor, compute_wobble(POSITION).zw);

    Quad darkness = resample_darkness();
#if abs(Layer.gamma - 2) > 0 || abs(Minimum.gamma - 2) > 0
    Quad coverage = Layer.density * pow(max(darkness, 1e-6), Quad(Layer.gamma));
#else
    Quad coverage = Layer.density * darkness * darkness; // pow is slow on llvmpipe
#endif
#if Minimum.reveal < 1
    // The dots appear in the order of their ranks, in one area after another.
    coverage *= saturate(2.0 * get_reveal_progress() - saturate(0.5 + 0.5 * border_noise));
#endif
    coverage *= 1.0 + OVERLAP_COMPENSATION * coverage;
    Quad radius = DOT_RADIUS * (1.0 + RADIUS_GAIN * max(coverage - MAX_DOT_COVERAGE, 0.0)), transmittance = Quad(1);
    ChartBlend blend = begin_chart_blend(border_noise, CHART_SOFTNESS);
    do
        transmittance *=
            1.0 - draw_dots(get_next_chart(blend, anchor, options), min(coverage, MAX_DOT_COVERAGE), radius);
    while (has_next_chart(blend));
    return pack_stipple_ink(StippleInk(1.0 - transmittance));
}

void main() { DISPATCH_SPARSE(stipple_ink, needs_dots, compute_stipple); }

#pragma draw
#include "api/compositor.glsl"
#if Layer.local
#include "pen/local_color.glsl"
#endif

void draw(inout Composite composite) {
    Quad coverage = load_channels(Target.stipple_ink, TEXEL).coverage;
#if Layer.local
    blend_over(composite, coverage, blend_local_color(Layer.color, Layer.local));
#else
    blend_over(composite, coverage, Layer.color);
#endif
}
