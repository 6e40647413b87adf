// The contours for the pencil: blurred, and displaced against the jitter of the washes.
#pragma pass canvas/4
#pragma target sketch_contour r32f
#pragma channel float contour // -1.6 to 1.6; crosses 0 along the pencil's lines
#include "api/grid.glsl"

void main() {
    vec2 offset = -0.6 * Brush.miss * load_channels(Target.paint_marks, TEXEL).jitter;
    FineFeatures blurred = unpack_fine_features(sample_box(Target.fine_features, UV + offset * CANVAS_PIXEL, 0.3));
    store_channels(sketch_contour, SketchContour(1.6 * blurred.contour));
}
