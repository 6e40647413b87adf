// Extracts short segments from the ridges of the edge strength, which lib/strokes chains, fits and draws.
#pragma layer outline dry "Lines along edges"
#pragma param mode enum drawn choices=drawn,sobel "Lines of varying weight, or uniform lines from a Sobel filter"
#pragma param nib enum pen choices=pen,pencil,burin "Feathered ink, graphite, or a clean engraved line"
#pragma param color color "#141112" "Color of the ink"
#pragma param local number 0 range=0..1 "How much the surface's albedo replaces the ink's color"
#pragma param width number 3 range=0..24 unit=px "Line width at silhouettes"
#pragma param min_width number 0 range=0..24 unit=px vary=time "Width below which no line falls"
#pragma param silhouettes number 1 range=0..2 "Weight of depth edges, where one surface occludes another"
#pragma param depth_gain number 1 range=1..20 "Magnifies steps in depth, so that shallow ones get a line too"
#pragma param creases number 0.55 range=0..2 "Weight of normal edges, where a surface folds"
#pragma param crease_angle number 0 range=0..180 unit=degrees \
    "Draws only the creases that fold by more than this, all at their full weight; 0 weights them by their angle"
#pragma param marks number 0.38 range=0..2 "Weight of albedo edges, where a surface's color changes"
#pragma param solid_marks boolean true "Whether thin albedo lines, such as lettering, are filled instead of outlined"
#pragma param objects number 0 range=0..1 "Weight of the edges between objects, if the shot has Cryptomatte or ids"
#pragma param variation number 0.55 range=0..1.5 "Random variation of the width along a line"
#pragma param uniformity number 0 range=0..1 vary=time "Evens out the width along each stroke, as with a technical pen"
#pragma param closure number 0.3 range=0..1 vary=time \
    "How far strokes extend to close corners and gaps; more flickers in clutter"
#pragma param straightness number 0 range=0..1 vary=time \
    "Straightens uneven edges, and aligns short lines with long ones nearby"
#pragma param taper number 0 range=0..200 unit=px vary=time "Length over which a stroke narrows toward its ends"
#pragma param min_length number 0 range=0..200 unit=px vary=time "Omits shorter strokes, unless they connect two others"
#pragma param shade number 0.25 range=0..1 "Makes lines heavier in shadow and lighter in the light"
#pragma param distance number 0.45 range=0..1 "Makes distant lines lighter"
#pragma param weight mask "" "Multiplies the width: white is the full width, and black is no line"
#pragma param thinning number 1 range=0..1 "Thins out dense and repeated detail"
#pragma param omit number 0 range=0..1 "Omits whole patches of dense detail, as in a quick sketch"
#pragma param margin number 0 range=0..500 unit=px "Distance from the image's edge within which lines fade out raggedly"
#pragma param breaks number 0 range=0..1 "Amount of gaps in the lines, which are more frequent in the light"
#pragma param stray number 0.7 range=0..20 unit=px "Random offset of a line from its edge"
#pragma param overshoot number 0 range=0..18 unit=px vary=time \
    "Adds straight construction lines, which extend this far past most corners"
#pragma param double number 0 range=0..10 unit=px vary=time \
    "Adds the construction lines, at this offset from the outline"
#pragma request custom_reveal

const float MAX_LINE_WIDTH = 24.0;
const vec2 PENCIL_LINE_PRESSURE = vec2(0.75, 1.05); // at weight 0, and per unit of weight

// Replaces Target.edge_strengths if the layer disables a kind of edge, adds object edges, or uses the Sobel filter.
#pragma pass gbuffer/2
#pragma target outline_edge_strengths rgba32i
#pragma channel ivec4 words // one for each of 2x2 pixels: see pen/edge_encoding.glsl
#include "pen/edge_detection.glsl"
#include "pen/edge_encoding.glsl"

