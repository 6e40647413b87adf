/* The checks of HatchwashRendererSpec that jobs and the simple API share. */
#pragma once

#include "core/error.h"

#include <hatchwash/renderer.h>

[[nodiscard]] bool hw_check_transparency(HatchwashTransparency transparency, GError **error);

/* Does not check `spec->preset`. */
[[nodiscard]] bool hw_check_renderer_spec(const HatchwashRendererSpec *spec, GError **error);
