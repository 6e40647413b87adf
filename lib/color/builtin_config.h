/* The color spaces that need no config file. OpenColorIO 2.1 has no built-in config. */
#pragma once

/* The text of an OpenColorIO config. The first alias of each space is its Color Interop Forum ID. */
extern const char hw_builtin_ocio_config[];

/* The space of the G-buffer. */
#define HW_WORKING_COLOR_SPACE "Linear Rec.709"