// The steps from each pixel of a quad to the next one along an axis.
Quad measure_magnified_steps(ivec2 quad, int axis, float gain) {
    Quad previous = load_clamped(GBuffer.inverse_depth, quad - AXIS_STEP(axis));
    Quad center = load_clamped(GBuffer.inverse_depth, quad);
    Quad next = load_clamped(GBuffer.inverse_depth, quad + AXIS_STEP(axis));
    Quad shifted = get_next_pixels(axis, center, next);
    return measure_depth_step(get_previous_pixels(axis, previous, center), center, shifted, next,
                              gain / (max_component(max(center, shifted)) * Camera.pixel_angle + 1e-30));
}

// No crease supports a step between parallel faces. So each pixel corner averages the two steps beside it, without
// which a diagonal would be a row of separate peaks.
Quad detect_shallow_steps(float gain) {
    // The rounding of a half-precision depth must stay below the least step, which is in pixel footprints.
    const float HALF_EPSILON = 1.0 / 1024.0, MIN_STEP = precompute(max(4, 2.8 / GBuffer.scale));
    const float STRENGTH_GAIN = 1.8; // a weak ridge is lost beside a crease
    gain = clamp(Camera.pixel_angle * (MIN_STEP / HALF_EPSILON), 1.0, gain);
    Quad squared_sum = Quad(0);
    for (int axis = 0; axis < 2; axis++) {
        Quad steps = measure_magnified_steps(TEXEL, axis, gain);
        steps += get_next_pixels(1 - axis, steps, measure_magnified_steps(TEXEL + AXIS_STEP(axis).yx, axis, gain));
        squared_sum += 0.25 * steps * steps;
    }
    return compute_interior_mask() * STRENGTH_GAIN * sqrt(squared_sum);
}

void main() {
    Quad depth_edges = Quad(0), creases = Quad(0), albedo_edges = Quad(0);
#if Layer.silhouettes && Layer.depth_gain > 1
    depth_edges = detect_shallow_steps(Layer.depth_gain);
#elif Layer.silhouettes
    depth_edges = detect_depth_edges();
#endif
#if Layer.objects && GBuffer.object
    ivec4 ids = load(GBuffer.object, TEXEL);
    Quad id_changes = Quad(0);
    for (int axis = 0; axis < 2; axis++)
        id_changes +=
            Quad(notEqual(get_next_pixels(axis, ids, load_clamped(GBuffer.object, TEXEL + AXIS_STEP(axis))), ids));
    depth_edges = max(depth_edges, Layer.objects * sqrt(id_changes));
#endif
#if Layer.creases && Layer.mode == sobel
    creases = detect_sobel_creases();
#elif Layer.creases
    creases = detect_creases();
#endif
#if Layer.marks
    albedo_edges = detect_albedo_edges();
#endif
    store_channels(outline_edge_strengths, OutlineEdgeStrengths(encode_edges(depth_edges, creases, albedo_edges)));
}

#pragma pass gbuffer/2 sparse
#pragma target outline_segments r32i
#pragma channel int word // see encode_segment; 0 for none
#include "pen/outline_segment.glsl"
#include "pen/outline_weight.glsl"

bool has_edge() {
    const float MIN_STRENGTH_SUM = 0.1;
    bool found = sum_components(load_total_strength(TEXEL - 1) + load_total_strength(TEXEL)) > MIN_STRENGTH_SUM;
#if Target.foliage_cover && Layer.mode == drawn
    // The raw words have all bits set where leaves cover every pixel.
    found = found && (load_clamped(Target.foliage_cover, TEXEL - 1).x & load(Target.foliage_cover, TEXEL).x) != -1;
#endif
    return found;
}

EdgeSample apply_crease_angle(EdgeSample edges) {
#if Layer.crease_angle
    // A crease's strength is about the distance between its two normals, less what a smooth surface may have.
    const float THRESHOLD = max(2.0 * sin(radians(0.5 * Layer.crease_angle)) - 0.15, 0.05), FULL_CREASE = 0.5;
    edges.crease = max(edges.crease, FULL_CREASE) * smoothstep(0.85, 1.1, edges.crease / THRESHOLD);
#endif
    return edges;
}

