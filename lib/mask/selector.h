/* Selectors: the text of a mask, as in a layer's `only`. A selector is the union of comma-separated terms. */
#pragma once

#include "core/error.h"

typedef enum : int {
    HW_TERM_NAME,         /* a Cryptomatte name, or a mask in memory; `*` and `?` are wildcards */
    HW_TERM_ID,           /* id:N, id:MIN..MAX */
    HW_TERM_DEPTH,        /* depth:NEAR..FAR */
    HW_TERM_PASS,         /* pass:LAYER */
    HW_TERM_IMAGE,        /* picture:FILE */
    HW_TERM_ALBEDO_ALPHA, /* albedo:alpha */
    HW_TERM_BACKGROUND,   /* sky: */

    /* Shaders evaluate these; all others are rasterized while a frame is decoded. */
    HW_TERM_NAMED_MASK, /* mask:NAME */
    HW_TERM_COLOR,      /* color:#RRGGBB, color:#RRGGBB~TOLERANCE */
    HW_TERM_HUE,        /* hue:MIN..MAX, which may wrap around */
    HW_TERM_LUMA,       /* luma:MIN..MAX */
    HW_TERM_FACING,     /* facing:DIRECTION */
    HW_TERM_FOLIAGE,    /* foliage: */
    HW_TERM_TYPE_COUNT,
} HwSelectorTermType;

constexpr HwSelectorTermType HW_FIRST_SHADER_TERM = HW_TERM_NAMED_MASK;

typedef struct {
    HwSelectorTermType type;
    char *text;      /* the name, layer, path or direction; null for other types */
    double min, max; /* the inclusive range of values; infinite at an open end. `max` is a color's tolerance. */
    uint32_t color;  /* 0xRRGGBB */
} HwSelectorTerm;

/* Returns an array of HwSelectorTerm, or fails with HW_ERROR_USAGE. `text` is a preset's value with its outer quotes,
 * if it has any: `"Wall, left"` is one name, while `"id:3, sky:"` and `'Wall, Floor'` are quoted lists. */
[[nodiscard]] GArray *hw_parse_selector(const char *text, GError **error);

/* Makes the paths of image terms absolute. Relative paths start at `directory`, or at the working directory if it is
 * null. */
void hw_resolve_selector_paths(GArray *terms, const char *directory);

/* Returns text that parses to the same terms. Characters that could start a preset's comment occur only inside double
 * quotes that start a word. Free with g_free. */
char *hw_format_selector(const GArray *terms);

/* Returns the terms before HW_FIRST_SHADER_TERM as a selector, which may be empty. Free with g_free. */
char *hw_format_rasterized_terms(const GArray *terms);

/* Returns the text before a term's colon; null for HW_TERM_NAME. */
const char *hw_get_term_prefix(HwSelectorTermType type);

/* Chains the terms to `digest`, without the paths of images. */
uint64_t hw_digest_selector(uint64_t digest, const GArray *terms);
