#include "embedded/embedded.h"

#include <string.h>

const char *hw_find_embedded_file(const char *path) {
    for (const HwEmbeddedFile *file = hw_embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file->text;
    return nullptr;
}
