// The paper, its wetness and the brush marks at the 2x2 output pixels at TEXEL. Noises have a standard deviation of
// about 1. paint/inputs.glsl writes the three globals before the first layer, and layers only read them.
#include "api/wobble.glsl"
#include "paint/encoding.glsl"
#include "paint/quad_sampling.glsl"
#include "paint/wetness.glsl"
#include "paper/paper.glsl"

struct PaperState {
    Quad height;            // see paper/texture.glsl
    Quad wet_grain;         // the texture that roughens the edge of a wet stroke
    Quad dry_grain;         // the same with streaks, for a dry brush
    Quad border_distance;   // from the canvas's ragged edge, in margins
    float border_gradient;  // its change per pixel
    float border_proximity; // 1 near that edge, and 0 from five margins inside
    float water;            // the local wetness; about -2 to 3
    float detail;           // 1 where there is much to draw, which keeps the paper drier; 1.1 on metal and glass
    float bleed;            // 0 to 1: how far similar colors merge
    float dissolve;         // 0 to 1: how far shapes lose their edges
} paper;

// Marks that are attached to the surfaces; see paint/mark_tile.glsl.
struct WashMarks {
    float pools;
    Quad blooms, strokes, dabs;
    Quad second_coat;  // 1 where a second stroke covers the wash
    Quad edge_noise;   // displaces the edge of a glaze
    vec2 hue_noise;    // shifts pigment mixtures; the first is from warm to cool
    float water_noise; // selects where edges bleed, and varies densities
    vec2 jitter;       // the displacement of the washes, in units of brush.miss
} shared_marks;

// Where the targets are sampled.
struct PaintLookup {
    vec2 marks_uv;     // displaced by the fine fibers and the wobble
    vec2 color_uv;     // also displaced by the jitter
    vec2 light_uv;     // displaced once more, so that the glazes miss the first wash
    vec2 flow;         // the further displacement of wet paint by the fibers, in canvas pixels
    Quad pixel_flow_x; // each pixel's difference from `flow`
    Quad pixel_flow_y;
    float front_noise; // crinkles the front of a bloom
} lookup;

// 1 inside the painting, for a wash that ends `inset` margins farther in than the first wash.
Quad compute_border_mask(float inset, float softness) {
#if Air.margin && !Output.equirectangular
    const float FIRST_WASH_INSET = 0.9;
    return soft_threshold(paper.border_distance - (FIRST_WASH_INSET + inset), softness + paper.border_gradient);
#else
    return Quad(1);
#endif
}

// Samples a fixed16x8 target `fraction` of the way along the flow, and returns that sample's channels at each pixel.
#define sample_along_flow(target, fraction) \
    sample_with_gradient(target, lookup.color_uv + (fraction) * lookup.flow * CANVAS_PIXEL)
#define extrapolate_along_flow(target, half_result, fraction) \
    extrapolate_sample(half_result, canvas_to_texels(target, PIXEL_OFFSET_X + (fraction) * lookup.pixel_flow_x), \
                       canvas_to_texels(target, PIXEL_OFFSET_Y + (fraction) * lookup.pixel_flow_y))
#define unpack_pixels_along_flow(target, result, fraction) \
    target##_unpack(extrapolate_along_flow(target, (result).first, fraction), \
                    extrapolate_along_flow(target, (result).second, fraction))

void set_tile_marks(inout WashMarks marks, Quad pools, Quad blooms, Quad strokes, Quad dabs) {
    const float MAX_POOLS = 1.9, STROKE_THRESHOLD = 0.55, MEAN_SECOND_COAT = 0.25, MEAN_EDGE_NOISE = 1.15;
    marks.pools = clamp(mean(pools), -MAX_POOLS, MAX_POOLS);
    marks.blooms = blooms;
    marks.strokes = strokes;
    marks.dabs = dabs;
    // The strokes have sharp edges, so that a glaze tends to end along them, and stays there as the light changes.
    Quad rough_strokes = marks.strokes + 0.07 * paper.dry_grain;
    float softness = 0.08 / min(Output.scale, 1.0) + 0.3 * paper.dissolve;
    // On wet paper, strokes fade. Blurred ones would look like motion blur.
    float dryness = 1.0 - (0.2 + 0.3 * SOAK_WEIGHT) * paper.bleed - 0.5 * paper.dissolve;
    Quad second_coat = soft_threshold(rough_strokes - STROKE_THRESHOLD, softness);
    marks.second_coat = dryness * (second_coat - MEAN_SECOND_COAT) + MEAN_SECOND_COAT;
    marks.edge_noise = dryness * (second_coat + soft_threshold(rough_strokes + STROKE_THRESHOLD, softness) +
                                  0.3 * soft_threshold(marks.dabs + 0.7 * rough_strokes, 1.8 * softness) +
                                  0.25 * (rough_strokes + marks.pools) - MEAN_EDGE_NOISE);
}

