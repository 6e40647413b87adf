#include "output/page.h"

#include "core/limits.h"
#include "core/number.h"

#include <math.h>
#include <string.h>

constexpr double DEFAULT_DPI = 300;
constexpr double MIN_DPI = 10;
constexpr double MAX_DPI = 4800;
constexpr double MAX_SIDE_MM = 5080; /* the limit of PDF */

/* Returns 0 for an unknown unit. */
static double get_unit_size(const char *unit, double dpi) {
    const struct {
        const char *name;
        double millimeters;
    } units[] = {{"mm", 1}, {"cm", 10}, {"in", HW_MM_PER_INCH}, {"px", HW_MM_PER_INCH / dpi}};
    unit += strspn(unit, " ");
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_ascii_strcasecmp(unit, units[i].name) == 0)
            return units[i].millimeters;
    return 0;
}

static bool find_named_size(const char *name, double sides[2]) {
    static const struct {
        const char *name;
        double width, height;
    } US_SIZES[] = {{"letter", 8.5, 11}, {"legal", 8.5, 14}, {"tabloid", 11, 17}, {"ledger", 11, 17}};
    for (size_t i = 0; i < G_N_ELEMENTS(US_SIZES); i++) {
        if (g_ascii_strcasecmp(name, US_SIZES[i].name) == 0) {
            sides[0] = US_SIZES[i].width * HW_MM_PER_INCH;
            sides[1] = US_SIZES[i].height * HW_MM_PER_INCH;
            return true;
        }
    }
    /* ISO 216: each size is half of the previous one, rounded down. */
    constexpr int MAX_ISO_NUMBER = 10;
    char series = g_ascii_toupper(*name);
    int64_t number = 0;
    if ((series != 'A' && series != 'B') ||
        !g_ascii_string_to_signed(name + 1, 10, 0, MAX_ISO_NUMBER, &number, nullptr))
        return false;
    sides[0] = series == 'A' ? 841 : 1000;
    sides[1] = series == 'A' ? 1189 : 1414;
    for (int i = 0; i < number; i++) {
        double half = floor(sides[1] / 2);
        sides[1] = sides[0];
        sides[0] = half;
    }
    return true;
}

/* WIDTHxHEIGHT and a unit, which the width may repeat. */
static bool parse_dimensions(const char *text, double dpi, double sides[2]) {
    g_autoptr(GRegex) pattern = g_regex_new("^([0-9.]+) *(mm|cm|in|px)? *x *([0-9.]+) *(mm|cm|in|px)$",
                                            G_REGEX_CASELESS | G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    if (!g_regex_match(pattern, text, 0, &match))
        return false;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    if (!hw_parse_number(groups[1], &sides[0]) || !hw_parse_number(groups[3], &sides[1]))
        return false;
    sides[0] *= get_unit_size(*groups[2] ? groups[2] : groups[4], dpi);
    sides[1] *= get_unit_size(groups[4], dpi);
    return true;
}

static int count_pixels(const HwPage *page, double millimeters) {
    return (int)lround(millimeters / HW_MM_PER_INCH * page->dpi);
}

static bool parse_size(const char *text, HwPage *page, GError **error) {
    double sides[2];
    if (!find_named_size(text, sides) && !parse_dimensions(text, page->dpi, sides))
        return hw_fail(error, HW_ERROR_USAGE,
                       "--page %s: expected A0 to A10, B0 to B10, letter, legal, tabloid, or a size with a unit, such "
                       "as 297x210mm or 11x8.5in",
                       text);
    page->long_side = fmax(sides[0], sides[1]);
    page->short_side = fmin(sides[0], sides[1]);
    if (page->long_side > MAX_SIDE_MM || count_pixels(page, page->short_side) < 1)
        return hw_fail(error, HW_ERROR_USAGE, "--page %s: a side must be from one pixel to %g mm", text, MAX_SIDE_MM);
    if (hw_check_size(count_pixels(page, page->long_side), count_pixels(page, page->short_side), HW_ERROR_USAGE, error))
        return true;
    g_prefix_error(error, "--page %s at --dpi %g: ", text, page->dpi);
    return false;
}

static bool parse_margin(const char *text, HwPage *page, GError **error) {
    const char *unit = text;
    double number = 0;
    if (!hw_scan_number(&unit, &number) || number < 0 || (number > 0 && get_unit_size(unit, page->dpi) == 0))
        return hw_fail(error, HW_ERROR_USAGE, "--margin %s: expected a length in mm, cm, in or px, such as 10mm", text);
    page->margin = fmin(number * get_unit_size(unit, page->dpi), MAX_SIDE_MM);
    return 2 * count_pixels(page, page->margin) < count_pixels(page, page->short_side) ||
           hw_fail(error, HW_ERROR_USAGE, "--margin %s leaves no room on a page whose short side is %g mm", text,
                   page->short_side);
}

bool hw_parse_page(const HwPageSpec *spec, HwPage *page, GError **error) {
    *page = (HwPage){.dpi = spec->page ? DEFAULT_DPI : 0, .covers = g_strcmp0(spec->fit, "cover") == 0};
    if (spec->dpi && (!hw_parse_number(spec->dpi, &page->dpi) || page->dpi < MIN_DPI || page->dpi > MAX_DPI))
        return hw_fail(error, HW_ERROR_USAGE, "--dpi %s: expected a number from %g to %g", spec->dpi, MIN_DPI, MAX_DPI);
    if (spec->fit && !page->covers && !g_str_equal(spec->fit, "contain"))
        return hw_fail(error, HW_ERROR_USAGE, "--fit %s: expected contain or cover", spec->fit);
    if (!spec->page)
        return (!spec->margin && !spec->fit) ||
               hw_fail(error, HW_ERROR_USAGE, "%s needs a page; add --page, such as --page A4",
                       spec->margin ? "--margin" : "--fit");
    return parse_size(spec->page, page, error) && (!spec->margin || parse_margin(spec->margin, page, error));
}

HwPageLayout hw_compute_page_layout(const HwPage *page, int image_width, int image_height) {
    if (page->long_side == 0)
        return (HwPageLayout){image_width, image_height};
    bool is_landscape = image_width >= image_height;
    int width = count_pixels(page, is_landscape ? page->long_side : page->short_side);
    int height = count_pixels(page, is_landscape ? page->short_side : page->long_side);
    return (HwPageLayout){width, height, (width - image_width) / 2, (height - image_height) / 2};
}

void hw_fit_image_to_page(const HwPage *page, int *width, int *height) {
    HwPageLayout layout = hw_compute_page_layout(page, *width, *height);
    int area_width = layout.width - 2 * count_pixels(page, page->margin);
    int area_height = layout.height - 2 * count_pixels(page, page->margin);
    double scale = fmin((double)area_width / *width, (double)area_height / *height);
    *width = page->covers ? area_width : MAX((int)lround(scale * *width), 1);
    *height = page->covers ? area_height : MAX((int)lround(scale * *height), 1);
}