int extract_segment() {
    const vec2 VISIBLE_WEIGHT = vec2(0.1, 0.22), ONLY_RANGE = vec2(0.15, 0.45), EXCEPT_RANGE = vec2(0.55, 0.85);
    ivec2 cell = TEXEL;
    Ridge ridge = find_strongest_ridge(cell);
    vec2 pixel = vec2(2 * cell) - 1.5 + ridge.position;
    float inverse_depth = find_owner_inverse_depth(cell);
    float weight = ridge.sharpness * compute_line_weight(cell, (pixel + 0.5) * precompute(1.0 / GBuffer.scale),
                                                         ridge.normal,
                                                         inverse_depth, apply_crease_angle(sample_edges(cell, ridge)));
    weight *= smoothstep(VISIBLE_WEIGHT.x, VISIBLE_WEIGHT.y, weight);
#if Layer.weight
    weight *= load_owner_mask(Layer.weight, cell, inverse_depth);
#endif
#if Layer.only
    weight *= smoothstep(ONLY_RANGE.x, ONLY_RANGE.y, load_owner_mask(Layer.only, cell, inverse_depth));
#endif
#if Layer.except
    weight *= smoothstep(EXCEPT_RANGE.y, EXCEPT_RANGE.x, load_owner_mask(Layer.except, cell, inverse_depth));
#endif
    return encode_segment(cell, Segment(pixel, ridge.normal, weight));
}

void main() { DISPATCH_SPARSE(outline_segments, has_edge, extract_segment); }

// The parameters of the host pass, as an HwOutlineStyle.
#pragma pass 5x1
#pragma target outline_style rgba32f
#include "pen/line_coverage.glsl"

void main() {
#if Layer.nib == pencil
    vec2 level = PENCIL_LINE_PRESSURE / (vec2(1, max(Layer.width * Output.scale, 1e-3)) * MAX_PENCIL_PRESSURE);
#else
    vec2 level = vec2(1, 0);
#endif
#if Layer.mode == sobel
    float thinning = 0.2 * Layer.thinning; // per crowding point; the other mode thins the segments' weights
#else
    float thinning = 0.0;
#endif
#if Mixed.width
    float width = MAX_LINE_WIDTH; // Target.outline_attributes scales it
#else
    float width = Layer.width;
#endif
    vec4 style[] = vec4[](vec4(GBuffer.size, Output.size),
                      vec4(width, Layer.min_width, Layer.taper, Layer.min_length) * Output.scale,
                      vec4(vec2(Layer.overshoot, Layer.double) * Output.scale, Layer.uniformity, Output.scale),
                      vec4(level, thinning, Layer.closure), vec4(Layer.straightness));
    store(outline_style, style[min(TEXEL.x, style.length() - 1)]);
}

// Random values that are anchored to each segment's surface, so that they do not depend on how the chains split.
#pragma pass gbuffer/2 sparse
#pragma target outline_attributes r32i
// The offset of `double` in x and y, from -1 to 1; the fraction that `reveal` has drawn; the root of a width factor.
#pragma channel unorm8x4 values
#include "api/noise.glsl"
#include "api/reveal.glsl"
#include "pen/outline_owner.glsl"
#include "surface/rest_anchor.glsl"

bool has_segment() { return load_channels(Target.outline_segments, TEXEL).word != 0; }

