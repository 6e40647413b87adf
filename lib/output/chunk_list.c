#include "output/chunk_list.h"

#include "core/frame_range.h"

typedef enum { DIGESTS_UNKNOWN, DIGESTS_EQUAL, DIGESTS_DIFFERENT } DigestComparison;

static void clear_chunk(void *chunk) {
    avcodec_parameters_free(&((HwChunk *)chunk)->video);
}

int hw_get_chunk_frame(const HwChunk *chunk, int index) {
    return (int)(chunk->fingerprint.first_frame + (int64_t)index * chunk->fingerprint.frame_step);
}

static bool has_valid_frame_range(const HwFingerprint *fingerprint) {
    int64_t last_frame = fingerprint->first_frame + (fingerprint->frame_count - 1LL) * fingerprint->frame_step;
    return fingerprint->frame_count > 0 && ABS(fingerprint->first_frame) <= HW_MAX_FRAME_NUMBER &&
           ABS(last_frame) <= HW_MAX_FRAME_NUMBER;
}

static bool read_chunk_header(HwChunk *chunk, GError **error) {
    g_autoptr(HwAvInput) input = hw_probe_av_input(chunk->path, error);
    if (!input)
        return false;
    if (!hw_read_video_fingerprint(input, &chunk->fingerprint) || !has_valid_frame_range(&chunk->fingerprint) ||
        input->nb_streams < 1)
        return hw_fail(error, HW_ERROR_INPUT,
                       "'%s' has no hatchwash fingerprint; join accepts .mp4, .mov, .mkv and .webm files written by "
                       "`hatchwash render`, or an image sequence",
                       chunk->path);
    if (chunk->fingerprint.frame_step == 0)
        return hw_fail(error, HW_ERROR_INPUT, "the frames of '%s' are unevenly spaced; render each chunk as one range",
                       chunk->path);
    const AVStream *stream = input->streams[0];
    chunk->has_audio = input->nb_streams > 1;
    chunk->video = avcodec_parameters_alloc();
    if (!chunk->video || avcodec_parameters_copy(chunk->video, stream->codecpar) < 0)
        return hw_fail_out_of_memory(error, "reading the chunks");
    /* VP9 stores alpha as side data, which FFmpeg's native decoder ignores when it probes the pixel format. */
    if (av_dict_get(stream->metadata, "alpha_mode", nullptr, 0))
        chunk->video->format = AV_PIX_FMT_YUVA420P;
    return true;
}

/* Returns a noun phrase for the first difference that prevents concatenation, or null. */
static const char *describe_difference(const HwChunk *first, const HwChunk *second) {
    const AVCodecParameters *a = first->video, *b = second->video;
    if (a->width != b->width || a->height != b->height)
        return "the size";
    if (a->codec_id != b->codec_id || a->format != b->format)
        return "the codec or pixel format";
    if (first->fingerprint.frame_step != second->fingerprint.frame_step)
        return "the frame step";
    const char *setting = hw_describe_settings_difference(&first->fingerprint, &second->fingerprint);
    if (setting)
        return setting;
    if (a->color_range != b->color_range || a->color_space != b->color_space || a->color_trc != b->color_trc ||
        a->color_primaries != b->color_primaries)
        return "the color tags";
    if (a->extradata_size != b->extradata_size ||
        (a->extradata_size > 0 && memcmp(a->extradata, b->extradata, a->extradata_size) != 0))
        return "the codec headers (another container or encoder version)";
    return nullptr;
}

static int compare_playback_order(const void *first, const void *second) {
    const HwFingerprint *a = &((const HwChunk *)first)->fingerprint, *b = &((const HwChunk *)second)->fingerprint;
    return FFDIFFSIGN(a->first_frame, b->first_frame) * FFSIGN(a->frame_step);
}

