/* The text format is "hatchwash KEY=VALUE KEY=VALUE ...;". A missing key is 0, and an unknown key is ignored. */
#include "output/fingerprint.h"

#include "core/digest.h"
#include "core/limits.h"
#include "formats/exr_reader.h"
#include "formats/input_file.h"
#include "input/image_reader.h"
#include "output/format.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define PREFIX "hatchwash "
#define SIGNATURE PREFIX "look="

/* The comment is within this many bytes of the start of an image file, or of the end of a GIF. */
constexpr int SEARCH_SIZE = 1024;

typedef enum { FIELD_DIGEST, FIELD_INTEGER, FIELD_RATIONAL } FieldType;
typedef enum { WRITE_ALWAYS, WRITE_IF_NONZERO, WRITE_FOR_VIDEO } WriteCondition;

typedef struct {
    const char *key;
    size_t offset;
    FieldType type;
    WriteCondition condition;
} Field;

static const Field fields[] = {
    {"look", offsetof(HwFingerprint, preset_digest), FIELD_DIGEST, WRITE_ALWAYS},
    {"passes", offsetof(HwFingerprint, bindings_digest), FIELD_DIGEST, WRITE_ALWAYS},
    {"profile", offsetof(HwFingerprint, profile_digest), FIELD_DIGEST, WRITE_ALWAYS},
    {"encoding", offsetof(HwFingerprint, encoding_digest), FIELD_DIGEST, WRITE_ALWAYS},
    {"rate", offsetof(HwFingerprint, frame_rate), FIELD_RATIONAL, WRITE_ALWAYS},
    {"default_rate", offsetof(HwFingerprint, is_default_frame_rate), FIELD_INTEGER, WRITE_IF_NONZERO},
    {"content", offsetof(HwFingerprint, content_digest), FIELD_DIGEST, WRITE_ALWAYS},
    {"shot", offsetof(HwFingerprint, shot_name_digest), FIELD_DIGEST, WRITE_ALWAYS},
    {"first", offsetof(HwFingerprint, first_frame), FIELD_INTEGER, WRITE_FOR_VIDEO},
    {"count", offsetof(HwFingerprint, frame_count), FIELD_INTEGER, WRITE_FOR_VIDEO},
    {"step", offsetof(HwFingerprint, frame_step), FIELD_INTEGER, WRITE_FOR_VIDEO},
    {"cut", offsetof(HwFingerprint, timeline_digest), FIELD_DIGEST, WRITE_FOR_VIDEO},
    {"shot_first", offsetof(HwFingerprint, shot_first_frame), FIELD_INTEGER, WRITE_FOR_VIDEO},
    {"shot_count", offsetof(HwFingerprint, shot_frame_count), FIELD_INTEGER, WRITE_FOR_VIDEO},
    {"start_outer", offsetof(HwFingerprint, start.outer_digest), FIELD_DIGEST, WRITE_FOR_VIDEO},
    {"start_inner", offsetof(HwFingerprint, start.inner_digest), FIELD_DIGEST, WRITE_FOR_VIDEO},
    {"end_inner", offsetof(HwFingerprint, end.inner_digest), FIELD_DIGEST, WRITE_FOR_VIDEO},
    {"end_outer", offsetof(HwFingerprint, end.outer_digest), FIELD_DIGEST, WRITE_FOR_VIDEO},
};

bool hw_set_fingerprint_timeline(HwFingerprint *fingerprint, const GArray *frames, int default_step,
                                 const char *audio_path, GError **error) {
    const int *numbers = (const int *)frames->data;
    fingerprint->first_frame = numbers[0];
    fingerprint->frame_count = (int)frames->len;
    fingerprint->frame_step = frames->len > 1 ? numbers[1] - numbers[0] : MAX(default_step, 1);
    for (unsigned i = 1; i < frames->len; i++)
        if (numbers[i] - numbers[i - 1] != fingerprint->frame_step)
            fingerprint->frame_step = 0;
    uint64_t audio_digest = 0;
    if (audio_path && !hw_digest_file(audio_path, &audio_digest, error))
        return false;
    fingerprint->timeline_digest = hw_digest_bytes(audio_digest, numbers, frames->len * sizeof(int));
    return true;
}