ivec4 compute_attributes() {
    const float NOISE_SIZE = 130.0;
    vec2 position = 2.0 * vec2(TEXEL) * precompute(1.0 / GBuffer.scale);
    Anchor anchor =
        apply_rest_position(compute_world_anchor(position, find_owner_inverse_depth(TEXEL), vec2(0)), position);
    vec3 noise = sample_world_space_noise(anchor.point, NOISE_SIZE * anchor.size, derive_seed(71)).xyz;
    vec2 offset = noise.xy * inversesqrt(square(noise.xy) + 0.15);
    float drawn_fraction = compute_stroke_progress(get_reveal_progress(), 0.5 + 0.8 * noise.z);
#if Mixed.width
    float width_factor = Layer.width * (1.0 / MAX_LINE_WIDTH);
#else
    float width_factor = 1.0;
#endif
    return pack_outline_attributes(OutlineAttributes(vec4(0.5 + 0.5 * offset, drawn_fraction, sqrt(width_factor))));
}

void main() { DISPATCH_SPARSE(outline_attributes, has_segment, compute_attributes); }

#pragma pass canvas/6
#pragma target outline_displacement rg32f
#pragma channel vec2 offset // in output pixels
#include "api/wobble.glsl"

void main() {
    const float DRIFT_SIZE = 70.0, JITTER_SIZE = 13.0, JITTER_AMPLITUDE = 0.17;
    vec2 drift = sample_value_noise(GRID_POSITION * (1.0 / DRIFT_SIZE), derive_seed(70)).xy;
    vec2 jitter = sample_value_noise(GRID_POSITION * (1.0 / JITTER_SIZE), derive_seed(13)).xy;
    vec2 offset = compute_wobble(GRID_POSITION).xy + Layer.stray * (drift + JITTER_AMPLITUDE * jitter);
    store_channels(outline_displacement, OutlineDisplacement(offset * Output.scale));
}

// Computed by lib/render/outline_pass.c.
#pragma pass output/2 host
#pragma target outline_ink r32i
#pragma channel unorm8x4 ink // the coverage; for a pencil, the pressure over MAX_PENCIL_PRESSURE

void main() {
    load(Target.outline_segments, TEXEL);
    load(Target.outline_style, TEXEL);
#if Layer.double || Minimum.reveal < 1 || Mixed.width
    load(Target.outline_attributes, TEXEL);
#endif
#if Layer.stray || Wobble.amount
    load(Target.outline_displacement, TEXEL);
#endif
}

#pragma draw
#include "pen/nib.glsl"
#if Layer.marks && Layer.solid_marks
#include "pen/margin.glsl"
#include "pen/thin_marks.glsl"
#endif
#if Layer.local
#include "pen/local_color.glsl"
#endif

#if Layer.nib == pencil
float weight_to_pressure(float weight) { return PENCIL_LINE_PRESSURE.x + PENCIL_LINE_PRESSURE.y * weight; }
#else
float weight_to_pressure(float weight) { return 1.0; }
#endif

void draw(inout Composite composite) {
    // The masks are applied to the segments instead, because half of a silhouette's line lies outside its object.
    composite.opacity = Quad(Layer.opacity);
    Quad ink = load_channels(Target.outline_ink, TEXEL).ink;
#if Layer.nib == pencil
    ink *= MAX_PENCIL_PRESSURE;
#endif
#if Layer.marks && Layer.solid_marks
    const vec2 MARK_PROGRESS = vec2(0.7, 0.95);
    Quad marks = draw_thin_marks() * linearstep(MARK_PROGRESS.x, MARK_PROGRESS.y, composite.reveal) *
                 min(2.0 * Layer.marks * Layer.width, 1.0);
#if Layer.weight
    marks *= resample(Layer.weight);
#endif
#if Layer.only
    marks *= resample(Layer.only);
#endif
#if Layer.except
    marks *= 1.0 - resample(Layer.except);
#endif
#if Layer.margin
    marks *= compute_margin_fade(POSITION, Layer.margin);
#endif
    ink = max(ink, weight_to_pressure(0.0) * marks);
#endif
#if Layer.local
    blend_over(composite, saturate(Layer.nib(ink)), blend_local_color(Layer.color, Layer.local));
#else
    blend_over(composite, saturate(Layer.nib(ink)), Layer.color);
#endif
}
