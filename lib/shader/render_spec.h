/* What a renderer is built for. Shaders are specialized on it. */
#pragma once

#include "core/image.h"
#include "core/warnings.h"
#include "gbuffer/gbuffer.h"

/* The height of the canvas: the coordinate space in whose pixels presets and shaders give all lengths. */
constexpr double HW_CANVAS_HEIGHT = 1080;
constexpr double HW_DEFAULT_CANVAS_DPI = 96;

typedef enum : int { HW_OPAQUE, HW_TRANSPARENT_PAPER, HW_TRANSPARENT_BACKGROUND } HwTransparency;

typedef struct {
    const GPtrArray *presets; /* HwPreset; they must outlive the renderer */
    int width, height;        /* of the output image */
    int gbuffer_width, gbuffer_height;
    HwPlaneSet planes;    /* those that the shot can provide */
    bool equirectangular; /* the projection: the left and right edges of the image join */
    bool is_photo;        /* the shot has no geometry passes, so its G-buffer is a flat wall */
    HwImageFormat format;
    HwTransparency transparency;
    bool linear_alpha; /* the image will be composited in linear light; its colors are still sRGB-encoded */
    bool bakes_values; /* see HwUniforms */
    bool renders_once; /* each preset is rendered once, in order, so a pass is freed after its last use */
    uint32_t seed;
    double fps;
    double dpi;           /* output pixels per inch; 0 for a canvas of HW_DEFAULT_CANVAS_DPI */
    int loop_frames;      /* the length of a seamless loop; 0 for none */
    HwWarnings *warnings; /* may be null */
} HwRenderSpec;

static inline double hw_get_output_dpi(const HwRenderSpec *spec) {
    return spec->dpi > 0 ? spec->dpi : HW_DEFAULT_CANVAS_DPI * spec->height / HW_CANVAS_HEIGHT;
}

static inline double hw_get_canvas_pixels_per_mm(const HwRenderSpec *spec) {
    constexpr double MM_PER_INCH = 25.4;
    return hw_get_output_dpi(spec) / MM_PER_INCH * HW_CANVAS_HEIGHT / spec->height;
}
