/* The physical size of an output: --page, --margin, --dpi and --fit. */
#pragma once

#include "core/error.h"

constexpr double HW_MM_PER_INCH = 25.4;

/* The options as typed; null if absent. */
typedef struct {
    const char *page, *margin, *dpi, *fit;
} HwPageSpec;

typedef struct {
    double long_side, short_side, margin; /* in mm; all 0 without a page */
    double dpi;                           /* 0 if the output has no physical size */
    bool covers;                          /* the image is cropped to fill the area within the margins */
} HwPage;

[[nodiscard]] bool hw_parse_page(const HwPageSpec *spec, HwPage *page, GError **error);

/* Replaces the size of the passes with that of the image on the page, in pixels. */
void hw_fit_image_to_page(const HwPage *page, int *width, int *height);

/* Where an image is on its page, in pixels. Without a page, it is the whole file. */
typedef struct {
    int width, height; /* of the page, which is oriented like the image */
    int left, top;     /* of the image, which is centered */
} HwPageLayout;

HwPageLayout hw_compute_page_layout(const HwPage *page, int image_width, int image_height);
