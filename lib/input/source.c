#include "input/source.h"

#include "core/frame_range.h"
#include "core/limits.h"
#include "formats/av_decoder.h"
#include "formats/file_comment.h"

constexpr int MAX_FRAME_DIGITS = 9;

bool hw_has_image_extension(const char *name) {
    return hw_has_extension(name, (const char *[]){"exr", "png", "tif", "tiff", "jpg", "jpeg", "bmp", "webp", nullptr});
}

bool hw_has_video_extension(const char *name) {
    static const char *const extensions[] = {"3g2",  "3gp", "asf", "avi", "dv",  "flv",  "gif", "ivf",  "m2t",
                                             "m2ts", "m4v", "mkv", "mov", "mp4", "mpg",  "mts", "mpeg", "mxf",
                                             "nut",  "ogv", "qt",  "ts",  "vob", "webm", "wmv", "y4m",  nullptr};
    return hw_has_extension(name, extensions);
}

/* The content decides for other extensions, such as .ogg, which is more often audio. */
static bool is_video_file(const char *path) {
    if (hw_has_image_extension(path))
        return false;
    g_autoptr(HwInputFile) file = hw_open_input_file(path, nullptr);
    return file && hw_get_input_file_size(file) > 0 && (hw_has_video_extension(path) || hw_is_video_container(file));
}

bool hw_is_hatchwash_output(const char *path) {
    if (is_video_file(path)) {
        g_autofree char *comment = hw_read_video_comment(path);
        return hw_is_hatchwash_comment(comment);
    }
    g_autoptr(HwImageFile) image = hw_open_image_file(path, nullptr);
    return image && image->is_hatchwash_output;
}

int hw_compare_frames(const void *a, const void *b) {
    int first = *(const int *)a, second = *(const int *)b;
    return (first > second) - (first < second);
}

static bool matches_with_any_padding(const HwFramePattern *pattern, const char *name) {
    HwFramePattern padded = *pattern;
    for (padded.min_digits = 1; padded.min_digits <= MAX_FRAME_DIGITS; padded.min_digits++)
        if (hw_match_frame_pattern(&padded, name, &(int){}))
            return true;
    return false;
}

static GArray *list_sequence_frames(const char *path, const HwFramePattern *pattern, GError **error) {
    g_autofree char *directory_path = g_path_get_dirname(path);
    g_autoptr(GDir) directory = g_dir_open(directory_path, 0, nullptr);
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(int));
    g_autofree char *name_with_other_padding = nullptr;
    for (const char *name; directory && (name = g_dir_read_name(directory)) && frames->len <= HW_MAX_FRAMES;) {
        int frame;
        if (hw_match_frame_pattern(pattern, name, &frame))
            g_array_append_val(frames, frame);
        else if (frames->len == 0 && !name_with_other_padding && matches_with_any_padding(pattern, name))
            name_with_other_padding = g_strdup(name);
    }
    if (frames->len > HW_MAX_FRAMES) {
        hw_fail(error, HW_ERROR_INPUT, "%s: the sequence exceeds the limit of one million frames; split it", path);
    } else if (frames->len == 0 && name_with_other_padding) {
        hw_fail(error, HW_ERROR_INPUT, "%s: no file matches, but %s has another padding; write one # for each digit",
                path, name_with_other_padding);
    } else if (frames->len == 0) {
        hw_fail(error, HW_ERROR_INPUT, "%s: no file matches this pattern; check the directory and the name", path);
    } else {
        g_array_sort(frames, hw_compare_frames);
        return g_steal_pointer(&frames);
    }
    return nullptr;
}

HwSource *hw_create_sequence_source(HwFramePattern *pattern, GArray *frames) {
    HwSource *source = g_new0(HwSource, 1);
    g_autofree char *placeholder = g_strnfill(pattern->min_digits, '#');
    source->path = g_strconcat(pattern->prefix, placeholder, pattern->suffix, nullptr);
    source->pattern = pattern;
    source->frames = frames;
    return source;
}

static HwSource *create_single_file_source(const char *path, int first_frame, int frame_count) {
    HwSource *source = g_new0(HwSource, 1);
    source->path = g_strdup(path);
    source->frames = g_array_sized_new(false, false, sizeof(int), frame_count);
    for (int frame = first_frame; frame < first_frame + frame_count; frame++)
        g_array_append_val(source->frames, frame);
    return source;
}

static HwSource *open_video_source(const char *path, GError **error) {
    HwVideoDecoder *video = hw_open_video(path, error);
    if (!video)
        return nullptr;
    HwSource *source = create_single_file_source(path, 1, hw_get_video_frame_count(video));
    source->video = video;
    return source;
}