void set_flow(vec2 coarse_offset) {
    const float FLOW_SCALE = 0.33 * Water.run;
    lookup.flow = FLOW_SCALE * coarse_offset;
    lookup.front_noise = 0.08 * abs(coarse_offset.y) - 0.06;
    lookup.pixel_flow_x = lookup.pixel_flow_y = Quad(0);
#if Water.wetness > 0.5
    // The flow is strong enough to stretch a quad. Rigid quads would show as a grid.
    vec2 right = load_channels_clamped(Target.paper_fibers, TEXEL + ivec2(1, 0)).coarse_offset;
    vec2 below = load_channels_clamped(Target.paper_fibers, TEXEL + ivec2(0, 1)).coarse_offset;
    vec2 dx = 0.5 * FLOW_SCALE * (right - coarse_offset), dy = 0.5 * FLOW_SCALE * (below - coarse_offset);
    lookup.pixel_flow_x = SOAK_WEIGHT * (dx.x * QUAD_X + dy.x * QUAD_Y + 0.015 * Water.run * paper.height);
    lookup.pixel_flow_y = SOAK_WEIGHT * (dx.y * QUAD_X + dy.y * QUAD_Y + 0.02 * Water.run * paper.wet_grain);
#endif
}

void set_wetness(float water_noise, float detail) {
    const float MAX_DETAIL = 1.1;
    const vec2 BLEED_WATER = vec2(0.1, 1.1), DISSOLVE_WATER = vec2(0.8, 2);
    paper.detail = min(detail, MAX_DETAIL);
    paper.water = water_noise + Water.wetness * (1.0 - 0.7 * paper.detail * (1.0 - 0.6 * paper.border_proximity)) +
                  0.4 * paper.border_proximity;
    // Soaked paper is drier where there is much to draw.
    paper.water += SOAK_WEIGHT * (0.5 - 0.8 * paper.detail - 3.0 * max(detail - 1.0, 0.0));
    paper.bleed = smoothstep_range(BLEED_WATER, paper.water) * DAMP_WEIGHT;
    paper.dissolve = smoothstep_range(DISSOLVE_WATER, paper.water) * min(1.2 * Water.wetness, 0.62 + 0.3 * SOAK_WEIGHT);
}

void load_paper_state(inout Composite composite) {
    const vec2 NEAR_BORDER = vec2(5, 0.5), POOL_DEPTH_RANGE = vec2(-1.6, 1.6), DIFFUSE_DETAIL = vec2(1.1, 0.7);
    PaperFibers fibers = load_channels(Target.paper_fibers, TEXEL);
    vec2 wobble = compute_wobble(POSITION).xy, border_wobble = 0.5 * Output.scale * wobble;
    paper.height = load_paper_height();
    paper.wet_grain = 0.65 * paper.height + 0.4 * load_paper_tooth();
    paper.dry_grain = paper.wet_grain + 0.5 * fibers.streaks;
    paper.border_distance = dot(vec3(fibers.border_distance, fibers.border_gradient), vec3(1, border_wobble)) +
                            fibers.border_gradient.x * QUAD_X + fibers.border_gradient.y * QUAD_Y;
    paper.border_proximity = smoothstep_range(NEAR_BORDER, fibers.border_distance);

    lookup.marks_uv = UV + (0.28 * fibers.fine_offset + wobble) * CANVAS_PIXEL;
    BilinearSample8 marks_sample = sample_with_gradient(Target.paint_marks, lookup.marks_uv);
    PaintMarks center = unpack_center(Target.paint_marks, marks_sample);
    PaintMarksQuads pixels = unpack_pixels(Target.paint_marks, marks_sample);
    shared_marks.jitter = center.jitter;
    set_wetness(center.water, center.detail);
    set_tile_marks(shared_marks, pixels.pools, pixels.blooms, pixels.strokes, pixels.dabs);
    composite.pool_depth = smoothstep_range(POOL_DEPTH_RANGE, shared_marks.pools + 0.35 * mean(shared_marks.strokes));

    float wash_offset = Brush.miss * (1.0 - 0.3 * paper.detail);
    lookup.color_uv = lookup.marks_uv + wash_offset * center.jitter * CANVAS_PIXEL;
    // Metal and glass are unrecognizable if their glazes are misregistered.
    float glaze_offset = min(wash_offset, 2.0 + 0.2 * wash_offset) * linearstep_range(DIFFUSE_DETAIL, paper.detail);
    lookup.light_uv = lookup.color_uv + glaze_offset * vec2(center.jitter.y, -center.jitter.x) * CANVAS_PIXEL;
    set_flow(fibers.coarse_offset);
}
