/* Presets: loading, listing and changing parameters. hatchwash-preset(5) describes the file format. */
#ifndef HATCHWASH_PRESET_H
#define HATCHWASH_PRESET_H

#include <hatchwash/context.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HATCHWASH_DEFAULT_PRESET "ink"

typedef struct HatchwashPreset HatchwashPreset;

/* Returns a static, NULL-terminated array. */
HATCHWASH_API const char *const *hatchwash_get_builtin_preset_names(void);

/* `name` is a built-in name, a path, or a name in the search path. */
HATCHWASH_API HatchwashStatus hatchwash_load_preset(HatchwashContext *context, const char *name,
                                                    HatchwashPreset **preset);

/* `text` is the content of a preset file. `name` is used in messages and for {preset}. Relative paths in `text` are
 * resolved against `directory`, or against the working directory if it is NULL. */
HATCHWASH_API HatchwashStatus hatchwash_parse_preset(HatchwashContext *context, const char *text, const char *name,
                                                     const char *directory, HatchwashPreset **preset);

/* Creates a preset that draws a mask of `preset` in white on black, as --show-mask does. `mask_name` is the name of a
 * [mask] section or, if it has a colon, a selector. */
HATCHWASH_API HatchwashStatus hatchwash_create_mask_preset(HatchwashContext *context, const HatchwashPreset *preset,
                                                           const char *mask_name, HatchwashPreset **mask_preset);

/* Renderers and jobs hold a reference, so a preset may be freed before them. */
HATCHWASH_API void hatchwash_free_preset(HatchwashPreset *preset);

/* Applies [PRESET:]SECTION.KEY=VALUE, as --set does, to each of the NULL-terminated `presets` that has the section.
 * Fails if none has it, or if a renderer or a job still refers to one of them. */
HATCHWASH_API HatchwashStatus hatchwash_set_parameter(HatchwashContext *context, HatchwashPreset *const *presets,
                                                      const char *assignment);

/* Applies a file to the NULL-terminated `presets`, as --override does. Fails if a renderer or a job refers to one. */
HATCHWASH_API HatchwashStatus hatchwash_apply_override(HatchwashContext *context, HatchwashPreset *const *presets,
                                                       const char *path);

typedef struct {
    const char *section;      /* the section's name, as in SECTION.KEY=VALUE */
    const char *section_type; /* such as "paper" or "hatch" */
    const char *key;
    const char *type; /* number, integer, boolean, color, enum, vector, numbers, colors, images, lut, mask or text */
    const char *value, *default_value; /* in the syntax of a preset file */
    const char *help;
    double min, max;                /* of numeric types */
    const char *unit;               /* NULL if there is none */
    const char *const *choices;     /* of an enum, or built-in images; NULL-terminated, or NULL */
    int takes_keyframes, takes_mix; /* whether the value may be keyframes(), and mix() */
} HatchwashParameter;

typedef void (*HatchwashParameterCallback)(const HatchwashParameter *parameter, void *user_data);

/* Passes each parameter to `callback`: the settings, then the layers in order. `parameter` is valid during the call. */
HATCHWASH_API void hatchwash_list_parameters(const HatchwashPreset *preset, HatchwashParameterCallback callback,
                                             void *user_data);

/* Passes each file that the preset reads to `callback`: preset files, layer files, textures and LUTs. */
HATCHWASH_API void hatchwash_list_preset_files(const HatchwashPreset *preset, HatchwashPathCallback callback,
                                               void *user_data);

/* The results are valid until the preset is changed or freed. */
HATCHWASH_API const char *hatchwash_get_preset_name(const HatchwashPreset *preset);
HATCHWASH_API const char *hatchwash_get_preset_description(const HatchwashPreset *preset);

/* Formats a preset file with every value and its help. Release `*text` with free(). */
HATCHWASH_API HatchwashStatus hatchwash_format_preset(HatchwashContext *context, const HatchwashPreset *preset,
                                                      char **text);

/* Formats the Markdown reference of one section type, or of all for NULL. Release `*text` with free(). */
HATCHWASH_API HatchwashStatus hatchwash_format_preset_reference(HatchwashContext *context, const char *section_type,
                                                                char **text);

#ifdef __cplusplus
}
#endif
#endif