static bool check_contiguous(const HwChunk *previous, const HwChunk *next, GError **error) {
    int step = previous->fingerprint.frame_step, first_frame = next->fingerprint.first_frame;
    int last_frame = hw_get_chunk_frame(previous, previous->fingerprint.frame_count - 1);
    int distance = first_frame - last_frame;
    if (distance == step)
        return true;
    if (distance % step != 0 || distance / step < 1)
        return hw_fail(error, HW_ERROR_INPUT,
                       "'%s' and '%s' overlap: the first ends at frame %d, and the second starts at frame %d; remove "
                       "one, or render it again",
                       previous->path, next->path, last_frame, first_frame);
    g_autofree char *missing = distance / step == 2
                                   ? g_strdup_printf("frame %d is", last_frame + step)
                                   : g_strdup_printf("frames %d-%d are", last_frame + step, first_frame - step);
    return hw_fail(error, HW_ERROR_INPUT, "there is a gap between '%s' and '%s': %s missing; render that chunk",
                   previous->path, next->path, missing);
}

static DigestComparison compare_digests(uint64_t a, uint64_t b) {
    return a == 0 || b == 0 ? DIGESTS_UNKNOWN : a == b ? DIGESTS_EQUAL : DIGESTS_DIFFERENT;
}

/* Both chunks record the two input frames at their common boundary, as far as they were on disk. One match proves that
 * the shot is the same. One mismatch proves nothing, since that frame may have been re-rendered in between. */
static bool check_same_shot(const HwChunk *previous, const HwChunk *next, HwWarnings *warnings, GError **error) {
    const HwFingerprint *a = &previous->fingerprint, *b = &next->fingerprint;
    DigestComparison last_frame = compare_digests(a->end.inner_digest, b->start.outer_digest);
    DigestComparison first_frame = compare_digests(a->end.outer_digest, b->start.inner_digest);
    if (last_frame == DIGESTS_EQUAL || first_frame == DIGESTS_EQUAL)
        return true;
    if (last_frame == DIGESTS_DIFFERENT && first_frame == DIGESTS_DIFFERENT)
        return hw_fail(error, HW_ERROR_INPUT,
                       "'%s' and '%s' are from different shots, or from different versions of one shot: their input "
                       "frames %d and %d differ; render both again from the same input, without --skip-existing",
                       previous->path, next->path, b->first_frame - b->frame_step, b->first_frame);
    if (compare_digests(a->shot_name_digest, b->shot_name_digest) == DIGESTS_DIFFERENT)
        return hw_fail(error, HW_ERROR_INPUT,
                       "'%s' and '%s' are from different shots: the names of their input files differ; render both "
                       "again from the same input, without --skip-existing",
                       previous->path, next->path);
    if (last_frame == DIGESTS_DIFFERENT || first_frame == DIGESTS_DIFFERENT)
        hw_warn(warnings,
                "'%s' and '%s' were rendered with different versions of input frame %d; check that they are "
                "from the same shot",
                previous->path, next->path, b->first_frame - (last_frame == DIGESTS_DIFFERENT ? b->frame_step : 0));
    return true;
}

GArray *hw_read_chunk_list(const GPtrArray *paths, HwWarnings *warnings, GError **error) {
    g_autoptr(GArray) list = g_array_new(false, true, sizeof(HwChunk));
    g_array_set_clear_func(list, clear_chunk);
    g_array_set_size(list, paths->len);
    HwChunk *chunks = &g_array_index(list, HwChunk, 0);
    for (unsigned i = 0; i < list->len; i++) {
        chunks[i].path = paths->pdata[i];
        if (!read_chunk_header(&chunks[i], error))
            return nullptr;
        const char *difference = describe_difference(&chunks[0], &chunks[i]);
        if (difference) {
            hw_fail(error, HW_ERROR_INPUT, "'%s' and '%s' differ in %s; render all chunks with the same options",
                    chunks[0].path, chunks[i].path, difference);
            return nullptr;
        }
    }
    g_array_sort(list, compare_playback_order);
    for (unsigned i = 1; i < list->len; i++)
        if (!check_contiguous(&chunks[i - 1], &chunks[i], error) ||
            !check_same_shot(&chunks[i - 1], &chunks[i], warnings, error))
            return nullptr;
    return g_steal_pointer(&list);
}
