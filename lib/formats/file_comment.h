/* The comments by which hatchwash recognizes its own output files. */
#pragma once

#include "formats/input_file.h"

/* Returns whether `comment`, which may be null, starts with "hatchwash sheet" or "hatchwash KEY=". */
bool hw_is_hatchwash_comment(const char *comment);

/* Returns the comment of a JPEG or GIF file, which FFmpeg does not export, or null. Free it with g_free. */
char *hw_read_jpeg_or_gif_comment(HwInputFile *file);
