#include "job/sequence_encoder.h"

#include "core/cpu_throttle.h"
#include "core/frame_pattern.h"
#include "core/frame_range.h"
#include "core/thread_pool.h"
#include "input/image_loader.h"
#include "input/image_reader.h"
#include "input/source.h"
#include "job/frame_rate.h"
#include "job/output_check.h"
#include "output/alpha.h"
#include "output/video_encoder.h"

constexpr int MAX_READ_AHEAD = 8;

typedef struct {
    const HwSequenceSpec *spec;
    const GPtrArray *paths;
    const HwImageFile *first_file;
    bool converts_alpha; /* from linear light to sRGB */
} Sequence;

typedef struct {
    const Sequence *sequence;
    const char *path;
    HwTask *task;
    HwImage *image;
} ReadSlot;

/* For a list of files, as the shell expands `*.png`. */
static HwSource *create_source_from_paths(const GPtrArray *paths, GError **error) {
    int frame;
    g_autoptr(HwFramePattern) pattern = hw_infer_frame_pattern(paths->pdata[0], &frame);
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(int));
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(HwFramePattern) other = hw_infer_frame_pattern(paths->pdata[i], &frame);
        if (!pattern || !other || !g_str_equal(other->prefix, pattern->prefix) ||
            !g_str_equal(other->suffix, pattern->suffix)) {
            hw_fail(error, HW_ERROR_USAGE,
                    "'%s' and '%s' are not frames of one sequence; use a pattern such as 'shot.####.png'",
                    (char *)paths->pdata[0], (char *)paths->pdata[MAX(i, 1)]);
            return nullptr;
        }
        pattern->min_digits = MIN(pattern->min_digits, other->min_digits);
        g_array_append_val(frames, frame);
    }
    g_array_sort(frames, hw_compare_frames);
    return hw_create_sequence_source(g_steal_pointer(&pattern), g_steal_pointer(&frames));
}

/* Returns `requested`, or if that is null, every frame from the source's first to its last. */
static GArray *resolve_frames(const HwSource *source, const GArray *requested, GError **error) {
    g_autofree char *full_range = g_strdup_printf("%d-%d", g_array_index(source->frames, int, 0),
                                                  g_array_index(source->frames, int, source->frames->len - 1));
    g_autoptr(GArray) frames = requested ? g_array_copy((GArray *)requested) : hw_parse_frames(full_range, error);
    return frames && hw_check_source_frames(source, frames, error) ? g_steal_pointer(&frames) : nullptr;
}

static bool check_same_job(const char *first_path, const HwFingerprint *first, const char *path,
                           const HwFingerprint *fingerprint, GError **error) {
    const char *difference = hw_describe_settings_difference(first, fingerprint);
    if (difference)
        return hw_fail(error, HW_ERROR_INPUT, "'%s' and '%s' differ in %s; render the sequence with --skip-existing",
                       first_path, path, difference);
    return first->shot_name_digest == fingerprint->shot_name_digest ||
           hw_fail(error, HW_ERROR_INPUT,
                   "'%s' and '%s' are from different shots: the names of their input files differ; render the whole "
                   "sequence from one input",
                   first_path, path);
}

/* Checks the images' fingerprints, and merges them into `result`. Images from other programs are not checked. */
static bool merge_fingerprints(const GPtrArray *paths, const GArray *frames, HwFingerprint *result, GError **error) {
    const char *first_path = nullptr;
    *result = (HwFingerprint){};
    for (unsigned i = 0; i < paths->len; i++) {
        HwFingerprint fingerprint;
        if (!hw_read_file_fingerprint(paths->pdata[i], &fingerprint))
            continue;
        if (!first_path) {
            first_path = paths->pdata[i];
            *result = fingerprint;
            result->content_digest = 0;
        }
        if (!check_same_job(first_path, result, paths->pdata[i], &fingerprint, error))
            return false;
        hw_add_frame_content(result, g_array_index(frames, int, i), fingerprint.content_digest);
    }
    return true;
}

static bool compute_result_fingerprint(const HwSequenceSpec *spec, const GPtrArray *paths, const GArray *frames,
                                       HwFingerprint *result, GError **error) {
    if (!merge_fingerprints(paths, frames, result, error))
        return false;
    /* A direct render would give other pixels than these, so the video must not count as up to date for one. */
    const HwContainer *container = hw_find_container(paths->pdata[0], nullptr);
    bool is_retimed = spec->frame_rate.num && av_cmp_q(spec->frame_rate, result->frame_rate) != 0;
    if (is_retimed || (container && container->type == HW_FILE_JPEG))
        result->content_digest = 0;
    if (spec->frame_rate.num) {
        result->frame_rate = spec->frame_rate;
    } else if (!result->frame_rate.num || result->is_default_frame_rate) {
        result->frame_rate = (AVRational){HW_DEFAULT_FRAME_RATE, 1};
        hw_warn_about_default_frame_rate(spec->join.warnings);
    }
    result->is_default_frame_rate = false;
    result->encoding_digest = hw_digest_format(spec->format);
    return hw_set_fingerprint_timeline(result, frames, spec->frame_step, spec->join.audio_path, error);
}

/* Fills the padding of an image of odd size, which a codec with chroma subsampling reads. */
static void replicate_edges(HwImage *image) {
    size_t pixel_size = 4 * (image->format == HW_IMAGE_RGBA16 ? sizeof(uint16_t) : sizeof(uint8_t));
    size_t stride = image->stride[0];
    uint8_t *row = image->data[0];
    for (int y = 0; y < image->height; y++, row += stride)
        if (image->width % 2)
            memcpy(row + image->width * pixel_size, row + (image->width - 1) * pixel_size, pixel_size);
    if (image->height % 2)
        memcpy(row, row - stride, stride);
}

