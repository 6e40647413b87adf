#include "core/limits.h"

#include <inttypes.h>

bool hw_check_size(int64_t width, int64_t height, HwError code, GError **error) {
    if (width >= 1 && height >= 1 && width <= HW_MAX_SIDE && height <= HW_MAX_SIDE && width * height <= HW_MAX_PIXELS)
        return true;
    return hw_fail(error, code,
                   "%" PRId64 "x%" PRId64 " is outside the limit of 1 to %d pixels per side and %d million per frame; "
                   "use another size",
                   width, height, HW_MAX_SIDE, HW_MAX_PIXELS / 1'000'000);
}
