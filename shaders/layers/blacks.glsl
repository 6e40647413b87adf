// A dark feature that is thinner than the stroke spacing is filled solid, because hatching would break it up.
#pragma layer blacks dry "Solid fills in the darkest tones and in thin dark features"
#pragma param nib enum pen choices=pen,pencil "Ink, or broad graphite shading"
#pragma param color color "#141112" "Color of the ink"
#pragma param start number 1.04 range=0..2 "Darkness above which the paper is filled"
#pragma param softness number 0.06 range=0.01..2 "Range of darkness over which the fill fades in"
#pragma param narrow number 1.7 range=0..5 "How much earlier thin dark features, such as railings, are filled"
#pragma request pen_statistics

#include "pen/darkness.glsl"
#include "pen/nib.glsl"

void draw(inout Composite composite) {
    // The fill starts earlier among dense edges, where strokes would look like noise.
    const float CLUTTER_BIAS = 0.2;
    const vec2 DENSITY_RANGE = vec2(0.4, 0.75);
    const float ANTIALIASING = clamp(1.4 * Output.scale - 0.1, 0.25, 0.7); // times the variation within the quad
    Clutter clutter = load_clutter(get_source_quad(0));
    float start = Layer.start - CLUTTER_BIAS * smoothstep(DENSITY_RANGE.x, DENSITY_RANGE.y, clutter.edge_density) *
                                    (1.0 - clutter.relief);
    Quad excess = resample_darkness() + Layer.narrow * resample_thin_darkness() - start;
    float softness = Layer.softness + ANTIALIASING * (max_component(excess) - min_component(excess));
    blend_over(composite, Layer.nib(hermite(saturate(0.5 + (excess - 0.5 * Layer.softness) / softness))), Layer.color);
}
