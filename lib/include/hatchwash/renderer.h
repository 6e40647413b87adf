/* Renders frames from passes in memory into images in memory. */
#ifndef HATCHWASH_RENDERER_H
#define HATCHWASH_RENDERER_H

#include <hatchwash/device.h>
#include <hatchwash/preset.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    HatchwashPreset *preset; /* required */
    uint32_t seed;           /* random seed for strokes, wobble and paper */
    double fps;              /* converts frame numbers to seconds, for animated parameters; default: 24 */
    HatchwashTransparency transparency;
} HatchwashRendererSpec;

typedef struct {
    const char *name;
    HatchwashPass pixels;
} HatchwashNamedPass;

/* One frame's input. Both arrays end with a NULL name. HatchwashFrame describes the coordinate and color spaces.
 *
 *   normal, position, rest            XYZ
 *   albedo, light, indirect, beauty   RGB; `indirect` is added to `light`
 *   depth                             distance along the view axis; 0 or infinite in the background
 *   alpha                             coverage of the beauty
 *   shadow                            0 in cast shadows, 1 outside
 *   id                                object index, for `id:N` selectors and object outlines
 *   uv                                UV
 *
 * Missing passes are derived from the others, as hatchwash-passes(7) describes. */
typedef struct {
    int width, height;
    int number;      /* the frame number, which drives the wobble */
    double exposure; /* in stops */
    const HatchwashNamedPass *passes;
    const HatchwashNamedPass *masks; /* one component, from 0 to 1; a preset selects one as in `only = NAME` */
    const HatchwashCamera *camera;   /* default: estimated from the passes */
    /* JSON, as the shot profile in hatchwash-farm(7). What it omits is detected from this frame alone, so give all
     * frames of an animation the same scene scale, light and background. May be NULL. */
    const char *profile;
} HatchwashPassSet;

/* Components are in the order R, G, B, A. */
typedef enum {
    HATCHWASH_RGBA8,      /* uint8_t, sRGB, straight alpha: as in a PNG */
    HATCHWASH_RGBA16,     /* uint16_t in native byte order; otherwise the same */
    HATCHWASH_RGBA_FLOAT, /* float, linear Rec. 709, premultiplied alpha: as in an EXR */
} HatchwashPixelFormat;

/* The caller's buffer for the result. */
typedef struct {
    void *pixels; /* the top left pixel, aligned for the component type */
    HatchwashPixelFormat format;
    int width, height;    /* default: the passes'. If the aspect ratio differs, the passes are center-cropped. */
    ptrdiff_t row_stride; /* in bytes, negative for a bottom-up image; default: no padding */
} HatchwashImage;

/* Holds the compiled shaders and the buffers of one preset. */
typedef struct HatchwashRenderer HatchwashRenderer;

HATCHWASH_API HatchwashStatus hatchwash_create_renderer(HatchwashContext *context, HatchwashDevice *device,
                                                        const HatchwashRendererSpec *spec,
                                                        HatchwashRenderer **renderer);
HATCHWASH_API void hatchwash_free_renderer(HatchwashRenderer *renderer);

/* Keeps no pointer to its arguments. The first call loads shaders, and so does a change of a size, the pixel format
 * or the set of passes. */
HATCHWASH_API HatchwashStatus hatchwash_render_frame(HatchwashContext *context, HatchwashRenderer *renderer,
                                                     const HatchwashPassSet *frame, const HatchwashImage *image);

#ifdef __cplusplus
}
#endif
#endif
