#include "gbuffer/derive_normals.h"

#include "formats/color.h"

#include <string.h>

constexpr int STENCIL_RADIUS = 2;
constexpr int STENCIL_LENGTH = 2 * STENCIL_RADIUS + 1;

/* Returns the derivative of the inverse depth at `center`, per pixel. It blends the two one-sided differences, and
 * prefers the side with less curvature, so that it does not cross an edge. 0 is background. */
HW_INLINE float compute_derivative(float far_before, float before, float center, float after, float far_after) {
    constexpr float SLOPE_PENALTY = 0.05F;
    constexpr float RELATIVE_NOISE = 1e-5F;
    constexpr float BACKGROUND_ERROR = 1e15F;
    constexpr float MAX_WEIGHT_RATIO = 1e12F;
    constexpr float MAX_RELATIVE_DERIVATIVE = 0.1F;
    float error_before = fabsf(far_before - 2 * before + center), error_after = fabsf(center - 2 * after + far_after);
    float noise = RELATIVE_NOISE * center;
    error_before = before > 0 ? error_before + SLOPE_PENALTY * fabsf(center - before) + noise : BACKGROUND_ERROR;
    error_after = after > 0 ? error_after + SLOPE_PENALTY * fabsf(after - center) + noise : BACKGROUND_ERROR;
    float ratio = error_after / error_before, weight_before = 1 - 1 / (1 + hw_min(ratio * ratio, MAX_WEIGHT_RATIO));
    float derivative = hw_mix(after - center, center - before, weight_before), limit = MAX_RELATIVE_DERIVATIVE * center;
    return (before > 0) | (after > 0) ? hw_clamp(derivative, -limit, limit) : 0;
}

/* On a plane, the inverse depth is linear in image space, and its coefficients are proportional to the normal. */
HW_VECTORIZED static void compute_view_normals(const HwConversion *conversion, const float *const rows[STENCIL_LENGTH],
                                               int y, float *const normal[3]) {
    const HwCamera *camera = &conversion->parameters->camera;
    const float *far_above = rows[0], *above = rows[1], *center = rows[2], *below = rows[3], *far_below = rows[4];
    float *nx = normal[0], *ny = normal[1], *nz = normal[2];
    bool orthographic = camera->orthographic, is_pinhole = !orthographic && !camera->equirectangular;
    int count = conversion->size.width;
    float width = (float)count, pixel_aspect_ratio = (float)conversion->size.pixel_aspect_ratio;
    float gain = (float)(orthographic ? hw_get_orthographic_depth_range(conversion) / camera->scale : camera->scale);
    float first_offset_x = (float)hw_get_pixel_offset_x(conversion, 0),
          offset_y = (float)hw_get_pixel_offset_y(conversion, y);
    HW_SIMD_FOR (x, 0, count) {
        float scale = orthographic ? width : width / hw_max(center[x], 1e-20F);
        float dx = compute_derivative(center[x - 2], center[x - 1], center[x], center[x + 1], center[x + 2]) * scale;
        float dy =
            compute_derivative(far_above[x], above[x], center[x], below[x], far_below[x]) * scale * pixel_aspect_ratio;
        float z = !is_pinhole ? 1 : 1 - (first_offset_x + (float)x / width) * dx - offset_y * dy;
        float length = sqrtf(gain * gain * (dx * dx + dy * dy) + z * z);
        float normalization = center[x] > 0 ? -1 / length : 0;
        nx[x] = gain * dx * normalization;
        ny[x] = gain * dy * normalization;
        nz[x] = z * normalization;
    }
}

/* From normals that take each pixel as the center of a pinhole camera. */
static void rotate_panorama_normals(const HwConversion *conversion, int y, float *const normal[3]) {
    const HwCamera *camera = &conversion->parameters->camera;
    for (int x = 0; x < conversion->size.width; x++) {
        HwMatrix axes = hw_get_equirectangular_axes(camera, hw_get_pixel_offset_x(conversion, x),
                                                    hw_get_pixel_offset_y(conversion, y));
        HwMatrix to_view = hw_transpose(axes);
        double latitude_cosine = axes.row[1].y;
        HwVector local = {normal[0][x] / latitude_cosine, normal[1][x] / camera->latitude_stretch, normal[2][x]};
        HwVector rotated = hw_transform(&to_view, hw_normalize(local));
        for (int i = 0; i < 3; i++)
            normal[i][x] = (float)hw_get_component(rotated, i);
    }
}

void hw_derive_normals(const HwConversion *conversion, int y, float *const normal[3]) {
    const HwMatrix *axes = &conversion->parameters->camera.axes;
    int width = conversion->size.width;
    if (!conversion->depth_buffer) {
        for (int i = 0; i < 3; i++)
            hw_fill_row(normal[i], width, (float)-hw_get_component(axes->row[2], i));
        return;
    }
    /* A row of background for those outside the image, then the center row between margins of background. */
    g_autofree float *zeros = g_new0(float, 2 * width + 2 * STENCIL_RADIUS);
    const float *rows[STENCIL_LENGTH];
    for (int i = 0; i < STENCIL_LENGTH; i++) {
        int row_y = y + i - STENCIL_RADIUS;
        rows[i] =
            row_y >= 0 && row_y < conversion->size.height ? conversion->depth_buffer + (size_t)row_y * width : zeros;
    }
    rows[STENCIL_RADIUS] = memcpy(zeros + width + STENCIL_RADIUS, rows[STENCIL_RADIUS], width * sizeof(float));
    compute_view_normals(conversion, rows, y, normal);
    if (conversion->parameters->camera.equirectangular)
        rotate_panorama_normals(conversion, y, normal);
    HwMatrix to_world = hw_transpose(*axes);
    hw_transform_rows(&to_world, normal, width);
}