static bool read_slot(void *data, GError **error) {
    ReadSlot *slot = data;
    const Sequence *sequence = slot->sequence;
    const HwFormat *video_format = sequence->spec->format;
    const HwImageFile *first = sequence->first_file;
    HwImageFormat format = video_format->bit_depth > 8 ? HW_IMAGE_RGBA16 : HW_IMAGE_RGBA8;
    g_autoptr(HwImage) image = hw_read_image(slot->path, sequence->converts_alpha ? HW_IMAGE_RGBA16 : format, error);
    if (!image)
        return false;
    if (image->width != first->width || image->height != first->height)
        return hw_fail(error, HW_ERROR_INPUT, "'%s' is %dx%d, but '%s' is %dx%d; render all frames at one size",
                       slot->path, image->width, image->height, first->path, first->width, first->height);
    slot->image = sequence->converts_alpha ? hw_convert_alpha_to_srgb(image, format) : g_steal_pointer(&image);
    if (!video_format->has_alpha && hw_composite_over_white(slot->image))
        hw_warn(sequence->spec->join.warnings,
                "the transparent images are composited over white; use --transparent to keep their alpha");
    replicate_edges(slot->image);
    return true;
}

static bool encode_slots(const Sequence *sequence, ReadSlot *slots, unsigned slot_count, HwVideoEncoder *encoder,
                         GError **error) {
    const HwJoinSpec *join = &sequence->spec->join;
    unsigned frame_count = sequence->paths->len, started_count = 0;
    HwCpuThrottle throttle = hw_start_cpu_throttle(sequence->spec->thread_count);
    for (unsigned i = 0; i < frame_count; i++) {
        hw_report_progress(join->progress_callback, i, frame_count, join->progress_data);
        hw_apply_cpu_throttle(&throttle);
        for (; started_count < MIN(i + slot_count, frame_count); started_count++) {
            ReadSlot *slot = &slots[started_count % slot_count];
            *slot = (ReadSlot){sequence, sequence->paths->pdata[started_count]};
            slot->task = hw_start_task(read_slot, slot, error);
            if (!slot->task)
                return false;
        }
        ReadSlot *slot = &slots[i % slot_count];
        if (!hw_check_canceled(join->canceled, error) || !hw_finish_task(&slot->task, error))
            return false;
        g_autoptr(HwImage) image = g_steal_pointer(&slot->image);
        if (!hw_encode_video_frame(encoder, image, 1, error))
            return false;
    }
    return true;
}

static bool encode_frames(const Sequence *sequence, HwVideoEncoder *encoder, GError **error) {
    ReadSlot slots[MAX_READ_AHEAD] = {};
    unsigned slot_count = CLAMP(sequence->spec->thread_count + 1, 2, MAX_READ_AHEAD);
    bool succeeded = encode_slots(sequence, slots, slot_count, encoder, error);
    for (unsigned i = 0; i < slot_count; i++) {
        (void)hw_finish_task(&slots[i].task, nullptr);
        g_clear_pointer(&slots[i].image, hw_free_image);
    }
    return succeeded;
}

static bool write_video(const HwSequenceSpec *spec, const GPtrArray *paths, const HwFingerprint *fingerprint,
                        GError **error) {
    const HwJoinSpec *join = &spec->join;
    g_autoptr(HwImageFile) first = hw_open_image_file(paths->pdata[0], error);
    if (!first)
        return false;
    /* With --transparent, the alpha of another program's EXR is kept as it is, since it may be used as a matte. */
    bool has_linear_alpha = first->is_exr && first->channels->len != 3;
    Sequence sequence = {spec, paths, first,
                         has_linear_alpha && (!spec->format->has_alpha || fingerprint->preset_digest != 0)};
    g_autoptr(HwVideoEncoder) encoder = hw_create_video_encoder(
        &(HwVideoEncoderSpec){spec->format, first->width, first->height, hw_get_playback_rate(fingerprint),
                              spec->thread_count, join->warnings},
        error);
    HwMuxerSpec output = {join->output_path, spec->format->container, fingerprint, join->audio_path};
    if (!encoder || !hw_start_video_encoder(encoder, &output, error) || !encode_frames(&sequence, encoder, error) ||
        !hw_commit_video_encoder(encoder, fingerprint, error))
        return false;
    hw_report_progress(join->progress_callback, paths->len, paths->len, join->progress_data);
    return true;
}

bool hw_encode_sequence(const HwSequenceSpec *spec, HwFingerprint *result, GError **error) {
    const GPtrArray *input_paths = spec->join.input_paths;
    g_autoptr(HwSource) source = input_paths->len > 1 ? create_source_from_paths(input_paths, error)
                                                      : hw_open_source(input_paths->pdata[0], error);
    g_autoptr(GArray) frames = source ? resolve_frames(source, spec->join.frames, error) : nullptr;
    if (!frames)
        return false;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < frames->len; i++)
        g_ptr_array_add(paths, hw_get_source_path(source, g_array_index(frames, int, i)));
    return compute_result_fingerprint(spec, paths, frames, result, error) &&
           hw_check_video_replacement(spec->join.output_path, result, error) && write_video(spec, paths, result, error);
}
