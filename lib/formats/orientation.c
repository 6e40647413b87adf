#include "formats/orientation.h"

#include <libavutil/display.h>
#include <libavutil/intreadwrite.h>
#include <math.h>
#include <tiff.h>

constexpr size_t TIFF_HEADER_SIZE = 8;
constexpr size_t TIFF_ENTRY_SIZE = 12;
constexpr size_t TIFF_ENTRY_VALUE_OFFSET = 8;
constexpr double ROTATION_TOLERANCE_DEGREES = 1;

HwOrientation hw_decode_exif_orientation(int value) {
    static const HwOrientation orientations[] = {
        [ORIENTATION_TOPRIGHT] = {.flip_x = true},
        [ORIENTATION_BOTRIGHT] = {.flip_x = true, .flip_y = true},
        [ORIENTATION_BOTLEFT] = {.flip_y = true},
        [ORIENTATION_LEFTTOP] = {.transpose = true},
        [ORIENTATION_RIGHTTOP] = {.transpose = true, .flip_x = true},
        [ORIENTATION_RIGHTBOT] = {.transpose = true, .flip_x = true, .flip_y = true},
        [ORIENTATION_LEFTBOT] = {.transpose = true, .flip_y = true},
    };
    return (size_t)value < G_N_ELEMENTS(orientations) ? orientations[value] : (HwOrientation){};
}

static int read_uint16(const uint8_t *bytes, bool big_endian) {
    return big_endian ? AV_RB16(bytes) : AV_RL16(bytes);
}

HwOrientation hw_parse_exif_orientation(const uint8_t *exif, size_t size) {
    if (size < TIFF_HEADER_SIZE)
        return (HwOrientation){};
    bool big_endian = exif[0] == 'M';
    size_t directory = big_endian ? AV_RB32(exif + 4) : AV_RL32(exif + 4), first_entry = directory + 2;
    size_t entry_count = first_entry <= size ? read_uint16(exif + directory, big_endian) : 0;
    for (size_t i = 0; i < entry_count && first_entry + (i + 1) * TIFF_ENTRY_SIZE <= size; i++) {
        const uint8_t *entry = exif + first_entry + i * TIFF_ENTRY_SIZE;
        if (read_uint16(entry, big_endian) == TIFFTAG_ORIENTATION)
            return hw_decode_exif_orientation(read_uint16(entry + TIFF_ENTRY_VALUE_OFFSET, big_endian));
    }
    return (HwOrientation){};
}

bool hw_decode_display_matrix(const int32_t matrix[9], HwOrientation *orientation, GError **error) {
    double degrees = av_display_rotation_get(matrix); /* NaN for a singular matrix, which players ignore */
    if (fabs(remainder(degrees, 90)) > ROTATION_TOLERANCE_DEGREES)
        return hw_fail(error, HW_ERROR_INPUT,
                       "the display matrix rotates by %.0f degrees, which is not a multiple of 90; "
                       "re-encode the video with the rotation applied",
                       degrees);
    /* The stored pixel (p, q) is displayed at (a p + c q, b p + d q). */
    double a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
    *orientation = fabs(b) > fabs(a) ? (HwOrientation){.transpose = true, .flip_x = c < 0, .flip_y = b < 0}
                                     : (HwOrientation){.flip_x = a < 0, .flip_y = d < 0};
    return true;
}
