#include "input/video_decoder.h"

#include "formats/av_image.h"
#include "formats/file_comment.h"
#include "input/video_index.h"

/* Threads request frames slightly out of order, so the frames decoded on the way to a later one are cached. */
constexpr int CACHE_SIZE = 16;

typedef struct {
    AVFrame *frame; /* null if the slot is empty */
    int coded_index;
    int remaining_request_count;
} CachedFrame;

struct HwVideoDecoder {
    HwInputFile *file;
    HwVideoIndex *index;
    enum AVCodecID codec_id;
    HwOrientation orientation;
    char *comment;

    GMutex mutex;         /* guards the members below */
    HwAvDecoder *decoder; /* null after an error */
    int next_coded_index; /* the frame that `decoder` returns next */
    CachedFrame cache[CACHE_SIZE];
};

static char *read_comment(const HwAvDecoder *decoder) {
    const AVDictionaryEntry *entry = av_dict_get(decoder->demuxer->metadata, "comment", nullptr, 0);
    return entry ? g_strdup(entry->value) : hw_read_jpeg_or_gif_comment(decoder->file);
}

char *hw_read_video_comment(const char *path) {
    g_autoptr(HwInputFile) file = hw_open_input_file(path, nullptr);
    g_autoptr(HwAvDecoder) decoder = file ? hw_open_av_decoder(file, false, nullptr) : nullptr;
    return decoder ? read_comment(decoder) : nullptr;
}

/* Reopens the demuxer, since not all of them can seek to the first packet. */
static bool rewind_decoder(HwVideoDecoder *video, GError **error) {
    hw_free_av_decoder(video->decoder);
    video->decoder = hw_open_av_decoder(video->file, true, error);
    video->next_coded_index = 0;
    return video->decoder;
}

static bool read_stream_properties(HwVideoDecoder *video, GError **error) {
    video->codec_id = video->decoder->codec->codec_id;
    video->comment = read_comment(video->decoder);
    const int32_t *matrix = hw_get_av_display_matrix(video->decoder);
    return !matrix || hw_decode_display_matrix(matrix, &video->orientation, error);
}

HwVideoDecoder *hw_open_video(const char *path, GError **error) {
    g_autoptr(HwVideoDecoder) video = g_new0(HwVideoDecoder, 1);
    g_mutex_init(&video->mutex);
    video->file = hw_open_input_file(path, error);
    video->index = video->file ? hw_build_video_index(video->file, error) : nullptr;
    if (video->index && rewind_decoder(video, error) && read_stream_properties(video, error))
        return g_steal_pointer(&video);
    g_prefix_error(error, "%s: ", path);
    return nullptr;
}

int hw_get_video_frame_count(const HwVideoDecoder *video) {
    return (int)video->index->timeline->len;
}

void hw_get_video_frame_rate(const HwVideoDecoder *video, int fps[2]) {
    fps[0] = video->index->frame_rate.num;
    fps[1] = video->index->frame_rate.den;
}

/* Seeks to the last keyframe at or before `coded_index`, unless decoding forward gets there soon. */
static bool seek_if_needed(HwVideoDecoder *video, int coded_index, GError **error) {
    if (!video->decoder && !rewind_decoder(video, error))
        return false;
    int keyframe_index = video->index->has_pts ? coded_index : 0;
    while (keyframe_index > 0 && !hw_get_coded_frame(video->index, keyframe_index)->is_keyframe)
        keyframe_index--;
    if (coded_index >= video->next_coded_index && keyframe_index <= video->next_coded_index + CACHE_SIZE)
        return true;
    if (keyframe_index == 0 ||
        hw_seek_av_decoder(video->decoder, hw_get_coded_frame(video->index, keyframe_index)->seek_timestamp) < 0)
        return rewind_decoder(video, error);
    video->next_coded_index = keyframe_index;
    return true;
}

static CachedFrame *get_cache_slot(HwVideoDecoder *video, int coded_index) {
    return &video->cache[coded_index % CACHE_SIZE];
}

