#include "gbuffer/decode_normals.h"

#include "analysis/decode_sample.h"
#include "formats/color.h"
#include "gbuffer/sample_passes.h"

static HwVector load_normal(float *const normal[3], int x) {
    return (HwVector){normal[0][x], normal[1][x], normal[2][x]};
}

static void store_normal(float *const normal[3], int x, HwVector value) {
    normal[0][x] = (float)value.x;
    normal[1][x] = (float)value.y;
    normal[2][x] = (float)value.z;
}

/* Returns the view-space direction of a pixel's ray, with any length. */
static HwVector get_ray(const HwConversion *conversion, int x, int y) {
    const HwCamera *camera = &conversion->parameters->camera;
    if (camera->orthographic)
        return (HwVector){0, 0, 1};
    if (camera->equirectangular)
        return hw_unproject_point(camera, hw_get_pixel_offset_x(conversion, x), hw_get_pixel_offset_y(conversion, y),
                                  1);
    return (HwVector){hw_get_pixel_offset_x(conversion, x), hw_get_pixel_offset_y(conversion, y), camera->scale};
}

static void decode_srgb(float *values, int width) {
    const float *table = hw_get_decoding_table(16, true);
    for (int x = 0; x < width; x++)
        values[x] = table[(int)(hw_clamp(values[x], 0, 1) * UINT16_MAX + 0.5F)];
}

HW_VECTORIZED static void unpack_component(float *values, int width, bool is_packed) {
    constexpr float MAX_MAGNITUDE = 1e6F;
    float gain = is_packed ? 2 : 1, offset = is_packed ? -1 : 0;
    int has_invalid = 0;
    HW_SIMD_FOR (x, 0, width) {
        int is_valid = fabsf(values[x]) < MAX_MAGNITUDE;
        has_invalid |= !is_valid;
        values[x] = is_valid ? values[x] * gain + offset : HW_INVALID_VALUE;
    }
    if (has_invalid)
        hw_replace_invalid_values(values, width, width, 0);
}

constexpr float MIN_LOSSY_LENGTH_SQUARED = 0.04F;
constexpr float MAX_LENGTH_SQUARED = (float)HW_MAX_NORMAL_LENGTH_SQUARED;

/* Zeroes the background of unpacked normals, limits their length to 1, and multiplies them by `alpha`. */
HW_VECTORIZED static void clear_packed_background(float *const normal[3], const float *alpha, int width,
                                                  bool is_lossy) {
    float min_length_squared = is_lossy ? MIN_LOSSY_LENGTH_SQUARED : (float)HW_MIN_NORMAL_LENGTH_SQUARED;
    float *nx = normal[0], *ny = normal[1], *nz = normal[2];
    HW_SIMD_FOR (x, 0, width) {
        float length_squared = nx[x] * nx[x] + ny[x] * ny[x] + nz[x] * nz[x];
        int is_background = (length_squared > MAX_LENGTH_SQUARED) | (length_squared < min_length_squared);
        float gain = is_background ? 0 : alpha[x] / sqrtf(hw_max(length_squared, 1));
        nx[x] *= gain;
        ny[x] *= gain;
        nz[x] *= gain;
    }
}

/* A black pixel is either background or a normal without a positive component. It is background only if it is
 * transparent, or black in the albedo too. */
static void restore_clipped_normals(const HwConversion *conversion, HwPassReader *reader, int y, const float *alpha,
                                    HwRow *row) {
    constexpr float MAX_BLACK_ALBEDO = 1e-3F;
    const HwDecodeParameters *parameters = conversion->parameters;
    float *const *normal = row->channels + HW_ROW_NORMAL, *const *albedo = row->scratch + 1;
    bool has_albedo = hw_uses_pass(parameters, HW_PASS_ALBEDO);
    if (has_albedo)
        hw_read_color_row(reader, &conversion->passes[HW_PASS_ALBEDO], y, albedo);
    for (int x = 0; x < row->width; x++) {
        HwVector clipped = load_normal(normal, x);
        bool is_background = has_albedo && hw_dot(clipped, clipped) < HW_MIN_NORMAL_LENGTH_SQUARED &&
                             hw_luma(albedo[0][x], albedo[1][x], albedo[2][x]) < MAX_BLACK_ALBEDO;
        HwVector restored = hw_restore_clipped_normal(clipped, parameters->clipped_normal_axis);
        store_normal(normal, x, hw_scale(restored, is_background ? 0 : alpha[x]));
    }
}

static void convert_from_ray_space(const HwConversion *conversion, int y, float *const normal[3]) {
    for (int x = 0; x < conversion->size.width; x++) {
        HwVector stored = load_normal(normal, x);
        HwVector converted = hw_convert_ray_space_normal(stored, get_ray(conversion, x, y));
        store_normal(normal, x, hw_is_ray_space_background(stored) ? (HwVector){} : converted);
    }
}

static void flip_back_faces(const HwConversion *conversion, int y, float *const normal[3]) {
    constexpr double MIN_COSINE_SQUARED = 0.01; /* shading normals may point slightly away at grazing angles */
    for (int x = 0; x < conversion->size.width; x++) {
        HwVector ray = get_ray(conversion, x, y), world_normal = load_normal(normal, x);
        double along_ray = hw_dot(hw_transform(&conversion->parameters->camera.axes, world_normal), ray);
        if (along_ray > 0 && along_ray * along_ray > MIN_COSINE_SQUARED * hw_dot(ray, ray))
            store_normal(normal, x, hw_negate(world_normal));
    }
}

/* Returns the pass's own alpha in the first scratch array. Only integer formats have one that is not premultiplied. */
static const float *read_straight_alpha(const HwChannelBinding *binding, HwPassReader *reader, int y, HwRow *row) {
    if (binding->image->bits && binding->channels[HW_ALPHA] >= 0)
        hw_read_pass_row(reader, binding, HW_ALPHA, y, row->scratch[0]);
    else
        hw_fill_row(row->scratch[0], row->width, 1);
    return row->scratch[0];
}

void hw_decode_normals(const HwConversion *conversion, HwPassReader *reader, int y, HwRow *row) {
    const HwDecodeParameters *parameters = conversion->parameters;
    const HwChannelBinding *binding = &conversion->passes[HW_PASS_NORMAL];
    float *const *normal = row->channels + HW_ROW_NORMAL;
    bool is_packed = parameters->normal_encoding != HW_NORMAL_SIGNED;
    for (int i = 0; i < 3; i++) {
        hw_read_and_sample_channel(conversion, reader, HW_PASS_NORMAL, i, y, normal[i]);
        if (parameters->normals_are_srgb)
            decode_srgb(normal[i], row->width);
        if (is_packed || !hw_are_values_in_range(normal[i], row->width, true, 2))
            unpack_component(normal[i], row->width, is_packed);
    }
    if (is_packed)
        clear_packed_background(normal, read_straight_alpha(binding, reader, y, row), row->width,
                                binding->image->is_lossy);
    if (parameters->normals_are_clipped)
        restore_clipped_normals(conversion, reader, y, read_straight_alpha(binding, reader, y, row), row);
    if (parameters->normals_are_in_ray_space)
        convert_from_ray_space(conversion, y, normal);
    bool is_identity = hw_trace(parameters->normal_to_world) == 3;
    if (!is_identity)
        hw_transform_rows(&parameters->normal_to_world, normal, row->width);
    if (parameters->flip_back_faces)
        flip_back_faces(conversion, y, normal);
}
