#include "output/concatenate.h"

#include "core/frame_range.h"
#include "core/limits.h"
#include "output/chunk_list.h"
#include "output/muxer.h"

static GArray *list_frames(const GArray *chunks, GError **error) {
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(int));
    for (unsigned i = 0; i < chunks->len; i++) {
        const HwChunk *chunk = &g_array_index(chunks, HwChunk, i);
        for (int index = 0; index < chunk->fingerprint.frame_count; index++)
            g_array_append_vals(frames, &(int){hw_get_chunk_frame(chunk, index)}, 1);
        if (frames->len > HW_MAX_FRAMES) {
            hw_fail(error, HW_ERROR_INPUT, "the chunks exceed the limit of %d frames", HW_MAX_FRAMES);
            return nullptr;
        }
    }
    return g_steal_pointer(&frames);
}

static bool check_expected_frames(const GArray *frames, const GArray *expected, GError **error) {
    if (expected->len == frames->len && memcmp(expected->data, frames->data, frames->len * sizeof(int)) == 0)
        return true;
    g_autofree char *actual_text = hw_format_frames(frames), *expected_text = hw_format_frames(expected);
    return hw_fail(error, HW_ERROR_INPUT,
                   "the chunks contain frames %s, but --frames is %s; add the missing chunk, or remove the extra one",
                   actual_text, expected_text);
}

/* Extends the shot's range in `result` by that in `chunk`. Nodes may have had different frames on disk. */
static void merge_shot_range(HwFingerprint *result, const HwFingerprint *chunk) {
    if (chunk->shot_frame_count <= 0)
        return;
    int64_t first = chunk->shot_first_frame, end = first + chunk->shot_frame_count;
    if (result->shot_frame_count > 0) {
        first = MIN(first, result->shot_first_frame);
        end = MAX(end, (int64_t)result->shot_first_frame + result->shot_frame_count);
    }
    result->shot_first_frame = (int)first;
    result->shot_frame_count = (int)MIN(end - first, INT_MAX);
}

/* Returns the fingerprint that one job over all the chunks' frames would have written, except for its timeline. */
static HwFingerprint merge_fingerprints(const GArray *chunks) {
    HwFingerprint result = g_array_index(chunks, HwChunk, 0).fingerprint;
    for (unsigned i = 1; i < chunks->len; i++) {
        const HwFingerprint *chunk = &g_array_index(chunks, HwChunk, i).fingerprint;
        result.content_digest += chunk->content_digest;
        result.end = chunk->end;
        merge_shot_range(&result, chunk);
    }
    return result;
}

static void warn_about_missing_range(const HwFingerprint *result, int64_t first, int64_t last, HwWarnings *warnings) {
    if (last - first + 1 < ABS(result->frame_step))
        return; /* the step skips all of them */
    g_autofree char *missing = first == last ? g_strdup_printf("frame %d is", (int)first)
                                             : g_strdup_printf("frames %d-%d are", (int)first, (int)last);
    hw_warn(warnings, "%s missing: the shot has frames %d-%d; add the chunk, or confirm the range with --frames",
            missing, result->shot_first_frame, (int)(result->shot_first_frame + (result->shot_frame_count - 1LL)));
}

static void warn_about_missing_ends(const HwFingerprint *result, const GArray *frames, HwWarnings *warnings) {
    if (result->shot_frame_count <= 0)
        return;
    int first_frame = g_array_index(frames, int, 0), last_frame = g_array_index(frames, int, frames->len - 1);
    warn_about_missing_range(result, result->shot_first_frame, MIN(first_frame, last_frame) - 1, warnings);
    warn_about_missing_range(result, MAX(first_frame, last_frame) + 1,
                             result->shot_first_frame + (result->shot_frame_count - 1LL), warnings);
}

static bool compute_result_fingerprint(const GArray *chunks, const HwJoinSpec *spec, HwFingerprint *result,
                                       GError **error) {
    g_autoptr(GArray) frames = list_frames(chunks, error);
    if (!frames || (spec->frames && !check_expected_frames(frames, spec->frames, error)))
        return false;
    *result = merge_fingerprints(chunks);
    if (!spec->frames)
        warn_about_missing_ends(result, frames, spec->warnings);
    return hw_set_fingerprint_timeline(result, frames, result->frame_step, spec->audio_path, error);
}

/* Timestamps are recomputed as frame indices from `first_index`, so that rounding errors do not accumulate.
 * `reorder_delay` is the number of frames by which decoding precedes presentation. */
static bool copy_packets(const HwChunk *chunk, HwMuxer *muxer, int first_index, int reorder_delay, GError **error) {
    g_autoptr(HwAvInput) input = hw_open_av_input(chunk->path, error);
    if (!input)
        return false;
    g_autoptr(AVPacket) packet = av_packet_alloc();
    if (!packet)
        return hw_fail_out_of_memory(error, "joining the chunks");
    AVRational frame_duration = av_inv_q(hw_get_playback_rate(&chunk->fingerprint));
    int64_t first_pts = 0;
    int packet_count = 0;
    for (; hw_read_video_packet(input, packet); packet_count++) {
        if (packet_count == 0)
            first_pts = packet->pts;
        packet->pts = first_index + av_rescale_q(packet->pts - first_pts, input->streams[0]->time_base, frame_duration);
        packet->dts = first_index + packet_count - reorder_delay;
        packet->pos = -1;
        if (!hw_write_video_packet(muxer, packet, error))
            return false;
    }
    return packet_count == chunk->fingerprint.frame_count ||
           hw_fail(error, HW_ERROR_INPUT, "'%s' is truncated or corrupt: it has %d of %d frames; render it again",
                   chunk->path, packet_count, chunk->fingerprint.frame_count);
}

bool hw_join_chunks(const HwJoinSpec *spec, HwFingerprint *result, GError **error) {
    g_autoptr(GArray) list = hw_read_chunk_list(spec->input_paths, spec->warnings, error);
    if (!list || !compute_result_fingerprint(list, spec, result, error))
        return false;
    const HwChunk *chunks = &g_array_index(list, HwChunk, 0);
    int reorder_delay = 0;
    for (unsigned i = 0; i < list->len; i++) {
        reorder_delay = MAX(reorder_delay, chunks[i].video->video_delay);
        if (chunks[i].has_audio && !spec->audio_path)
            hw_warn(spec->warnings, "the audio of the chunks is dropped; add the complete track with --audio");
    }
    HwMuxerSpec output = {spec->output_path, hw_find_container(spec->output_path, error), result, spec->audio_path};
    g_autoptr(HwMuxer) muxer = output.container ? hw_open_muxer(&output, chunks[0].video, error) : nullptr;
    if (!muxer)
        return false;
    int copied_count = 0;
    for (unsigned i = 0; i < list->len; i++) {
        hw_report_progress(spec->progress_callback, copied_count, result->frame_count, spec->progress_data);
        if (!hw_check_canceled(spec->canceled, error) ||
            !copy_packets(&chunks[i], muxer, copied_count, reorder_delay, error))
            return false;
        copied_count += chunks[i].fingerprint.frame_count;
    }
    if (!hw_commit_muxer(muxer, result, error))
        return false;
    hw_report_progress(spec->progress_callback, copied_count, result->frame_count, spec->progress_data);
    return true;
}
