/* Presents a caller's passes in memory as a shot of one frame. */
#pragma once

#include "shot/shot.h"

#include <hatchwash/renderer.h>

/* The shot points to the pixels of `frame`, which must outlive it. */
[[nodiscard]] HwShot *hw_open_pass_set(const HatchwashPassSet *frame, HwWarnings *warnings, GError **error);
