/* An open image file or decoded video frame: its channels and metadata. input/row_decoder.h reads the pixels. */
#pragma once

#include "formats/color_space.h"
#include "formats/input_file.h"
#include "formats/orientation.h"

#include <jansson.h>

G_BEGIN_DECLS

/* UINT8 and UINT16 are normalized to 0..1; UINT (32 bits) keeps its integer value. */
typedef enum : int {
    HW_SAMPLE_UINT8,
    HW_SAMPLE_UINT16,
    HW_SAMPLE_HALF,
    HW_SAMPLE_FLOAT,
    HW_SAMPLE_UINT32
} HwSampleType;

/* A part of an EXR file. Other formats have one part, which covers the image. */
typedef struct {
    char *name;              /* null unless the file is multi-part */
    int x, y, width, height; /* the data window, relative to the top left of the display window */
    HwColorSpace color_space;
    bool is_premultiplied;

    /* EXR only */
    int chunk_rows;  /* the number of rows that are decoded together */
    int tile_width;  /* 0 for scan lines */
    bool is_zip;     /* ZIP or ZIPS compression, or uncompressed scan lines */
    bool is_dwa;     /* DWAA or DWAB compression, which is lossy for channels named R, G, B and Y */
    size_t row_size; /* in bytes, of all the part's channels */
} HwPart;

typedef struct {
    char *name; /* without the stereo view's name */
    int part;
    HwSampleType type;

    /* EXR only */
    char *stored_name;
    size_t row_offset; /* in bytes, from the start of the part's row */

    /* Other formats, once loaded: pixel (x, y) is at data + x * step + y * stride. Both may be negative. */
    const uint8_t *data;
    ptrdiff_t step, stride;
} HwChannel;

/* Reference-counted. After opening, only hw_load_image_file modifies it, so threads may share it. */
typedef struct HwImageFile HwImageFile;
struct HwImageFile {
    char *path;
    int width, height;         /* as displayed, after the orientation */
    double pixel_aspect_ratio; /* a displayed pixel's width over its height; 1 if unknown */
    GArray *parts;             /* HwPart */
    GArray *channels;          /* HwChannel; in a stereo file, those of the opened view */
    GPtrArray *views;          /* the names of the stereo views, the default view first; empty for a mono file */
    json_t *header;            /* EXR attributes: strings, numbers, and flat arrays for vectors, boxes and matrices */
    char *comment;             /* may be null */
    bool is_hatchwash_output;  /* `comment` is one that hatchwash writes */
    int bits;                  /* the bit depth of normalized integer samples; else 0 */
    bool is_lossy;             /* the codec or a YUV conversion changed the values; always false for EXR */
    bool is_exr;

    /* For the format readers */
    HwInputFile *file;     /* null for an image in memory */
    int video_frame_index; /* -1 unless this is a frame of a video */
    HwOrientation orientation;
    bool (*load_pixels)(HwImageFile *image, GError **error); /* sets `pixels`; null if there is nothing to load */
    GMutex load_mutex;
    void *pixels;
    GDestroyNotify free_pixels;
};

/* Decodes the pixels of a format that is not read in chunks. Call it before reading rows. Thread-safe and idempotent.
 * Errors name the file. */
[[nodiscard]] bool hw_load_image_file(HwImageFile *image, GError **error);

/* Returns the digest of the file that the pixels are read from, without decoding them. For a video frame it also
 * covers the frame index, and for an image in memory it is 0. Thread-safe and cached. Errors name the file. */
[[nodiscard]] bool hw_digest_image_file(const HwImageFile *image, uint64_t *digest, GError **error);

static inline HwChannel *hw_get_channel(const HwImageFile *image, int index) {
    return &g_array_index(image->channels, HwChannel, index);
}

static inline HwPart *hw_get_part(const HwImageFile *image, int index) {
    return &g_array_index(image->parts, HwPart, index);
}

static inline size_t hw_get_sample_size(HwSampleType type) {
    return type == HW_SAMPLE_UINT8 ? 1 : type == HW_SAMPLE_UINT16 || type == HW_SAMPLE_HALF ? 2 : 4;
}

HwImageFile *hw_ref_image_file(HwImageFile *image);
void hw_unref_image_file(HwImageFile *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwImageFile, hw_unref_image_file)

/* The rest is for the format readers. */

/* Returns an image without parts or channels. `path` is only used in messages. */
HwImageFile *hw_create_image_file(const char *path);

/* The same, for an image that is read from `file`, to which it adds a reference. */
HwImageFile *hw_create_image_for_file(HwInputFile *file);

/* Adds one part, and the channels Y, YA, RGB or RGBA. `width` and `height` are as stored, so set `orientation` first.
 * The part starts as sRGB with straight alpha for integers, and as linear with premultiplied alpha for floats. */
[[nodiscard]] bool hw_set_image_file_layout(HwImageFile *image, int64_t width, int64_t height, int channel_count,
                                            HwSampleType type, GError **error);

/* Points a channel at samples in stored orientation. `step` and `stride` are the bytes between columns and rows. */
void hw_set_channel_data(HwImageFile *image, int index, const uint8_t *data, ptrdiff_t step, ptrdiff_t stride);

/* Takes the ratio of a stored pixel, so set `orientation` first. Ignores a ratio that is implausible or near 1. */
void hw_set_pixel_aspect_ratio(HwImageFile *image, double ratio);

/* Copies `comment`, which may be null. */
void hw_set_image_comment(HwImageFile *image, const char *comment);

G_END_DECLS
