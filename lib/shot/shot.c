#include "shot/shot_private.h"

#include "camera/metadata.h"
#include "core/digest.h"
#include "gbuffer/crop.h"
#include "gbuffer/decode_frame.h"
#include "mask/cryptomatte_metadata.h"
#include "mask/rasterize.h"
#include "shot/diagnostics.h"
#include "shot/frame_rate.h"
#include "shot/resolve_profile.h"

#include <string.h>

HwShot *hw_create_shot(HwWarnings *warnings) {
    HwShot *shot = g_new0(HwShot, 1);
    hw_init_shot_settings(&shot->settings);
    shot->warnings = warnings;
    shot->mask_sources = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_mask_source);
    shot->thread_count = 1;
    shot->sampled_frames = g_array_new(false, false, sizeof(int));
    return shot;
}

static HwPassSize get_pass_size(const HwPassBindings *bindings) {
    return (HwPassSize){bindings->width, bindings->height, bindings->pixel_aspect_ratio};
}

static HwPlaneSet get_available_planes(const HwPassBindings *bindings) {
    HwPlaneSet planes = 1U << HW_PLANE_INVERSE_DEPTH | 1U << HW_PLANE_NORMAL | 1U << HW_PLANE_ALBEDO |
                        1U << HW_PLANE_LIGHT | 1U << HW_PLANE_BEAUTY |
                        ((1U << HW_PLANE_COUNT) - (1U << HW_FIRST_BYTE_PLANE));
    if (hw_has_pass(bindings, HW_PASS_CRYPTOMATTE) || hw_has_pass(bindings, HW_PASS_ID))
        planes |= 1U << HW_PLANE_OBJECT;
    if (hw_has_pass(bindings, HW_PASS_REST))
        planes |= 1U << HW_PLANE_REST_X | 1U << HW_PLANE_REST_Y | 1U << HW_PLANE_REST_Z;
    if (hw_has_pass(bindings, HW_PASS_UV))
        planes |= 1U << HW_PLANE_U | 1U << HW_PLANE_V;
    return planes;
}

/* A sequence and each of its files have the same digest. */
static uint64_t digest_source_name(const HwSource *source) {
    g_autofree char *path = hw_get_source_path(source, g_array_index(source->frames, int, 0));
    g_autoptr(HwFramePattern) inferred = source->still ? hw_infer_frame_pattern(path, &(int){0}) : nullptr;
    const HwFramePattern *pattern = source->pattern ? source->pattern : inferred;
    g_autofree char *unnumbered = pattern ? g_strconcat(pattern->prefix, pattern->suffix, nullptr) : g_strdup(path);
    g_autofree char *name = g_path_get_basename(unnumbered);
    const char *extension = strrchr(name, '.');
    return hw_digest_bytes(0, name, extension ? (size_t)(extension - name) : strlen(name));
}

void hw_init_shot_info(HwShot *shot) {
    const HwPassBindings *bindings = shot->bindings;
    const HwShotFile *shot_file = shot->settings.shot_file;
    shot->info =
        (HwShotInfo){.width = hw_get_display_width(get_pass_size(bindings)),
                     .height = bindings->height,
                     .frames = bindings->frames,
                     .first_frame = bindings->first_frame,
                     .last_frame = bindings->last_frame,
                     .still = bindings->is_still,
                     .equirectangular = shot->profile.detection.conventions.projection == HW_PROJECTION_EQUIRECTANGULAR,
                     .is_photo = !hw_has_pass(bindings, HW_PASS_NORMAL) && !hw_has_pass(bindings, HW_PASS_DEPTH) &&
                                 !hw_has_pass(bindings, HW_PASS_POSITION),
                     .planes = get_available_planes(bindings),
                     .color = &bindings->color,
                     .name_digest = digest_source_name(hw_get_bound_source(bindings, 0))};
    if (shot_file && shot_file->fps[0])
        memcpy(shot->info.fps, shot_file->fps, sizeof shot->info.fps);
    else
        hw_detect_frame_rate(bindings, shot->info.fps);
}

HwShot *hw_open_shot(const HwShotSpec *spec, GError **error) {
    g_autoptr(HwShot) shot = hw_create_shot(spec->warnings);
    shot->thread_count = MAX(spec->thread_count, 1);
    HwPassQuery query = {.input = spec->input, .frames = spec->frames, .warnings = spec->warnings};
    const char *shot_file_path = nullptr;
    if (!hw_parse_shot_options(spec->option_list, &shot->settings, &query, &shot_file_path, error))
        return nullptr;
    shot->bindings = hw_discover_passes(&query, error);
    if (!shot->bindings ||
        (shot_file_path &&
         !hw_apply_shot_file(&shot->settings, shot_file_path, shot->bindings, spec->warnings, error)) ||
        !hw_resolve_shot_profile(shot, error))
        return nullptr;
    hw_init_shot_info(shot);
    hw_warn_unused_settings(shot);
    return g_steal_pointer(&shot);
}

const HwShotInfo *hw_get_shot_info(const HwShot *shot) {
    return &shot->info;
}

void hw_get_gbuffer_size(const HwShot *shot, int output_width, int output_height, int *width, int *height) {
    hw_compute_gbuffer_size(get_pass_size(shot->bindings), output_width, output_height, width, height);
}

GPtrArray *hw_create_frame_masks(const HwShot *shot, const HwFrame *frame, HwWarnings *warnings, GError **error) {
    g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_frame_mask);
    for (unsigned i = 0; i < shot->mask_sources->len; i++) {
        HwFrameMask *mask =
            hw_create_frame_mask(shot->mask_sources->pdata[i], frame, shot->bindings->view_layer, warnings, error);
        if (!mask)
            return nullptr;
        g_ptr_array_add(masks, mask);
    }
    return g_steal_pointer(&masks);
}

