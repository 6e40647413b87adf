/* Passes the inflated ZIP chunks of an EXR image from one reading to the next, so that sampling a still for the shot
 * profile and then converting it inflates each chunk once. */
#pragma once

#include "formats/image_file.h"
#include "input/exr_zip.h"

/* Starts or stops retaining the chunks that decoders are done with, up to a fixed size. Ignores other formats. No
 * decoder may be in use. The other functions are thread-safe. */
void hw_set_chunk_retention(HwImageFile *image, bool is_enabled);

/* If chunks are being retained, takes ownership of `block->bytes`, and sets it to null. */
void hw_offer_chunk(const HwImageFile *image, int part_index, int first_row, size_t size, HwExrBlock *block);

/* If the chunk was retained, frees `block->bytes`, moves the chunk there and returns true. */
bool hw_take_chunk(const HwImageFile *image, int part_index, int first_row, HwExrBlock *block);
