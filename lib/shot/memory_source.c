#include "shot/memory_source.h"

#include "core/limits.h"
#include "shot/profile_json.h"
#include "shot/resolve_profile.h"

#include <string.h>

/* Adds a channel LAYER.C for each letter C of `components`. */
static void add_channels(HwImageFile *image, const char *layer, const char *components, const HwMemoryPass *pass) {
    for (int i = 0; pass->data && components[i]; i++) {
        HwChannel channel = {.name = g_strdup_printf("%s.%c", layer, components[i]),
                             .type = HW_SAMPLE_FLOAT,
                             .data = (const uint8_t *)(pass->data + i),
                             .step = pass->pixel_stride * (ptrdiff_t)sizeof(float),
                             .stride = pass->row_stride * (ptrdiff_t)sizeof(float)};
        g_array_append_val(image->channels, channel);
    }
}

/* Adds a source without channels, and returns its image. `name` stands for a path in messages. */
static HwImageFile *add_image(HwPassBindings *bindings, const HwMemoryFrame *frame, const char *name, GError **error) {
    HwImageFile *image = hw_create_image_file(name);
    g_ptr_array_add(bindings->sources, hw_create_image_source(image));
    return hw_set_image_file_layout(image, frame->width, frame->height, 0, HW_SAMPLE_FLOAT, error) ? image : nullptr;
}

static bool add_passes(HwPassBindings *bindings, const HwMemoryFrame *frame, GError **error) {
    const struct {
        const HwMemoryPass *pixels;
        const char *components;
    } passes[] = {
        [HW_PASS_NORMAL] = {&frame->normal, "XYZ"},
        [HW_PASS_DEPTH] = {&frame->depth, "Z"},
        [HW_PASS_POSITION] = {&frame->position, "XYZ"},
        [HW_PASS_ALBEDO] = {&frame->albedo, "RGB"},
        [HW_PASS_LIGHT] = {&frame->light, "RGB"},
        [HW_PASS_INDIRECT] = {&frame->indirect, "RGB"},
        [HW_PASS_BEAUTY] = {&frame->beauty, "RGB"},
        [HW_PASS_SHADOW] = {&frame->shadow, "Y"},
        [HW_PASS_ID] = {&frame->id, "X"},
        [HW_PASS_REST] = {&frame->rest, "XYZ"},
        [HW_PASS_UV] = {&frame->uv, "UV"},
    };
    if (frame->alpha.data && !frame->beauty.data)
        return hw_fail(error, HW_ERROR_INPUT, "the frame has an alpha but no beauty pass");
    if (frame->indirect.data && !frame->light.data)
        return hw_fail(error, HW_ERROR_INPUT, "the frame has an indirect pass but no light pass");
    HwImageFile *image = add_image(bindings, frame, "the frame", error);
    if (!image)
        return false;
    for (HwPass pass = 0; pass < (int)G_N_ELEMENTS(passes); pass++) {
        add_channels(image, hw_pass_names[pass], passes[pass].components, passes[pass].pixels);
        if (passes[pass].pixels->data)
            bindings->passes[pass] = (HwPassBinding){.layer = g_strdup(hw_pass_names[pass]), .is_native = true};
    }
    add_channels(image, hw_pass_names[HW_PASS_BEAUTY], "A", &frame->alpha);
    return true;
}

static bool add_masks(HwPassBindings *bindings, const HwMemoryFrame *frame, GError **error) {
    if (frame->mask_count > HW_MAX_CHANNELS)
        return hw_fail(error, HW_ERROR_INPUT, "the frame's masks exceed the limit of %d", HW_MAX_CHANNELS);
    bindings->named_mask_source = (int)bindings->sources->len;
    HwImageFile *image = add_image(bindings, frame, "the frame's mask list", error);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; image && i < frame->mask_count; i++) {
        const HwMemoryMask *mask = &frame->masks[i];
        if (!mask->name || !*mask->name || !g_utf8_validate(mask->name, -1, nullptr) || !mask->pixels.data)
            return hw_fail(error, HW_ERROR_INPUT, "mask %d needs pixels, and a name in UTF-8", i);
        if (!g_hash_table_add(names, (void *)mask->name))
            return hw_fail(error, HW_ERROR_INPUT, "two masks are named '%s'", mask->name);
        add_channels(image, mask->name, "Y", &mask->pixels);
    }
    return image != nullptr;
}

static bool override_profile(HwShot *shot, const char *text, GError **error) {
    json_error_t syntax_error;
    json_auto_t *object = json_loads(text, JSON_REJECT_DUPLICATES, &syntax_error);
    if (!object)
        return hw_fail(error, HW_ERROR_USAGE, "profile: expected JSON: %s", syntax_error.text);
    if (!hw_validate_profile(object, error)) {
        g_prefix_error(error, "profile: ");
        return false;
    }
    hw_apply_profile(object, !hw_profile_matches_passes(object, shot->bindings), &shot->profile);
    return true;
}

HwShot *hw_open_memory_shot(const HwMemoryFrame *frame, HwWarnings *warnings, GError **error) {
    if (!(fabs(frame->exposure) <= HW_MAX_EXPOSURE_STOPS)) {
        hw_fail(error, HW_ERROR_USAGE, "the exposure must be from -%d to %d stops", HW_MAX_EXPOSURE_STOPS,
                HW_MAX_EXPOSURE_STOPS);
        return nullptr;
    }
    g_autoptr(HwShot) shot = hw_create_shot(warnings);
    shot->settings.exposure = frame->exposure;
    if (frame->camera) {
        if (!hw_validate_camera(frame->camera, error))
            return nullptr;
        shot->memory_camera = (HwCameraMetadata){.camera = *frame->camera, .has_pose = true, .has_lens = true};
        hw_normalize_camera_axes(&shot->memory_camera.camera);
    }
    shot->bindings = hw_create_pass_bindings();
    shot->bindings->renderer = HW_RENDERER_BLENDER; /* whose conventions are the documented ones */
    if (!add_passes(shot->bindings, frame, error) || !add_masks(shot->bindings, frame, error) ||
        !hw_open_reference_frame(shot->bindings, nullptr, nullptr, error) || !hw_resolve_shot_profile(shot, error) ||
        (frame->profile && !override_profile(shot, frame->profile, error)))
        return nullptr;
    hw_init_shot_info(shot);
    return g_steal_pointer(&shot);
}
