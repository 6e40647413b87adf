/* libhatchwash renders the passes of a 3D frame as pen hatching or watercolor.
 *
 * This header has the basic types, and a simple API for 8-bit images from passes in memory. The headers in hatchwash/
 * have the full API, on which the simple one is built. See libhatchwash(3).
 *
 * In every struct, zero or NULL selects a field's default. */
#ifndef HATCHWASH_H
#define HATCHWASH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HATCHWASH_API __attribute__((visibility("default")))

/* The values from 0 to 5 are also the program's exit codes. */
typedef enum {
    HATCHWASH_OK = 0,
    HATCHWASH_ERROR_INTERNAL = 1,
    HATCHWASH_ERROR_USAGE = 2, /* an invalid argument or preset */
    HATCHWASH_ERROR_INPUT = 3,
    HATCHWASH_ERROR_DEVICE = 4, /* also out of memory */
    HATCHWASH_ERROR_OUTPUT = 5,
    HATCHWASH_ERROR_CANCELED = 6,
} HatchwashStatus;

typedef enum {
    HATCHWASH_OPAQUE,
    HATCHWASH_TRANSPARENT_PAPER,      /* no paper anywhere */
    HATCHWASH_TRANSPARENT_BACKGROUND, /* paper only where there is geometry */
} HatchwashTransparency;

typedef struct {
    const char *preset;          /* a built-in name or a path; default: "ink" */
    const char *const *settings; /* NAME.KEY=VALUE, as for --set; NULL-terminated */
    uint32_t seed;               /* random seed for strokes, wobble and paper */
    double fps;                  /* converts frame numbers to seconds, for animated parameters; default: 24 */
    HatchwashTransparency transparency;
} HatchwashLook;

/* A float image whose components are interleaved. `data` points to the top left pixel, so a bottom-up image has a
 * negative `row_stride`. */
typedef struct {
    const float *data;      /* NULL if the pass is absent */
    ptrdiff_t pixel_stride; /* in floats; default: the pass's component count */
    ptrdiff_t row_stride;   /* in floats; default: width * pixel_stride */
} HatchwashPass;

/* Set `focal` for a perspective camera, or `view_width` for an orthographic one. */
typedef struct {
    double focal;      /* focal length divided by sensor width */
    double view_width; /* in scene units */
    double centre[2];  /* the principal point's offset from the image center, right and down, in image widths */
    double eye[3];     /* position in world space */
    double right[3], down[3], forward[3]; /* perpendicular unit vectors in world space */
} HatchwashCamera;

/* World space is right-handed with Z up. Colors are linear Rec. 709. */
typedef struct {
    int width, height;
    int number;             /* the frame number, which drives the wobble */
    double exposure;        /* in stops */
    HatchwashPass normal;   /* XYZ in world space. Required. */
    HatchwashPass depth;    /* along the view axis; 0 or infinite in the background. Required. */
    HatchwashPass albedo;   /* RGB */
    HatchwashPass light;    /* RGB: diffuse light without albedo, 1 in full sun */
    HatchwashPass beauty;   /* RGB: the final render, which colors the background, metal, glass and emitters */
    HatchwashPass position; /* XYZ in world space: anchors strokes to surfaces while the camera moves */
    HatchwashPass rest;     /* XYZ before animation and deformation: anchors strokes to moving objects */

    const HatchwashCamera *camera; /* anchors strokes as `position` does; default: estimated from the passes */
} HatchwashFrame;

/* The caller's buffer for 8-bit sRGB pixels with straight alpha, in the order R, G, B, A. */
typedef struct {
    uint8_t *pixels;      /* the top left pixel */
    int width, height;    /* default: the frame's. If the aspect ratio differs, the passes are center-cropped. */
    ptrdiff_t row_stride; /* in bytes; default: 4 * width */
} HatchwashPicture;

/* A context, a device, a preset and a renderer in one handle. One thread at a time may use it. */
typedef struct Hatchwash Hatchwash;

/* `device` is "cpu", an index from `hatchwash devices`, or NULL for a GPU if there is one. The first hatchwash_draw
 * opens the device. Never returns NULL. */
HATCHWASH_API Hatchwash *hatchwash_new(const char *device);

/* Copies `look`; NULL restores the defaults. On failure, the previous look stays in effect. */
HATCHWASH_API HatchwashStatus hatchwash_set_look(Hatchwash *hatchwash, const HatchwashLook *look);

/* Keeps no pointer to its arguments. A change of the look, the size or the set of passes reloads shaders, so reuse
 * one handle for all frames. The calling thread's OpenGL context is not affected. */
HATCHWASH_API HatchwashStatus hatchwash_draw(Hatchwash *hatchwash, const HatchwashFrame *frame,
                                             const HatchwashPicture *picture);

/* Returns the error message of the last call, or "" if it succeeded. Valid until the next call with `hatchwash`. */
HATCHWASH_API const char *hatchwash_error(const Hatchwash *hatchwash);

/* Accepts NULL. */
HATCHWASH_API void hatchwash_free(Hatchwash *hatchwash);

/* Returns the library's version, such as "0.2.0". */
HATCHWASH_API const char *hatchwash_version(void);

#ifdef __cplusplus
}
#endif
#endif
