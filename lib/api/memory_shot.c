#include "memory_shot.h"

#include "core/suggestion.h"
#include "shot/memory_source.h"

static HwMemoryPass resolve_strides(HatchwashPass pass, int component_count, int width) {
    ptrdiff_t pixel_stride = pass.pixel_stride ? pass.pixel_stride : component_count;
    return (HwMemoryPass){pass.data, pixel_stride, pass.row_stride ? pass.row_stride : pixel_stride * width};
}

static bool bind_pass(HwMemoryFrame *frame, const HatchwashNamedPass *pass, GError **error) {
    const struct {
        const char *name;
        int component_count;
        HwMemoryPass *destination;
    } bindings[] = {
        {"normal", 3, &frame->normal}, {"depth", 1, &frame->depth}, {"position", 3, &frame->position},
        {"albedo", 3, &frame->albedo}, {"light", 3, &frame->light}, {"indirect", 3, &frame->indirect},
        {"beauty", 3, &frame->beauty}, {"alpha", 1, &frame->alpha}, {"shadow", 1, &frame->shadow},
        {"id", 1, &frame->id},         {"rest", 3, &frame->rest},   {"uv", 2, &frame->uv},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++) {
        if (!g_str_equal(pass->name, bindings[i].name))
            continue;
        if (bindings[i].destination->data)
            return hw_fail(error, HW_ERROR_USAGE, "the frame has two passes named '%s'; remove one", pass->name);
        *bindings[i].destination = resolve_strides(pass->pixels, bindings[i].component_count, frame->width);
        return true;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++)
        g_ptr_array_add(names, (void *)bindings[i].name);
    g_autofree char *suggestion = hw_format_suggestion(pass->name, names, 1);
    return hw_fail(error, HW_ERROR_USAGE, "unknown pass name '%s'%s", pass->name, suggestion);
}

static HwVector convert_vector(const double vector[3]) {
    return (HwVector){vector[0], vector[1], vector[2]};
}

static bool convert_camera(const HatchwashCamera *source, HwCamera *camera, GError **error) {
    bool orthographic = source->view_width > 0;
    if (orthographic == (source->focal > 0))
        return hw_fail(error, HW_ERROR_INPUT, "camera: exactly one of focal and view_width must be positive");
    *camera = (HwCamera){
        .axes = {{convert_vector(source->right), convert_vector(source->down), convert_vector(source->forward)}},
        .eye = convert_vector(source->eye),
        .scale = orthographic ? source->view_width : source->focal,
        .center = {source->centre[0], source->centre[1]},
        .orthographic = orthographic};
    return hw_validate_camera(camera, error);
}

HwShot *hw_open_pass_set(const HatchwashPassSet *frame, HwWarnings *warnings, GError **error) {
    HwCamera camera;
    if (frame->camera && !convert_camera(frame->camera, &camera, error))
        return nullptr;
    g_autoptr(GArray) masks = g_array_new(false, false, sizeof(HwMemoryMask));
    for (const HatchwashNamedPass *mask = frame->masks; mask && mask->name; mask++) {
        HwMemoryMask converted = {mask->name, resolve_strides(mask->pixels, 1, frame->width)};
        g_array_append_val(masks, converted);
    }
    HwMemoryFrame memory_frame = {.width = frame->width,
                                  .height = frame->height,
                                  .exposure = frame->exposure,
                                  .camera = frame->camera ? &camera : nullptr,
                                  .profile = frame->profile,
                                  .masks = (const HwMemoryMask *)masks->data,
                                  .mask_count = (int)masks->len};
    for (const HatchwashNamedPass *pass = frame->passes; pass && pass->name; pass++)
        if (!bind_pass(&memory_frame, pass, error))
            return nullptr;
    return hw_open_memory_shot(&memory_frame, warnings, error);
}
