/* A vector drawing, and its file formats. */
#pragma once

#include "core/error.h"
#include "vector/path.h"

typedef struct {
    const char *name;
    double color[3]; /* sRGB, from 0 to 1 */
    double opacity;
    HwPathList paths;
} HwDrawingLayer;

typedef struct {
    double page_width, page_height; /* in mm, or in CSS pixels unless `is_physical` */
    bool is_physical;

    /* The image covers this rectangle of the page. The paths are in pixels of it, and `scale` is the size of one. */
    double left, top, width, height, scale;

    /* What lies beneath the layers: nothing, an encoded image, or one color. */
    GBytes *image;
    const char *image_type; /* image/png or image/jpeg */
    int image_width, image_height;
    bool has_paper_color;
    double paper_color[3];

    HwDrawingLayer *layers; /* from the bottom */
    unsigned layer_count;
    bool is_for_plotter; /* the paths of a layer have one width, and its label starts with the pen's number */
    const char *comment; /* ASCII, on one line; it is stored at the end of the file */
} HwDrawing;

GBytes *hw_encode_svg(const HwDrawing *drawing);

/* The drawing must be physical. */
[[nodiscard]] GBytes *hw_encode_pdf(const HwDrawing *drawing, GError **error);
