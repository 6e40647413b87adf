/* Generates a tileable tonal art map, as `hatchwash tam` does. */
#ifndef HATCHWASH_TONAL_ART_MAP_H
#define HATCHWASH_TONAL_ART_MAP_H

#include <hatchwash/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zero is a valid value of several fields, so start from hatchwash_get_default_tonal_art_map_spec. */
typedef struct {
    int size;         /* width and height of mip level 0: a power of two from 32 to 4096 */
    int level_count;  /* 0 for all mip levels */
    double length;    /* of a stroke, in pixels of level 0; 0 for size / 5 */
    double width;     /* of a stroke, in pixels of every level */
    double density;   /* ink coverage of the darkest tone */
    double angle;     /* of the strokes, in degrees counterclockwise from horizontal */
    double cross;     /* from those to the crossing strokes, in degrees; 0 for no crossing strokes */
    double roughness; /* 0 for straight strokes, up to 2 */
    uint32_t seed;
} HatchwashTonalArtMapSpec;

HATCHWASH_API HatchwashTonalArtMapSpec hatchwash_get_default_tonal_art_map_spec(void);

/* Writes the files that hatchwash(1) lists: two textures if `path` ends in .dds, else PNG images in that directory. */
HATCHWASH_API HatchwashStatus hatchwash_write_tonal_art_map(HatchwashContext *context,
                                                            const HatchwashTonalArtMapSpec *spec, const char *path);

#ifdef __cplusplus
}
#endif
#endif
