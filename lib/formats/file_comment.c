#include "formats/file_comment.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

static const char COMMENT_PREFIX[] = "hatchwash ";

constexpr uint8_t JPEG_MARKER_PREFIX = 0xff;
constexpr uint8_t JPEG_START_OF_SCAN = 0xda;
constexpr uint8_t JPEG_COMMENT = 0xfe;
/* hatchwash appends its GIF comment after the last frame, so only this many trailing bytes are searched. */
constexpr int GIF_SEARCH_SIZE = 2048;

bool hw_is_hatchwash_comment(const char *comment) {
    if (!comment || !g_str_has_prefix(comment, COMMENT_PREFIX))
        return false;
    const char *fields = comment + strlen(COMMENT_PREFIX);
    size_t key_length = strspn(fields, G_CSET_a_2_z G_CSET_DIGITS "_-");
    return g_str_has_prefix(fields, "sheet") || (key_length > 0 && fields[key_length] == '=');
}

/* Of several comments, returns hatchwash's, else the last. */
static char *read_jpeg_comment(HwInputFile *file) {
    char *comment = nullptr;
    uint8_t header[4]; /* the marker prefix, the marker, and a length that includes its own two bytes */
    for (int64_t offset = 2;
         hw_read_input_file(file, header, sizeof header, offset) == sizeof header && header[0] == JPEG_MARKER_PREFIX &&
         header[1] != JPEG_START_OF_SCAN && !hw_is_hatchwash_comment(comment);
         offset += 2 + AV_RB16(header + 2)) {
        if (header[1] != JPEG_COMMENT)
            continue;
        size_t length = MAX(AV_RB16(header + 2) - 2, 0);
        g_free(comment);
        comment = g_malloc0(length + 1);
        hw_read_input_file(file, comment, length, offset + (int64_t)sizeof header);
    }
    return comment;
}

static char *read_gif_comment(HwInputFile *file) {
    uint8_t tail[GIF_SEARCH_SIZE];
    int64_t size = hw_read_input_file(file, tail, sizeof tail, MAX(hw_get_input_file_size(file) - GIF_SEARCH_SIZE, 0));
    const uint8_t *text = size > 1 ? memmem(tail + 1, size - 1, COMMENT_PREFIX, strlen(COMMENT_PREFIX)) : nullptr;
    if (!text)
        return nullptr;
    /* The text is split into sub-blocks, each preceded by its length. */
    GString *comment = g_string_new(nullptr);
    for (const uint8_t *block = text - 1; *block > 0 && *block + 1 < tail + size - block; block += *block + 1)
        g_string_append_len(comment, (const char *)block + 1, *block);
    return g_string_free(comment, false);
}

char *hw_read_jpeg_or_gif_comment(HwInputFile *file) {
    char signature[3] = {};
    hw_read_input_file(file, signature, sizeof signature, 0);
    if (memcmp(signature, "\xff\xd8\xff", sizeof signature) == 0)
        return read_jpeg_comment(file);
    return memcmp(signature, "GIF", sizeof signature) == 0 ? read_gif_comment(file) : nullptr;
}
