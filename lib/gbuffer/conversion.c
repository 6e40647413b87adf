#include "gbuffer/conversion.h"

#include "core/parallel_for.h"

bool hw_requires_shading(const HwConversion *conversion) {
    const HwDecodeParameters *parameters = conversion->parameters;
    return hw_requires_plane(conversion, HW_PLANE_ALBEDO) || hw_requires_plane(conversion, HW_PLANE_LIGHT) ||
           (hw_requires_plane(conversion, HW_PLANE_NORMAL) && hw_uses_pass(parameters, HW_PASS_DENOISING_NORMAL)) ||
           (hw_requires_plane(conversion, HW_PLANE_BEAUTY) && !hw_uses_pass(parameters, HW_PASS_BEAUTY)) ||
           (hw_requires_plane(conversion, HW_PLANE_SHADOW) && !hw_uses_pass(parameters, HW_PASS_SHADOW));
}

/* The passes without which a pass has no use. The glossy color can only rule out metal, so it needs the passes that
 * rule out emitters and glass. */
static const unsigned PREREQUISITES[HW_PASS_COUNT] = {
    [HW_PASS_INDIRECT] = 1 << HW_PASS_LIGHT,
    [HW_PASS_EMISSION] = 1 << HW_PASS_ALBEDO,
    [HW_PASS_GLOSSY] = 1 << HW_PASS_ALBEDO | 1 << HW_PASS_BEAUTY | 1 << HW_PASS_EMISSION | 1 << HW_PASS_TRANSMISSION,
    [HW_PASS_TRANSMISSION] = 1 << HW_PASS_ALBEDO | 1 << HW_PASS_BEAUTY,
    [HW_PASS_DENOISING_ALBEDO] = 1 << HW_PASS_ALBEDO | 1 << HW_PASS_BEAUTY,
    [HW_PASS_DENOISING_NORMAL] = 1 << HW_PASS_ALBEDO | 1 << HW_PASS_BEAUTY | 1 << HW_PASS_DENOISING_ALBEDO,
};

bool hw_requires_color_pass(const HwConversion *conversion, HwPass pass) {
    if (!hw_uses_pass(conversion->parameters, pass) || PREREQUISITES[pass] & ~conversion->parameters->passes)
        return false;
    if (pass == HW_PASS_SHADOW)
        return hw_requires_plane(conversion, HW_PLANE_SHADOW);
    return hw_requires_shading(conversion) ||
           (pass == HW_PASS_BEAUTY && hw_requires_plane(conversion, HW_PLANE_BEAUTY));
}

bool hw_reads_pass(const HwConversion *conversion, HwPass pass) {
    const HwDecodeParameters *parameters = conversion->parameters;
    switch (pass) {
    case HW_PASS_NORMAL:
    case HW_PASS_DEPTH:
        return hw_uses_pass(parameters, pass);
    case HW_PASS_POSITION:
        return hw_uses_pass(parameters, pass) || conversion->sample_grid;
    case HW_PASS_ALBEDO:
        return hw_requires_color_pass(conversion, pass) || parameters->normals_are_clipped;
    case HW_PASS_BEAUTY:
        return hw_requires_color_pass(conversion, pass) || parameters->use_alpha || parameters->depth_is_soft;
    case HW_PASS_ID:
        return hw_requires_plane(conversion, HW_PLANE_OBJECT) && !hw_uses_pass(parameters, HW_PASS_CRYPTOMATTE);
    case HW_PASS_CRYPTOMATTE:
        return hw_requires_plane(conversion, HW_PLANE_OBJECT) && hw_uses_pass(parameters, pass);
    case HW_PASS_REST:
        return (conversion->planes & HW_REST_PLANES) != 0;
    case HW_PASS_UV:
        return (conversion->planes & HW_UV_PLANES) != 0;
    default:
        return hw_requires_color_pass(conversion, pass);
    }
}

static void load_images(HwWorker *worker, const void *data, GError **error) {
    const GPtrArray *images = data;
    for (int i; (i = hw_get_next_index(worker)) >= 0;)
        if (!hw_load_image_file(images->pdata[i], error))
            return;
}

bool hw_load_bound_images(const GPtrArray *bindings, int thread_count, GError **error) {
    g_autoptr(GPtrArray) images = g_ptr_array_new();
    for (unsigned i = 0; i < bindings->len; i++) {
        HwImageFile *image = ((const HwChannelBinding *)bindings->pdata[i])->image;
        if (image->load_pixels && !g_ptr_array_find(images, image, nullptr))
            g_ptr_array_add(images, image);
    }
    return hw_run_parallel_for(load_images, images, (int)images->len, 1, thread_count, error);
}
