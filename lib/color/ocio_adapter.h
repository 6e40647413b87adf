/* The C interface of the plugin that wraps OpenColorIO. A function that fails sets `message`, to be freed with g_free.
 */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct HwOcioConfig HwOcioConfig;

/* A sequence of processors; initially the identity. */
typedef struct HwOcioChain HwOcioChain;

/* Null selects the config's default. */
typedef struct {
    const char *display, *view, *look;
} HwOcioView;

typedef struct {
    HwOcioConfig *(*read_config)(const char *path, char **message);
    HwOcioConfig *(*parse_config)(const char *text, char **message);
    void (*free_config)(HwOcioConfig *config);
    /* `name` may be an alias or a role. Returns the color space's first alias, "" if it has none, or null if there is
     * no such space. */
    const char *(*find_color_space)(const HwOcioConfig *config, const char *name);
    /* Returns null past the last one. */
    const char *(*get_color_space_name)(const HwOcioConfig *config, int index);

    HwOcioChain *(*create_chain)(void);
    void (*free_chain)(HwOcioChain *chain);
    bool (*append_conversion)(HwOcioChain *chain, const HwOcioConfig *config, const char *source,
                              const char *destination, char **message);
    bool (*append_view)(HwOcioChain *chain, const HwOcioConfig *config, const char *source, const HwOcioView *view,
                        char **message);
    /* Appends the file's leading per-channel operations to `curves`, and the others to `table`; these may be the same
     * chain. Sets `grid_size` to that of the 3D table that follows the curves, or to 0. */
    bool (*append_file)(HwOcioChain *curves, HwOcioChain *table, const char *path, int *grid_size, char **message);
    /* Transforms `count` pixels in place. `stride` is in floats. Thread-safe. */
    void (*apply_chain)(const HwOcioChain *chain, float *const channels[3], int count, int stride);
    bool (*is_identity)(const HwOcioChain *chain);
} HwOcioAdapter;

/* The plugin's only exported symbol. */
__attribute__((visibility("default"))) extern const HwOcioAdapter hw_ocio_adapter;

G_END_DECLS
