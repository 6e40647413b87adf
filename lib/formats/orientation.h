/* The transform from stored to displayed pixels, from an EXIF tag or a video's display matrix. */
#pragma once

#include "core/error.h"

G_BEGIN_DECLS

/* The transposition comes first; the flips are along the displayed axes. All false is the identity. */
typedef struct {
    bool transpose, flip_x, flip_y;
} HwOrientation;

/* Takes the value of the EXIF or TIFF Orientation tag, 1 to 8. Any other value gives the identity. */
HwOrientation hw_decode_exif_orientation(int value);

/* Finds the Orientation tag in an EXIF block that starts with its TIFF header. Returns the identity without one. */
HwOrientation hw_parse_exif_orientation(const uint8_t *exif, size_t size);

/* Takes a matrix as in libavutil/display.h. Fails unless it rotates by a multiple of 90 degrees. */
[[nodiscard]] bool hw_decode_display_matrix(const int32_t matrix[9], HwOrientation *orientation, GError **error);

G_END_DECLS
