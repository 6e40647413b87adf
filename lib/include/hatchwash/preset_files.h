/* Sharing presets: the search path, and copies that work in another directory. See hatchwash(1), PRESETS FOR A TEAM. */
#ifndef HATCHWASH_PRESET_FILES_H
#define HATCHWASH_PRESET_FILES_H

#include <hatchwash/preset.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name, *path;
    bool is_hidden; /* a built-in preset has the same name, so only the path loads this one */
} HatchwashPresetFile;

typedef void (*HatchwashPresetFileCallback)(const HatchwashPresetFile *file, void *user_data);

/* Passes each preset of the search path to `callback`, without loading it. `file` is valid during the call. */
HATCHWASH_API void hatchwash_list_search_path_presets(HatchwashPresetFileCallback callback, void *user_data);

/* The same as hatchwash_format_preset, with paths relative to `directory`, or for NULL to the preset's own file. */
HATCHWASH_API HatchwashStatus hatchwash_format_relative_preset(HatchwashContext *context, HatchwashPreset *preset,
                                                               const char *directory, char **text);

/* Writes NAME.ini into `directory`, and copies of the files that the preset reads into NAME.files. */
HATCHWASH_API HatchwashStatus hatchwash_bundle_preset(HatchwashContext *context, HatchwashPreset *preset,
                                                      const char *directory);

#ifdef __cplusplus
}
#endif
#endif