HwSource *hw_create_image_source(HwImageFile *image) {
    int frame = 1;
    hw_free_frame_pattern(hw_infer_frame_pattern(image->path, &frame));
    HwSource *source = create_single_file_source(image->path, frame, 1);
    source->still = image;
    return source;
}

static HwSource *open_sequence_source(const char *path, GError **error) {
    g_autoptr(HwFramePattern) pattern = hw_parse_frame_pattern(path);
    if (!pattern) {
        hw_fail(error, HW_ERROR_INPUT, "%s: there is no such file; check the path, and write a sequence with ####",
                path);
        return nullptr;
    }
    GArray *frames = list_sequence_frames(path, pattern, error);
    return frames ? hw_create_sequence_source(g_steal_pointer(&pattern), frames) : nullptr;
}

HwSource *hw_open_source(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return open_sequence_source(path, error);
    if (is_video_file(path))
        return open_video_source(path, error);
    HwImageFile *image = hw_open_image_file(path, error);
    return image ? hw_create_image_source(image) : nullptr;
}

bool hw_select_source_view(HwSource *source, const char *view, GError **error) {
    if (g_strcmp0(view, source->view) == 0)
        return true;
    if (source->still && source->still->views->len > 0) {
        HwImageFile *image = hw_open_image_view(source->path, view, error);
        if (!image)
            return false;
        hw_unref_image_file(source->still);
        source->still = image;
    }
    g_free(source->view);
    source->view = g_strdup(view);
    return true;
}

static int resolve_held_frame(const HwSource *source, int frame) {
    const GArray *frames = source->frames;
    return source->holds_end_frames
               ? CLAMP(frame, g_array_index(frames, int, 0), g_array_index(frames, int, frames->len - 1))
               : frame;
}

bool hw_check_source_frames(const HwSource *source, const GArray *frames, GError **error) {
    g_autoptr(GArray) missing = g_array_new(false, false, sizeof(int));
    for (unsigned i = 0; !source->still && i < frames->len; i++)
        if (!g_array_binary_search(source->frames, &(int){resolve_held_frame(source, g_array_index(frames, int, i))},
                                   hw_compare_frames, nullptr))
            g_array_append_val(missing, g_array_index(frames, int, i));
    if (missing->len == 0)
        return true;
    g_autofree char *missing_text = hw_format_frames(missing), *available_text = hw_format_frames(source->frames);
    bool is_plural = missing->len > 1;
    return hw_fail(error, HW_ERROR_INPUT, "%s: %s %s %s missing; render %s, or choose from %s with --frames",
                   source->path, is_plural ? "frames" : "frame", missing_text, is_plural ? "are" : "is",
                   is_plural ? "them" : "it", available_text);
}

static bool check_source_frame(const HwSource *source, int frame, GError **error) {
    return hw_check_source_frames(source, &(GArray){.data = (char *)&frame, .len = 1}, error);
}

char *hw_get_source_path(const HwSource *source, int frame) {
    if (!source->pattern)
        return g_strdup(source->path);
    frame = resolve_held_frame(source, frame);
    g_autofree char *path = hw_format_frame_path(source->pattern, frame);
    if (frame >= 0 || g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    /* Blender does not count the minus sign as a digit. */
    HwFramePattern wider_pattern = *source->pattern;
    wider_pattern.min_digits++;
    return hw_format_frame_path(&wider_pattern, frame);
}

HwImageFile *hw_open_source_frame(const HwSource *source, int frame, GError **error) {
    if (source->still)
        return hw_ref_image_file(source->still);
    if (source->video)
        return check_source_frame(source, frame, error)
                   ? hw_decode_video_frame(source->video, resolve_held_frame(source, frame) - 1, error)
                   : nullptr;
    g_autofree char *path = hw_get_source_path(source, frame);
    return hw_open_image_view(path, source->view, error);
}

bool hw_digest_source_frame(const HwSource *source, int frame, uint64_t *digest, GError **error) {
    if (source->still)
        return hw_digest_image_file(source->still, digest, error);
    if (source->video)
        return check_source_frame(source, frame, error) &&
               hw_digest_video_frame(source->video, resolve_held_frame(source, frame) - 1, digest, error);
    g_autofree char *path = hw_get_source_path(source, frame);
    return hw_digest_file(path, digest, error);
}

void hw_free_source(HwSource *source) {
    if (!source)
        return;
    hw_unref_image_file(source->still);
    hw_free_video(source->video);
    hw_free_frame_pattern(source->pattern);
    g_array_unref(source->frames);
    g_free(source->view);
    g_free(source->path);
    g_free(source);
}
