#include "input/video_index.h"

#include "core/limits.h"

#include <math.h>

/* In a stream format such as MPEG-TS, a larger timestamp jump is a splice, not a pause. FFmpeg uses the same value. */
constexpr double MAX_TIMESTAMP_JUMP_SECONDS = 10;
/* How far the container's duration may exceed the end of the last packet before the file counts as truncated. */
constexpr double DURATION_TOLERANCE_FRAMES = 1.5;
constexpr int MAX_FRAME_RATE_TERM = 60000;

/* Totals over the video stream's packets. Times are in the stream's time base. */
typedef struct {
    int64_t packet_count;
    bool all_have_pts, all_have_dts, has_discontinuity;
    int64_t last_dts;
    double pts_end, dts_end; /* the largest timestamp plus duration */
} PacketSummary;

static bool fail_frame_limit(GError **error) {
    return hw_fail(error, HW_ERROR_INPUT, "the video exceeds the limit of one million frames; split it");
}

static void add_packet_to_summary(PacketSummary *summary, const HwAvDecoder *decoder, const AVPacket *packet) {
    summary->packet_count++;
    summary->all_have_pts &= packet->pts != AV_NOPTS_VALUE;
    summary->all_have_dts &= packet->dts != AV_NOPTS_VALUE;
    if (packet->dts != AV_NOPTS_VALUE) {
        double step = ((double)packet->dts - (double)summary->last_dts) * av_q2d(decoder->stream->time_base);
        summary->has_discontinuity |= decoder->demuxer->iformat->flags & AVFMT_TS_DISCONT &&
                                      summary->last_dts != AV_NOPTS_VALUE &&
                                      (step < 0 || step > MAX_TIMESTAMP_JUMP_SECONDS);
        summary->last_dts = packet->dts;
    }
    if (!(packet->flags & AV_PKT_FLAG_DISCARD)) {
        summary->pts_end = MAX(summary->pts_end, (double)packet->pts + (double)packet->duration);
        summary->dts_end = MAX(summary->dts_end, (double)packet->dts + (double)packet->duration);
    }
}

static bool is_truncated(const HwAvDecoder *decoder, const PacketSummary *summary, AVRational frame_rate) {
    const AVFormatContext *demuxer = decoder->demuxer;
    if (summary->packet_count < avformat_index_get_entries_count(decoder->stream))
        return true;
    /* With other streams, the container's duration may be theirs. */
    if (!summary->all_have_pts || summary->has_discontinuity || demuxer->nb_streams > 1 || frame_rate.num <= 0 ||
        demuxer->duration_estimation_method != AVFMT_DURATION_FROM_STREAM)
        return false;
    double missing_seconds =
        (double)demuxer->duration / AV_TIME_BASE - summary->pts_end * av_q2d(decoder->stream->time_base);
    return missing_seconds * av_q2d(frame_rate) > DURATION_TOLERANCE_FRAMES;
}

/* Appends a coded frame for each packet, in decoding order, with its PTS and with its DTS as `seek_timestamp`. */
static bool read_packets(HwVideoIndex *index, HwAvDecoder *decoder, PacketSummary *summary, GError **error) {
    g_autoptr(AVPacket) packet = av_packet_alloc();
    int status = AVERROR(ENOMEM);
    while (packet && (status = hw_read_av_packet(decoder, packet)) >= 0) {
        /* A splice of two transport streams marks an intact packet as corrupt, so there the decoder decides. */
        if (packet->flags & AV_PKT_FLAG_CORRUPT && !(decoder->demuxer->iformat->flags & AVFMT_TS_DISCONT))
            return hw_fail_av_decoding(decoder->file, AVERROR_EOF, error);
        add_packet_to_summary(summary, decoder, packet);
        if (summary->packet_count > HW_MAX_FRAMES)
            return fail_frame_limit(error);
        HwCodedFrame frame = {packet->pts, packet->dts, .is_keyframe = packet->flags & AV_PKT_FLAG_KEY};
        if (packet->size > 0 && !(packet->flags & AV_PKT_FLAG_DISCARD))
            g_array_append_val(index->coded_frames, frame);
    }
    if (status != AVERROR_EOF || index->coded_frames->len == 0 || is_truncated(decoder, summary, index->frame_rate))
        return hw_fail_av_decoding(decoder->file, status, error);
    return true;
}

