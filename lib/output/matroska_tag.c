#include "output/matroska_tag.h"

#include <errno.h>
#include <libavutil/crc.h>
#include <libavutil/intreadwrite.h>
#include <unistd.h>

/* Only the seek index, the segment information and the tracks precede the tags. */
constexpr size_t MAX_HEADER_SIZE = 1 << 16;

/* EBML element IDs (RFC 9559, RFC 8794). A CRC-32 element is the first child of its parent, and covers the others. */
constexpr uint32_t TAGS_ID = 0x1254c367;
constexpr uint16_t CRC_ID_AND_SIZE = 0xbf84;

/* Reads a variable-size integer, whose leading zero bits give its number of additional bytes. */
static uint64_t read_element_size(uint8_t **cursor) {
    int extra_byte_count = CHAR_BIT - (int)g_bit_storage(**cursor);
    uint64_t size = *(*cursor)++ & (0x7f >> extra_byte_count);
    for (int i = 0; i < extra_byte_count; i++)
        size = size << CHAR_BIT | *(*cursor)++;
    return size;
}

/* Recomputes the CRC, if any, of the Tags element that contains `value`. Returns false if there is no such element. */
static bool update_tags_crc(const uint8_t *header, size_t header_size, uint8_t *value) {
    uint8_t *cursor = value;
    while (AV_RB32(cursor) != TAGS_ID)
        if (cursor-- == header)
            return false;
    cursor += sizeof TAGS_ID;
    uint64_t size = read_element_size(&cursor);
    if (size > header_size - (cursor - header) || cursor + size < value)
        return false;
    if (AV_RB16(cursor) == CRC_ID_AND_SIZE) {
        uint8_t *crc = cursor + sizeof CRC_ID_AND_SIZE, *children = crc + sizeof(uint32_t);
        AV_WL32(crc, ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), UINT32_MAX, children, cursor + size - children));
    }
    return true;
}

bool hw_replace_matroska_tag(const HwAtomicFile *file, const char *old_value, const char *new_value, GError **error) {
    size_t length = strlen(old_value);
    g_return_val_if_fail(strlen(new_value) == length, false);
    g_autofree uint8_t *header = g_malloc(MAX_HEADER_SIZE);
    ssize_t header_size = pread(file->fd, header, MAX_HEADER_SIZE, 0);
    if (header_size < 0)
        return hw_fail_output(file->path, errno, error);
    uint8_t *value = memmem(header, header_size, old_value, length);
    if (value)
        memcpy(value, new_value, length);
    if (!value || !update_tags_crc(header, header_size, value))
        return hw_fail(error, HW_ERROR_INTERNAL, "cannot find the tags in the Matroska header of '%s'", file->path);
    ssize_t written_size = pwrite(file->fd, header, header_size, 0);
    return written_size == header_size || hw_fail_output(file->path, written_size < 0 ? errno : ENOSPC, error);
}
