// A named mask. To grow and feather it, its contour is fitted with one line segment per cell, and a separable search
// finds each cell's nearest segment. That gives a signed distance at a cost that is linear in the radius.
#pragma layer mask mask "A named mask, which any selector can use as mask:NAME"
#pragma param select mask "" "The area to start from; empty for the whole image"
#pragma param intersect mask "" "Keeps only the part that is also in this area"
#pragma param subtract mask "" "Removes this area"
#pragma param grow number 0 range=-500..500 unit=px vary=time \
    "Moves the border outward; a negative value shrinks the mask"
#pragma param feather number 0 range=0..1000 unit=px vary=time "Width of a soft falloff outside the border"

#pragma pass gbuffer/2
#pragma target combined_mask rgba8
#pragma channel Quad coverage

void main() {
    Quad coverage = Quad(1);
#if Layer.select
    coverage = load(Layer.select, TEXEL);
#endif
#if Layer.intersect
    coverage = min(coverage, load(Layer.intersect, TEXEL));
#endif
#if Layer.subtract
    coverage = min(coverage, 1.0 - load(Layer.subtract, TEXEL));
#endif
    store(combined_mask, coverage);
}

#pragma pass gbuffer/4
#pragma target mask_contour rgba32f
#pragma channel vec2 center      // of a line segment, in G-buffer pixels; far away if the cell has none
#pragma channel vec2 half_extent // from the center to one end
#include "api/stencil.glsl"
#include "mask/contour_search.glsl"

Quad load_inside(ivec2 quad) {
    return step(0.5, load(Target.combined_mask, min(quad, get_size(Target.combined_mask) - 1)));
}

// Fits a segment to the midpoints between inside and outside pixels, by their mean and covariance.
void main() {
    float count = 0.0;
    vec2 sum = vec2(0);
    vec3 products = vec3(0); // xx, yy and xy
    for (int i = 0; i < 4; i++) {
        ivec2 quad = 2 * TEXEL + CORNER(i);
        Quad inside = load_inside(quad);
        for (int axis = 0; axis < 2; axis++) {
            // Past the image, the last pixel repeats.
            Quad last = axis == 0 ? inside.yyww : inside.zwzw;
            Quad next = quad[axis] + 1 < get_size(Target.combined_mask)[axis] ? load_inside(quad + AXIS_STEP(axis)) :
                        last;
            Quad crossing = abs(get_next_pixels(axis, inside, next) - inside);
            vec2 origin = vec2(2 * CORNER(i) + 1) + 0.5 * vec2(AXIS_STEP(axis));
            Quad x = origin.x + QUAD_X, y = origin.y + QUAD_Y;
            count += sum_components(crossing);
            sum += vec2(dot(crossing, x), dot(crossing, y));
            products += vec3(dot(crossing, x * x), dot(crossing, y * y), dot(crossing, x * y));
        }
    }
    vec2 center = sum / max(count, 1.0);
    vec3 covariance = products / max(count, 1.0) - center.xyx * center.xyy;
    float anisotropy = length(vec2(covariance.x - covariance.y, 2.0 * covariance.z));
    // The principal axis. Points that are uniform on a segment have a variance of a third of its squared half length.
    vec2 axis = sqrt(max(1.5 * (anisotropy + vec2(1, -1) * (covariance.x - covariance.y)), 0.0));
    store_channels(mask_contour, MaskContour(count > 0.0 ? center + 4.0 * vec2(TEXEL) : vec2(NO_SEGMENT),
                                             axis * vec2(1, covariance.z < 0.0 ? -1 : 1)));
}

#pragma pass gbuffer/4
#pragma target mask_contour_in_row mask_contour
#include "mask/contour_search.glsl"

void main() {
    SEARCH_CONTOUR(Target.mask_contour, ivec2(1, 0), 4.0);
    store(mask_contour_in_row, nearest);
}

#pragma pass gbuffer/4
#pragma target nearest_mask_contour mask_contour
#include "mask/contour_search.glsl"

void main() {
    SEARCH_CONTOUR(Target.mask_contour_in_row, ivec2(0, 1), 4.0);
    REFINE_CONTOUR(Target.mask_contour, 4.0);
    store(nearest_mask_contour, nearest);
}

// For a large radius, the same search runs on larger cells.
#pragma pass gbuffer/16
#pragma target mask_contour16 mask_contour
#include "mask/contour_search.glsl"

void main() {
    vec4 nearest = vec4(NO_SEGMENT, NO_SEGMENT, 0, 0);
    for (int i = 0; i < 16; i++)
        keep_nearest(nearest, load_clamped(Target.mask_contour, 4 * TEXEL + ivec2(i & 3, i >> 2)), 16.0);
    store(mask_contour16, nearest);
}

#pragma pass gbuffer/16
#pragma target mask_contour16_in_row mask_contour
#include "mask/contour_search.glsl"

void main() {
    SEARCH_CONTOUR(Target.mask_contour16, ivec2(1, 0), 16.0);
    store(mask_contour16_in_row, nearest);
}

#pragma pass gbuffer/16
#pragma target nearest_mask_contour16 mask_contour
#include "mask/contour_search.glsl"

void main() {
    SEARCH_CONTOUR(Target.mask_contour16_in_row, ivec2(0, 1), 16.0);
    REFINE_CONTOUR(Target.mask_contour16, 16.0);
    store(nearest_mask_contour16, nearest);
}

#pragma pass gbuffer/2
#pragma target named_mask combined_mask

#if Layer.grow || Layer.feather
#if (abs(Layer.grow) + Layer.feather) * GBuffer.scale > 64
#define load_segment(i) load_clamped(Target.nearest_mask_contour16, (TEXEL - 4 >> 3) + CORNER(i))
#else
#define load_segment(i) load_clamped(Target.nearest_mask_contour, (TEXEL - 1 >> 1) + CORNER(i))
#endif

void main() {
    Quad squared_distance = Quad(1e12);
    for (int i = 0; i < 4; i++) {
        vec4 segment = load_segment(i);
        Quad x = 2.0 * float(TEXEL.x) + 1.0 - segment.x + QUAD_X, y = 2.0 * float(TEXEL.y) + 1.0 - segment.y + QUAD_Y;
        Quad t = clamp((x * segment.z + y * segment.w) * (1.0 / (square(segment.zw) + 1e-6)), -1.0, 1.0);
        x -= t * segment.z;
        y -= t * segment.w;
        squared_distance = min(squared_distance, x * x + y * y);
    }
    Quad side = 1.0 - 2.0 * step(0.5, load(Target.combined_mask, TEXEL));
    // From the grown border, in pixels, and positive outside.
    Quad offset = side * sqrt(squared_distance) - precompute(Layer.grow * GBuffer.scale);
    store(named_mask, hermite(saturate(1.0 - (offset + 0.5) * precompute(1 / (Layer.feather * GBuffer.scale + 1)))));
}
#else
void main() { store(named_mask, load(Target.combined_mask, TEXEL)); }
#endif
