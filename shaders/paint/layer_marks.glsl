// For a layer whose `projection` is not `brush`: sample_layer_marks(Target.layer_marks) replaces `shared_marks`.
// The layer names the target, because paint/marks_per_layer.glsl computes it for that layer.
#include "paint/inputs.glsl"

WashMarks create_layer_marks(BilinearSample8 result, float half_pixel) {
    LayerMarks center = unpack_layer_marks(result.first.value, result.second.value);
    LayerMarksQuads pixels =
        unpack_layer_marks(extrapolate_sample(result.first, half_pixel), extrapolate_sample(result.second, half_pixel));
    WashMarks marks = shared_marks;
    set_tile_marks(marks, pixels.pools, pixels.blooms, pixels.strokes, pixels.dabs);
    marks.hue_noise = center.hue_noise;
    marks.water_noise = center.water_noise;
    return marks;
}
#define sample_layer_marks(target) \
    create_layer_marks(sample_with_gradient(target, lookup.marks_uv), canvas_to_texels(target, HALF_PIXEL))