/* Decodes until the frame `target_index` is in the cache. Returns 0 or an AVERROR. */
static int decode_into_cache(HwVideoDecoder *video, int target_index) {
    while (video->next_coded_index <= target_index) {
        g_autoptr(AVFrame) frame = av_frame_alloc();
        int status = hw_decode_av_frame(video->decoder, frame);
        if (status < 0)
            return status;
        int coded_index = video->index->has_pts ? hw_find_coded_frame(video->index, frame->pts) : -1;
        if (coded_index < 0)
            coded_index = video->next_coded_index;
        /* Later frames may refer to a lost one. A second field has a packet but no frame, and is never displayed. */
        for (int skipped = video->next_coded_index; skipped < coded_index; skipped++)
            if (hw_get_coded_frame(video->index, skipped)->display_count > 0)
                return AVERROR_INVALIDDATA;
        if (coded_index < video->next_coded_index) /* after a seek, such a frame may lack its references */
            continue;
        video->next_coded_index = coded_index + 1;
        int display_count = hw_get_coded_frame(video->index, coded_index)->display_count;
        if (coded_index > target_index - CACHE_SIZE && display_count > 0) {
            CachedFrame *slot = get_cache_slot(video, coded_index);
            av_frame_free(&slot->frame);
            *slot = (CachedFrame){g_steal_pointer(&frame), coded_index, display_count};
        }
    }
    return 0;
}

static bool fill_cache(HwVideoDecoder *video, int coded_index, GError **error) {
    if (!seek_if_needed(video, coded_index, error))
        return false;
    int status = decode_into_cache(video, coded_index);
    if (status < 0 && status != AVERROR(ENOMEM)) { /* the demuxer may have sought too far */
        if (!rewind_decoder(video, error))
            return false;
        status = decode_into_cache(video, coded_index);
    }
    if (status >= 0)
        return true;
    g_clear_pointer(&video->decoder, hw_free_av_decoder);
    return hw_fail_av_decoding(video->file, status, error);
}

/* Returns a new reference. The cache drops its own once every frame that shows it was requested. */
static AVFrame *fetch_coded_frame(HwVideoDecoder *video, int coded_index, GError **error) {
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&video->mutex);
    CachedFrame *slot = get_cache_slot(video, coded_index);
    if (!(slot->frame && slot->coded_index == coded_index) && !fill_cache(video, coded_index, error))
        return nullptr;
    if (--slot->remaining_request_count == 0)
        return g_steal_pointer(&slot->frame);
    AVFrame *frame = av_frame_clone(slot->frame);
    if (!frame)
        hw_fail_av_decoding(video->file, AVERROR(ENOMEM), error);
    return frame;
}

static HwImageFile *create_frame_image(const HwVideoDecoder *video, int frame_index) {
    HwImageFile *image = hw_create_image_for_file(video->file);
    image->video_frame_index = frame_index;
    image->orientation = video->orientation;
    hw_set_image_comment(image, video->comment);
    return image;
}

HwImageFile *hw_decode_video_frame(HwVideoDecoder *video, int frame_index, GError **error) {
    g_autoptr(AVFrame) frame = fetch_coded_frame(video, g_array_index(video->index->timeline, int, frame_index), error);
    g_autoptr(HwImageFile) image = create_frame_image(video, frame_index);
    if (frame && hw_set_image_from_av_frame(image, frame, video->codec_id, error))
        return g_steal_pointer(&image);
    g_prefix_error(error, "%s: frame %d: ", image->path, frame_index + 1);
    return nullptr;
}

bool hw_digest_video_frame(const HwVideoDecoder *video, int frame_index, uint64_t *digest, GError **error) {
    g_autoptr(HwImageFile) image = create_frame_image(video, frame_index);
    return hw_digest_image_file(image, digest, error);
}

void hw_free_video(HwVideoDecoder *video) {
    if (!video)
        return;
    for (int i = 0; i < CACHE_SIZE; i++)
        av_frame_free(&video->cache[i].frame);
    hw_free_av_decoder(video->decoder);
    hw_free_video_index(video->index);
    hw_unref_input_file(video->file);
    g_mutex_clear(&video->mutex);
    g_free(video->comment);
    g_free(video);
}