static int compare_timestamps(const void *a, const void *b) {
    int64_t first = ((const HwCodedFrame *)a)->timestamp, second = ((const HwCodedFrame *)b)->timestamp;
    return (first > second) - (first < second);
}

int hw_find_coded_frame(const HwVideoIndex *index, int64_t timestamp) {
    unsigned coded_index;
    HwCodedFrame key = {.timestamp = timestamp};
    return g_array_binary_search(index->coded_frames, &key, compare_timestamps, &coded_index) ? (int)coded_index : -1;
}

/* Packets with equal timestamps, such as VP8's invisible reference frames, count as one frame. */
static void sort_by_pts(HwVideoIndex *index, bool seeks_by_dts) {
    g_array_sort(index->coded_frames, compare_timestamps);
    int count = 0;
    for (int i = 0; i < (int)index->coded_frames->len; i++) {
        HwCodedFrame frame = *hw_get_coded_frame(index, i);
        if (!seeks_by_dts || frame.seek_timestamp == AV_NOPTS_VALUE)
            frame.seek_timestamp = frame.timestamp;
        if (count == 0 || frame.timestamp != hw_get_coded_frame(index, count - 1)->timestamp)
            *hw_get_coded_frame(index, count++) = frame;
    }
    g_array_set_size(index->coded_frames, count);
}

/* A video that was cut at an open GOP starts with packets that the decoder drops for lack of a reference frame. */
static bool remove_undecodable_start(HwVideoIndex *index, HwInputFile *file, GError **error) {
    g_autoptr(HwAvDecoder) decoder = hw_open_av_decoder(file, true, error);
    if (!decoder)
        return false;
    g_autoptr(AVFrame) frame = av_frame_alloc();
    int status = hw_decode_av_frame(decoder, frame);
    if (status < 0)
        return hw_fail_av_decoding(file, status, error);
    int first_index = hw_find_coded_frame(index, frame->pts);
    g_array_remove_range(index->coded_frames, 0, MAX(first_index, 0));
    return true;
}

/* Interlaced H.264 can have a packet for each field. Without timestamps, only decoding gives the frame count. */
static bool count_frames_by_decoding(HwVideoIndex *index, HwInputFile *file, GError **error) {
    g_autoptr(HwAvDecoder) decoder = hw_open_av_decoder(file, true, error);
    if (!decoder)
        return false;
    g_autoptr(AVFrame) frame = av_frame_alloc();
    unsigned frame_count = 0;
    int status;
    while ((status = hw_decode_av_frame(decoder, frame)) >= 0)
        frame_count++;
    g_array_set_size(index->coded_frames, MIN(frame_count, index->coded_frames->len));
    return (status == AVERROR_EOF && frame_count > 0) || hw_fail_av_decoding(file, status, error);
}

/* Returns the time from the first coded frame to `timestamp`, in frames. */
static double convert_to_frames(const HwVideoIndex *index, double timestamp, double frames_per_tick) {
    return (timestamp - (double)hw_get_coded_frame(index, 0)->timestamp) * frames_per_tick;
}

static double get_frame_position(const HwVideoIndex *index, int coded_index, double frames_per_tick) {
    return convert_to_frames(index, (double)hw_get_coded_frame(index, coded_index)->timestamp, frames_per_tick);
}

static double count_timeline_frames(const HwVideoIndex *index, double end, double frames_per_tick) {
    double last_position = get_frame_position(index, (int)index->coded_frames->len - 1, frames_per_tick);
    return fmax(fmax(round(convert_to_frames(index, end, frames_per_tick)), round(last_position) + 1), 1);
}

static bool is_constant_rate(const HwVideoIndex *index, double end, double frames_per_tick) {
    for (int i = 0; i < (int)index->coded_frames->len; i++)
        if (round(get_frame_position(index, i, frames_per_tick)) != i)
            return false;
    return count_timeline_frames(index, end, frames_per_tick) == index->coded_frames->len;
}

/* av_guess_frame_rate can return a multiple of the real rate, such as the field rate, or the time base of a very short
 * file. The mean rate replaces it if that shows each coded frame exactly once. */