void hw_add_frame_content(HwFingerprint *video, int frame, uint64_t frame_content_digest) {
    const uint64_t values[] = {frame, frame_content_digest};
    video->content_digest += hw_digest_bytes(0, values, sizeof values);
}

AVRational hw_get_playback_rate(const HwFingerprint *fingerprint) {
    return av_div_q(fingerprint->frame_rate, (AVRational){MAX(1, ABS(fingerprint->frame_step)), 1});
}

char *hw_format_fingerprint(const HwFingerprint *fingerprint) {
    GString *text = g_string_new(PREFIX);
    for (const Field *field = fields; field < fields + G_N_ELEMENTS(fields); field++) {
        const void *value = (const char *)fingerprint + field->offset;
        if ((field->condition == WRITE_FOR_VIDEO && fingerprint->frame_count == 0) ||
            (field->condition == WRITE_IF_NONZERO && *(const int *)value == 0))
            continue;
        g_string_append_printf(text, "%s%s=", field == fields ? "" : " ", field->key);
        if (field->type == FIELD_DIGEST)
            g_string_append_printf(text, "%016" PRIx64, *(const uint64_t *)value);
        else if (field->type == FIELD_INTEGER)
            g_string_append_printf(text, "%d", *(const int *)value);
        else
            g_string_append_printf(text, "%d/%d", ((const AVRational *)value)->num, ((const AVRational *)value)->den);
    }
    return g_string_free(g_string_append_c(text, ';'), false);
}

static bool parse_integer(const char *text, int *value) {
    int64_t number = 0;
    bool valid = g_ascii_string_to_signed(text, 10, -INT_MAX, INT_MAX, &number, nullptr);
    *value = (int)number;
    return valid;
}

static bool parse_value(const char *text, FieldType type, void *value) {
    if (type == FIELD_DIGEST)
        return g_ascii_string_to_unsigned(text, 16, 0, UINT64_MAX, value, nullptr);
    if (type == FIELD_INTEGER)
        return parse_integer(text, value);
    AVRational *rational = value;
    g_auto(GStrv) terms = g_strsplit(text, "/", 2);
    return g_strv_length(terms) == 2 && parse_integer(terms[0], &rational->num) &&
           parse_integer(terms[1], &rational->den);
}

static bool parse_assignment(char *assignment, HwFingerprint *fingerprint) {
    char *equals = strchr(assignment, '=');
    if (!equals)
        return false;
    *equals = '\0';
    for (const Field *field = fields; field < fields + G_N_ELEMENTS(fields); field++)
        if (g_str_equal(assignment, field->key))
            return parse_value(equals + 1, field->type, (char *)fingerprint + field->offset);
    return true;
}

static bool parse_fingerprint(const char *text, HwFingerprint *fingerprint) {
    *fingerprint = (HwFingerprint){};
    const char *end = strchr(text, ';');
    if (!end || !g_str_has_prefix(text, SIGNATURE))
        return false;
    const char *start = text + strlen(PREFIX);
    g_autofree char *body = g_strndup(start, end - start);
    g_auto(GStrv) assignments = g_strsplit(body, " ", -1);
    for (char **assignment = assignments; *assignment; assignment++)
        if (!parse_assignment(*assignment, fingerprint))
            return false;
    return fingerprint->frame_rate.num > 0 && fingerprint->frame_rate.den > 0 && fingerprint->frame_count >= 0 &&
           fingerprint->frame_count <= HW_MAX_FRAMES;
}

bool hw_read_video_fingerprint(const HwAvInput *video, HwFingerprint *fingerprint) {
    const AVDictionaryEntry *comment = av_dict_get(video->metadata, "comment", nullptr, 0);
    return comment && parse_fingerprint(comment->value, fingerprint);
}

static bool read_complete_video_fingerprint(const char *path, HwFingerprint *fingerprint) {
    g_autoptr(HwAvInput) video = hw_open_av_input(path, nullptr);
    g_autoptr(AVPacket) packet = av_packet_alloc();
    if (!video || !packet || !hw_read_video_fingerprint(video, fingerprint))
        return false;
    int packet_count = 0;
    while (hw_read_video_packet(video, packet))
        packet_count++;
    return packet_count == fingerprint->frame_count;
}

