/* hatchwash_join_video: concatenates video chunks, or encodes an image sequence. */
#include "context.h"
#include "core/frame_range.h"
#include "job/output_check.h"
#include "job/sequence_encoder.h"
#include "job_options.h"

static bool is_image_path(const char *path) {
    const HwContainer *container = hw_find_container(path, nullptr);
    return container && container->type != HW_FILE_VIDEO;
}

static bool concatenate_chunks(const HatchwashOutputSpec *output, const HwJoinSpec *join, HwFingerprint *fingerprint,
                               GError **error) {
    if (output->codec || output->quality || output->bits || output->color_count ||
        (output->encoder_options && output->encoder_options[0]) || output->fps ||
        output->transparency != HATCHWASH_OPAQUE)
        return hw_fail(error, HW_ERROR_USAGE,
                       "video chunks are joined without re-encoding; pass --fps, --transparent and the encoder "
                       "options to `render` instead");
    return hw_join_chunks(join, fingerprint, error);
}

static bool encode_images(const HatchwashContext *context, const HatchwashJoinSpec *spec, const HwJoinSpec *join,
                          HwFingerprint *fingerprint, GError **error) {
    g_autoptr(HwFormat) format = hw_create_output_format(&spec->output, error);
    HwSequenceSpec sequence = {.join = *join,
                               .format = format,
                               .frame_step = spec->frames ? hw_parse_frame_step(spec->frames) : 0,
                               .thread_count = context->spec.thread_count};
    if (!format || !hw_parse_frame_rate(spec->output.fps, &sequence.frame_rate, error))
        return false;
    if (spec->output.transparency == HATCHWASH_TRANSPARENT_BACKGROUND)
        hw_warn(context->warnings, "--transparent=background acts as --transparent: join keeps the images' alpha");
    return hw_encode_sequence(&sequence, fingerprint, error);
}

static bool check_output(const HatchwashOutputSpec *output, GPtrArray *input_paths, GError **error) {
    if (!hw_find_container(output->path, error))
        return false;
    if (is_image_path(output->path))
        return hw_fail(error, HW_ERROR_USAGE, "join writes a video, but '%s' has an image extension; use .mp4",
                       output->path);
    g_autoptr(GPtrArray) protected_paths = g_ptr_array_copy(input_paths, nullptr, nullptr);
    if (output->audio)
        g_ptr_array_add(protected_paths, (void *)output->audio);
    return hw_prepare_output(output->path, protected_paths, error);
}

static void join_video(const HatchwashContext *context, const HatchwashJoinSpec *spec, HatchwashJoinResult *result,
                       GError **error) {
    g_autoptr(GPtrArray) input_paths = g_ptr_array_new();
    for (const char *const *path = spec->inputs; *path; path++)
        g_ptr_array_add(input_paths, (void *)*path);
    g_autoptr(GArray) frames = spec->frames ? hw_parse_frames(spec->frames, error) : nullptr;
    if ((spec->frames && !frames) || !check_output(&spec->output, input_paths, error))
        return;

    const HwJoinSpec join = {.input_paths = input_paths,
                             .frames = frames,
                             .output_path = spec->output.path,
                             .audio_path = spec->output.audio,
                             .progress_callback = context->spec.progress_callback,
                             .progress_data = context->spec.user_data,
                             .warnings = context->warnings,
                             .canceled = &context->canceled};
    HwFingerprint fingerprint = {};
    bool encoded = is_image_path(spec->inputs[0]);
    bool joined = encoded ? encode_images(context, spec, &join, &fingerprint, error)
                          : concatenate_chunks(&spec->output, &join, &fingerprint, error);
    if (joined && result)
        *result = (HatchwashJoinResult){fingerprint.first_frame, fingerprint.frame_count,
                                        av_q2d(hw_get_playback_rate(&fingerprint)), encoded};
}

HatchwashStatus hatchwash_join_video(HatchwashContext *context, const HatchwashJoinSpec *spec,
                                     HatchwashJoinResult *result) {
    if (hw_begin_media_call(context) && HW_REQUIRE(context, spec) && HW_REQUIRE(context, spec->inputs) &&
        HW_REQUIRE(context, spec->inputs[0]) && HW_REQUIRE(context, spec->output.path))
        join_video(context, spec, result, &context->error);
    return hw_get_call_status(context);
}
