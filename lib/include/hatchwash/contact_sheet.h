/* Renders one frame with many presets into a grid of labeled tiles, as `hatchwash sheet` does. */
#ifndef HATCHWASH_CONTACT_SHEET_H
#define HATCHWASH_CONTACT_SHEET_H

#include <hatchwash/device.h>
#include <hatchwash/preset.h>
#include <hatchwash/shot.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { HATCHWASH_MAX_TILE_COUNT = 64 };

typedef struct {
    HatchwashPreset *preset;
    const char *label; /* default: the preset's name */
} HatchwashTile;

typedef struct {
    HatchwashShotSpec shot;     /* its `frames` may name one frame; default: the first */
    const HatchwashTile *tiles; /* in row-major order; ends with a NULL preset */
    int column_count;           /* default: a nearly square grid */
    const char *tile_size;      /* as for --size; default: 960 pixels on the longer side */
    uint32_t seed;
    const char *output_path; /* a PNG or JPEG file; required */
} HatchwashContactSheetSpec;

HATCHWASH_API HatchwashStatus hatchwash_write_contact_sheet(HatchwashContext *context, HatchwashDevice *device,
                                                            const HatchwashContactSheetSpec *spec);

#ifdef __cplusplus
}
#endif
#endif
