#include "gbuffer/gbuffer.h"

const char *const hw_plane_names[HW_PLANE_COUNT] = {"inverse_depth", "normal", "albedo", "light", "beauty", "object",
                                                    "rest_x",        "rest_y", "rest_z", "u",     "v",      "coverage",
                                                    "shadow",        "alpha"};

constexpr size_t CACHE_LINE_SIZE = 64;

static void *allocate_plane(int width, int height, size_t bytes_per_pixel) {
    return g_aligned_alloc((size_t)((width + 1) / 2) * ((height + 1) / 2), 4 * bytes_per_pixel, CACHE_LINE_SIZE);
}

HwGBuffer *hw_create_gbuffer(int width, int height, const HwRequiredInputs *required_inputs) {
    HwGBuffer *gbuffer = g_new(HwGBuffer, 1);
    *gbuffer = (HwGBuffer){.width = width, .height = height, .mattes = g_ptr_array_new_with_free_func(g_aligned_free)};
    for (int plane = 0; plane < HW_PLANE_COUNT; plane++)
        if (required_inputs->planes & 1U << plane)
            gbuffer->planes[plane] = allocate_plane(width, height, plane < HW_FIRST_BYTE_PLANE ? sizeof(uint32_t) : 1);
    for (char **matte = required_inputs->mattes; matte && *matte; matte++)
        g_ptr_array_add(gbuffer->mattes, allocate_plane(width, height, 1));
    return gbuffer;
}

void hw_free_gbuffer(HwGBuffer *gbuffer) {
    if (!gbuffer)
        return;
    for (int plane = 0; plane < HW_PLANE_COUNT; plane++)
        g_aligned_free(gbuffer->planes[plane]);
    g_ptr_array_unref(gbuffer->mattes);
    g_free(gbuffer);
}
