/* Tonal art maps, after Praun, Hoppe, Webb and Finkelstein, "Real-Time Hatching", 2001.
 *
 * Every image tiles. A stroke of one tone is in all darker tones, and a stroke of one mip level is in all larger
 * levels, with the same width in pixels. */
#pragma once

#include "texture/texture.h"

constexpr int HW_TAM_TONE_COUNT = 6;
/* Smaller mip levels are averaged from the level above. */
constexpr int HW_TAM_MIN_STROKED_SIZE = 32;

typedef struct {
    int size; /* a power of two, at least HW_TAM_MIN_STROKED_SIZE */
    int level_count;
    int tone_count;                     /* up to HW_TAM_TONE_COUNT */
    double coverage[HW_TAM_TONE_COUNT]; /* each tone's inked fraction: increasing, and below 1 */
    int uncrossed_tone_count;           /* the later tones add crossing strokes */
    double length, width;               /* of a typical stroke, in pixels of the largest level */
    double angle;                       /* in degrees counterclockwise from the x axis */
    double cross_angle;                 /* from there to the crossing strokes */
    double roughness;                   /* 0 for ruled strokes, and 1 for quick freehand ones */
    uint32_t seed;
} HwTonalArtMapSpec;

/* Tones 1 to 4 are the channels of the first layer, and tones 4 to 6 those of a second, so that any two consecutive
 * tones are in one layer. Bare paper is 255. */
HwTexture *hw_create_tonal_art_map(const HwTonalArtMapSpec *spec);

/* Returns the top left texel of a tone, counted from 0. Its texels are four bytes apart. */
const uint8_t *hw_get_tone_texels(const HwTexture *map, int level, int tone);

/* The built-in maps: six tones of long strokes, and four tones of short ones. */
HwTexture *hw_create_hatch_texture(void);
HwTexture *hw_create_flicks_texture(void);