/* A GIF stores its comment in sub-blocks, each after a length byte. `comment` is in the first, which is full if there
 * are more. */
static void join_gif_sub_blocks(char *comment) {
    for (char *end = comment; strlen(end) > HW_GIF_SUB_BLOCK_SIZE;) {
        end += HW_GIF_SUB_BLOCK_SIZE;
        memmove(end, end + 1, strlen(end));
    }
}

static bool search_fingerprint(int fd, off_t file_size, bool is_at_end, bool is_gif, HwFingerprint *fingerprint) {
    char bytes[SEARCH_SIZE + 1] = {};
    ssize_t size = pread(fd, bytes, SEARCH_SIZE, is_at_end ? MAX(file_size - SEARCH_SIZE, 0) : 0);
    char *comment = size > 0 ? memmem(bytes, size, SIGNATURE, strlen(SIGNATURE)) : nullptr;
    if (comment && is_gif)
        join_gif_sub_blocks(comment);
    return comment && parse_fingerprint(comment, fingerprint);
}

/* Creating a reader checks the file's last chunk. */
static bool is_complete_exr(const char *path) {
    g_autoptr(HwImageFile) image = hw_open_image_file(path, nullptr);
    HwExrReader *reader = image && image->is_exr ? hw_create_exr_reader(image, nullptr) : nullptr;
    bool is_complete = reader != nullptr;
    g_clear_pointer(&reader, hw_free_exr_reader);
    return is_complete;
}

/* Checks the last two bytes: the CRC of PNG's IEND chunk, JPEG's EOI marker, the last line of SVG and PDF, or GIF's
 * block terminator and trailer. */
static bool has_trailer(int fd, off_t file_size, HwFileType type) {
    const char *expected = type == HW_FILE_PNG    ? "\x60\x82"
                           : type == HW_FILE_JPEG ? "\xff\xd9"
                           : type == HW_FILE_SVG  ? ">\n"
                           : type == HW_FILE_PDF  ? "F\n"
                                                  : "\x00\x3b";
    char actual[2];
    return pread(fd, actual, sizeof actual, file_size - (off_t)sizeof actual) == sizeof actual &&
           memcmp(actual, expected, sizeof actual) == 0;
}

bool hw_read_file_fingerprint(const char *path, HwFingerprint *fingerprint) {
    const HwContainer *container = hw_find_container(path, nullptr);
    if (!container || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    bool is_gif = g_str_equal(container->extension, "gif");
    bool is_webp = g_str_equal(container->extension, "webp"); /* its fingerprint is the last chunk */
    bool is_vector = hw_is_vector_container(container), is_tiff = container->type == HW_FILE_TIFF; /* likewise */
    if (container->type == HW_FILE_VIDEO && !is_gif && !is_webp)
        return read_complete_video_fingerprint(path, fingerprint);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    off_t size = lseek(fd, 0, SEEK_END);
    bool found = search_fingerprint(fd, size, is_gif || is_webp || is_vector || is_tiff, is_gif, fingerprint) &&
                 (is_webp || is_tiff ||
                  (container->type == HW_FILE_EXR ? is_complete_exr(path) : has_trailer(fd, size, container->type)));
    close(fd);
    return found;
}

const char *hw_describe_settings_difference(const HwFingerprint *a, const HwFingerprint *b) {
    if (av_cmp_q(a->frame_rate, b->frame_rate) != 0)
        return "the frame rate";
    if (a->preset_digest != b->preset_digest)
        return "the preset or render options (--set, --seed, --size, --transparent or the version of hatchwash)";
    if (a->bindings_digest != b->bindings_digest)
        return "the pass bindings or conventions (the pass options, the convention options or --exposure)";
    if (a->profile_digest != b->profile_digest)
        return "the shot profile (it is detected from the frames on disk, unless all runs pass the same output of "
               "`hatchwash inspect --json` as --shot)";
    if (a->encoding_digest != b->encoding_digest)
        return "the encoding (--codec, --quality, --bits, --encoder-option, --page or --plotter)";
    return nullptr;
}
