/* Converts a frame's passes to a G-buffer, in parallel over rows of quads. */
#pragma once

#include "gbuffer/conversion.h"

/* Fills the planes and mattes of `gbuffer`. The result does not depend on `thread_count`. */
[[nodiscard]] bool hw_convert_frame(const HwConversion *conversion, int thread_count, HwGBuffer *gbuffer,
                                    GError **error);