static void refine_frame_rate(HwVideoIndex *index, double end, AVRational time_base) {
    double mean_frames_per_tick = index->coded_frames->len / convert_to_frames(index, end, 1);
    double guessed_frames_per_tick = av_q2d(index->frame_rate) * av_q2d(time_base);
    if (mean_frames_per_tick > 0 && mean_frames_per_tick < guessed_frames_per_tick &&
        !is_constant_rate(index, end, guessed_frames_per_tick) && is_constant_rate(index, end, mean_frames_per_tick))
        index->frame_rate = av_d2q(mean_frames_per_tick / av_q2d(time_base), MAX_FRAME_RATE_TERM);
}

static void append_to_timeline(HwVideoIndex *index, int coded_index) {
    g_array_append_val(index->timeline, coded_index);
    hw_get_coded_frame(index, coded_index)->display_count++;
}

/* Each frame shows the nearest coded frame within half a frame, or else repeats the latest one. */
static bool resample_timeline(HwVideoIndex *index, double end, AVRational time_base, GError **error) {
    refine_frame_rate(index, end, time_base);
    double frames_per_tick = av_q2d(index->frame_rate) * av_q2d(time_base);
    double frame_count = count_timeline_frames(index, end, frames_per_tick);
    if (frame_count > HW_MAX_FRAMES)
        return fail_frame_limit(error);
    for (int frame = 0, coded_index = 0; frame < frame_count; frame++) {
        for (; coded_index + 1 < (int)index->coded_frames->len; coded_index++) {
            double next_position = get_frame_position(index, coded_index + 1, frames_per_tick);
            if (round(next_position) > frame ||
                next_position - frame > frame - get_frame_position(index, coded_index, frames_per_tick))
                break;
        }
        append_to_timeline(index, coded_index);
    }
    return true;
}

static bool build_timeline(HwVideoIndex *index, const HwAvDecoder *decoder, const PacketSummary *summary,
                           GError **error) {
    index->has_pts = summary->all_have_pts && !summary->has_discontinuity;
    bool has_dts = summary->all_have_dts && !summary->has_discontinuity;
    const AVCodecParameters *parameters = decoder->stream->codecpar;
    if (index->has_pts) {
        sort_by_pts(index, decoder->demuxer->iformat->flags & AVFMT_TS_DISCONT);
        if (!hw_get_coded_frame(index, 0)->is_keyframe && !remove_undecodable_start(index, decoder->file, error))
            return false;
    } else if (parameters->codec_id == AV_CODEC_ID_H264 && parameters->field_order > AV_FIELD_PROGRESSIVE) {
        has_dts = false;
        if (!count_frames_by_decoding(index, decoder->file, error))
            return false;
    } else {
        for (int i = 0; i < (int)index->coded_frames->len; i++)
            hw_get_coded_frame(index, i)->timestamp = hw_get_coded_frame(index, i)->seek_timestamp;
    }
    if (index->frame_rate.num > 0 && (index->has_pts || has_dts))
        return resample_timeline(index, index->has_pts ? summary->pts_end : summary->dts_end,
                                 decoder->stream->time_base, error);
    for (int i = 0; i < (int)index->coded_frames->len; i++)
        append_to_timeline(index, i);
    return true;
}

HwVideoIndex *hw_build_video_index(HwInputFile *file, GError **error) {
    g_autoptr(HwAvDecoder) decoder = hw_open_av_decoder(file, true, error);
    if (!decoder)
        return nullptr;
    g_autoptr(HwVideoIndex) index = g_new0(HwVideoIndex, 1);
    index->coded_frames = g_array_new(false, false, sizeof(HwCodedFrame));
    index->timeline = g_array_new(false, false, sizeof(int));
    AVRational frame_rate = av_guess_frame_rate(decoder->demuxer, decoder->stream, nullptr);
    if (frame_rate.num > 0 && frame_rate.den > 0)
        index->frame_rate = frame_rate;
    PacketSummary summary = {.all_have_pts = true,
                             .all_have_dts = true,
                             .last_dts = AV_NOPTS_VALUE,
                             .pts_end = -INFINITY,
                             .dts_end = -INFINITY};
    if (!read_packets(index, decoder, &summary, error) || !build_timeline(index, decoder, &summary, error))
        return nullptr;
    return g_steal_pointer(&index);
}

void hw_free_video_index(HwVideoIndex *index) {
    if (!index)
        return;
    g_array_unref(index->coded_frames);
    g_array_unref(index->timeline);
    g_free(index);
}
