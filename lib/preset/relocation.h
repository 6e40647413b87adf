/* Formats values with other paths than the absolute ones that they hold. */
#pragma once

#include "preset/value.h"

typedef struct {
    char *(*map)(const char *absolute_path, void *data); /* returns a new string */
    void *data;
} HwPathMapping;

/* The same as hw_format_value, with the paths of files and mask images mapped. */
char *hw_format_relocated_value(const HwValue *value, const HwPathMapping *mapping);

/* Returns `path` relative to `directory`, or unchanged if they have only the root in common. Both are canonical. */
char *hw_compute_relative_path(const char *path, const char *directory);
