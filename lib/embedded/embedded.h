/* The shaders and built-in presets, which embed.cmake compiles into the library. */
#pragma once

#define HW_SHADER_DIRECTORY "shaders/"
#define HW_PRESET_DIRECTORY "presets/"

typedef struct {
    const char *path; /* relative to the project's root */
    const char *text;
} HwEmbeddedFile;

/* Sorted by path, and terminated by a null path. */
extern const HwEmbeddedFile hw_embedded_files[];

/* Returns the file's text, or null if there is no such file. */
const char *hw_find_embedded_file(const char *path);
