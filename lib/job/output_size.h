/* Resolves --size against the size of the passes. */
#pragma once

#include "core/warnings.h"
#include "output/page.h"
#include "shot/shot.h"

/* A dimension of 0 follows the aspect ratio of the passes. If both are 0, `scale` applies. */
typedef struct {
    int width, height;
    double scale; /* 0 means 1 */
} HwSize;

/* Computes the output size and checks it against the limits. */
[[nodiscard]] bool hw_resolve_size(HwSize size, const HwShotInfo *shot, int *width, int *height, GError **error);

/* Computes the size of the image on a page, which hw_parse_page has checked. Warns if it enlarges the passes much. */
void hw_resolve_page_size(const HwPage *page, const HwShotInfo *shot, int *width, int *height, HwWarnings *warnings);

/* Warns if an output of this size crops the passes, or enlarges them so much that their pixels become visible. */
void hw_warn_about_size(const HwShotInfo *shot, int width, int height, HwWarnings *warnings);