bool hw_select_shot_inputs(HwShot *shot, const HwRequiredInputs *required_inputs, GError **error) {
    g_return_val_if_fail((required_inputs->planes & ~shot->info.planes) == 0, false);
    HwPassBindings *bindings = shot->bindings;
    shot->selected_planes = required_inputs->planes;
    g_ptr_array_set_size(shot->mask_sources, 0);
    hw_remove_mask_images(bindings);
    for (char **selector = required_inputs->mattes; selector && *selector; selector++) {
        HwMaskSource *mask_source = hw_create_mask_source(*selector, bindings, error);
        if (!mask_source)
            return false;
        g_ptr_array_add(shot->mask_sources, mask_source);
    }
    shot->info.has_keyed_exposure = shot->settings.exposure_curve.keyframes != nullptr;
    shot->info.has_animated_masks = false;
    for (int i = bindings->pass_source_count; i < (int)bindings->sources->len; i++)
        shot->info.has_animated_masks |= !hw_get_bound_source(bindings, i)->still;
    g_autoptr(GPtrArray) masks = hw_create_frame_masks(shot, bindings->reference_frame, shot->warnings, error);
    return masks != nullptr;
}

bool hw_check_mask_frames(const HwShot *shot, const GArray *frames, GError **error) {
    for (int i = shot->bindings->pass_source_count; i < (int)shot->bindings->sources->len; i++)
        if (!hw_check_source_frames(hw_get_bound_source(shot->bindings, i), frames, error))
            return false;
    return true;
}

bool hw_get_shot_camera(const HwShot *shot, int number, HwCameraMetadata *metadata, GError **error) {
    return hw_get_user_camera(&shot->settings, shot->info.still ? shot->info.first_frame : number, metadata, error);
}

void hw_init_detection_input(const HwShot *shot, const HwFrame *frame, HwDetectionInput *input) {
    const HwPassBindings *bindings = shot->bindings;
    *input = (HwDetectionInput){
        .bindings = bindings, .overrides = &shot->settings.overrides, .header_camera = shot->memory_camera};
    for (HwPass pass = 0; pass < HW_PASS_COUNT; pass++)
        input->passes[pass] = hw_bind_pass_channels(bindings, frame, pass);
    HwCameraMetadata *header_camera = &input->header_camera;
    for (int i = 0; i < bindings->pass_source_count && !header_camera->has_pose && !header_camera->has_lens; i++)
        *header_camera = hw_read_header_camera(hw_get_frame_image(frame, i));
}

static bool decode_frame(const HwShot *shot, const HwFrame *frame, const GPtrArray *masks, int thread_count,
                         HwGBuffer *gbuffer, GError **error) {
    HwDetectionInput input;
    hw_init_detection_input(shot, frame, &input);
    HwDecodeRequest request = {.input = &input,
                               .profile = &shot->profile,
                               .mattes = masks,
                               .planes = shot->selected_planes,
                               .exposure = shot->settings.exposure +
                                           hw_sample_exposure_curve(&shot->settings.exposure_curve, frame->number),
                               .thread_count = thread_count};
    HwFrameCamera camera;
    if (!hw_get_shot_camera(shot, frame->number, &input.user_camera, error) ||
        !hw_decode_frame(&request, gbuffer, &camera, error))
        return false;
    hw_warn_detection_problems(shot, &input, frame->number, &camera);
    return true;
}

bool hw_read_and_digest_shot_frame(HwShot *shot, int frame, int thread_count, HwGBuffer *gbuffer, uint64_t *digests,
                                   GError **error) {
    g_autoptr(HwFrame) images = hw_open_frame(shot->bindings, frame, error);
    g_autoptr(GPtrArray) masks = images ? hw_create_frame_masks(shot, images, nullptr, error) : nullptr;
    return masks && decode_frame(shot, images, masks, thread_count, gbuffer, error) &&
           (!digests || hw_digest_open_frame(shot, images, masks, digests, error));
}

bool hw_read_shot_frame(HwShot *shot, int frame, int thread_count, HwGBuffer *gbuffer, GError **error) {
    return hw_read_and_digest_shot_frame(shot, frame, thread_count, gbuffer, nullptr, error);
}

char **hw_list_shot_files(const HwShot *shot) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    const HwPassBindings *bindings = shot->bindings;
    for (int i = 0; i < (int)bindings->sources->len; i++) {
        const HwSource *source = hw_get_bound_source(bindings, i);
        /* A still may use any frame of a mask. */
        const GArray *frames = bindings->is_still ? source->frames : bindings->frames;
        for (unsigned k = 0; k < (source->pattern ? frames->len : 1); k++) {
            g_autofree char *path = hw_get_source_path(source, g_array_index(frames, int, k));
            g_strv_builder_add(paths, path);
        }
    }
    hw_list_cryptomatte_sidecars(bindings->reference_frame, paths);
    if (shot->settings.shot_file)
        g_strv_builder_add(paths, shot->settings.shot_file->path);
    return g_strv_builder_end(paths);
}

void hw_free_shot(HwShot *shot) {
    if (!shot)
        return;
    g_ptr_array_unref(shot->mask_sources);
    hw_free_pass_bindings(shot->bindings);
    hw_clear_shot_settings(&shot->settings);
    g_array_unref(shot->sampled_frames);
    g_free(shot);
}
