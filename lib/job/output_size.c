#include "job/output_size.h"

#include "core/limits.h"

#include <math.h>

constexpr double MAX_SILENT_CROP_FRACTION = 0.01;
constexpr double MAX_SILENT_ENLARGEMENT = 3;

bool hw_resolve_size(HwSize size, const HwShotInfo *shot, int *width, int *height, GError **error) {
    double scale = size.width    ? (double)size.width / shot->width
                   : size.height ? (double)size.height / shot->height
                   : size.scale  ? size.scale
                                 : 1;
    int64_t scaled_width = size.width ? size.width : MAX(1, llround(shot->width * scale));
    int64_t scaled_height = size.height ? size.height : MAX(1, llround(shot->height * scale));
    *width = (int)scaled_width;
    *height = (int)scaled_height;
    return hw_check_size(scaled_width, scaled_height, HW_ERROR_USAGE, error);
}

void hw_resolve_page_size(const HwPage *page, const HwShotInfo *shot, int *width, int *height, HwWarnings *warnings) {
    constexpr double MIN_SILENT_DPI = 75;
    *width = shot->width;
    *height = shot->height;
    hw_fit_image_to_page(page, width, height);
    double pass_dpi = page->dpi / fmax((double)*width / shot->width, (double)*height / shot->height);
    if (pass_dpi < MIN_SILENT_DPI)
        hw_warn(warnings,
                "on this --page the %dx%d passes have %.0f pixels per inch, so small details are lost; render larger "
                "passes for more",
                shot->width, shot->height, pass_dpi);
}

void hw_warn_about_size(const HwShotInfo *shot, int width, int height, HwWarnings *warnings) {
    double scale_x = (double)width / shot->width, scale_y = (double)height / shot->height;
    double scale = fmax(scale_x, scale_y), cropped_fraction = 1 - fmin(scale_x, scale_y) / scale;
    bool is_rounding = fabs(scale_x - scale_y) <= 0.5 / MIN(shot->width, shot->height);
    if (cropped_fraction > MAX_SILENT_CROP_FRACTION && !is_rounding)
        hw_warn(warnings,
                "--size %dx%d has another aspect ratio than the %dx%d passes, so %.0f%% of their %s is cropped; to "
                "keep the whole frame, give only the width or the height",
                width, height, shot->width, shot->height, 100 * cropped_fraction,
                scale_x < scale_y ? "width" : "height");
    if (scale > MAX_SILENT_ENLARGEMENT)
        hw_warn(warnings,
                "--size %dx%d enlarges the %dx%d passes %.3gx, so edges may be blurred or stepped; render larger "
                "passes for more detail",
                width, height, shot->width, shot->height, scale);
}
