#include "color/color_management.h"

#include "color/builtin_config.h"
#include "color/lut_file.h"
#include "core/digest.h"

#include <glib/gstdio.h>

constexpr int MAX_CONFIG_BYTES = 16 << 20;
constexpr int MAX_LISTED_SPACES = 30;

static const struct {
    const char *key;
    size_t offset;
} OPTIONS[] = {
    {"ocio-config", offsetof(HwColorOptions, config)},
    {"color-space", offsetof(HwColorOptions, input_space)},
    {"output-color-space", offsetof(HwColorOptions, output_space)},
    {"display", offsetof(HwColorOptions, view.display)},
    {"view", offsetof(HwColorOptions, view.view)},
    {"look", offsetof(HwColorOptions, view.look)},
    {"view-lut", offsetof(HwColorOptions, view_lut)},
};

/* A space of the user's config, and the built-in space that equals it. */
typedef struct {
    const char *user, *builtin;
} Interchange;

/* The first that a config has is used. Only the last is an assumption. */
static const Interchange INTERCHANGES[] = {
    {"aces_interchange", "ACES2065-1"},         {"lin_rec709", HW_WORKING_COLOR_SPACE},
    {"Linear Rec.709", HW_WORKING_COLOR_SPACE}, {"ACES2065-1", "ACES2065-1"},
    {"ACES - ACES2065-1", "ACES2065-1"},        {"ACEScg", "ACEScg"},
    {"scene_linear", HW_WORKING_COLOR_SPACE},
};

typedef struct {
    const HwOcioAdapter *ocio;
    const HwColorOptions *options;
    const char *user_path; /* null if there is no config */
    HwOcioConfig *builtin, *user;
    const Interchange *interchange; /* of `user` */
} Configs;

const char **hw_find_color_option(HwColorOptions *options, const char *key) {
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        if (strcmp(key, OPTIONS[i].key) == 0)
            return &G_STRUCT_MEMBER(const char *, options, OPTIONS[i].offset);
    return nullptr;
}

void hw_list_color_options(GPtrArray *keys) {
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        g_ptr_array_add(keys, (void *)OPTIONS[i].key);
}

static bool fail_in_config(const Configs *configs, char *message, GError **error) {
    hw_fail_with_ocio_message(error, message);
    g_prefix_error(error, "OpenColorIO config %s: ", configs->user_path ? configs->user_path : "(built-in)");
    return false;
}

static bool load_user_config(Configs *configs, GError **error) {
    if (configs->user)
        return true;
    GStatBuf status;
    char *message = nullptr;
    if (g_stat(configs->user_path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > MAX_CONFIG_BYTES))
        return fail_in_config(
            configs, g_strdup_printf("it must be a regular file of at most %d MB", MAX_CONFIG_BYTES >> 20), error);
    configs->user = configs->ocio->read_config(configs->user_path, &message);
    if (!configs->user)
        return fail_in_config(configs, message, error);
    for (size_t i = 0; i < G_N_ELEMENTS(INTERCHANGES) && !configs->interchange; i++)
        if (configs->ocio->find_color_space(configs->user, INTERCHANGES[i].user))
            configs->interchange = &INTERCHANGES[i];
    return configs->interchange ||
           fail_in_config(configs, g_strdup("it needs the role aces_interchange or scene_linear"), error);
}

static bool append_conversion(const Configs *configs, HwColorTransform *transform, const HwOcioConfig *config,
                              const char *source, const char *destination, GError **error) {
    char *message = nullptr;
    return configs->ocio->append_conversion(transform->chain, config, source, destination, &message) ||
           fail_in_config(configs, message, error);
}

static bool fail_unknown_space(const Configs *configs, const char *name, GError **error) {
    g_autoptr(GString) names = g_string_new(nullptr);
    const char *known;
    for (int i = 0; (known = configs->ocio->get_color_space_name(configs->user ? configs->user : configs->builtin, i));
         i++)
        if (i <= MAX_LISTED_SPACES)
            g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", i < MAX_LISTED_SPACES ? known : "...");
    return hw_fail(error, HW_ERROR_USAGE, "unknown color space '%s'; %s: %s", name,
                   configs->user ? "the config has" : "pass --ocio-config, or one of", names->str);
}

/* --ocio-config takes precedence over the built-in spaces, and those over $OCIO, which may be too new to read. */
static bool append_space(Configs *configs, HwColorTransform *transform, const char *name, bool is_output,
                         GError **error) {
    bool is_builtin = configs->ocio->find_color_space(configs->builtin, name);
    if (!is_builtin && configs->user_path && !load_user_config(configs, error))
        return false;
    bool is_user = configs->user && (configs->options->config || !is_builtin) &&
                   configs->ocio->find_color_space(configs->user, name);
    if (!is_user && !is_builtin)
        return fail_unknown_space(configs, name, error);
    const char *builtin_name = is_user ? configs->interchange->builtin : name;
    if (is_output)
        return append_conversion(configs, transform, configs->builtin, HW_WORKING_COLOR_SPACE, builtin_name, error) &&
               (!is_user ||
                append_conversion(configs, transform, configs->user, configs->interchange->user, name, error));
    return (!is_user ||
            append_conversion(configs, transform, configs->user, name, configs->interchange->user, error)) &&
           append_conversion(configs, transform, configs->builtin, builtin_name, HW_WORKING_COLOR_SPACE, error);
}

static HwColorTransform *create_space_transform(Configs *configs, const char *name, bool is_output, GError **error) {
    g_autoptr(HwColorTransform) transform = hw_create_color_transform(error);
    if (!transform || !append_space(configs, transform, name, is_output, error)) {
        g_prefix_error(error, "--%s: ", is_output ? "output-color-space" : "color-space");
        return nullptr;
    }
    hw_measure_color_transform(transform);
    return g_steal_pointer(&transform);
}

static bool has_config_view(const HwColorOptions *options) {
    return options->view.display || options->view.view || options->view.look;
}

static bool append_view(Configs *configs, HwColorTransform *transform, GError **error) {
    const HwColorOptions *options = configs->options;
    if (options->view_lut && has_config_view(options))
        return hw_fail(error, HW_ERROR_USAGE, "--view-lut is a baked view; remove it, or --view, --display and --look");
    if (options->view_lut)
        return hw_read_lut_file(options->view_lut, transform, transform, &(int){}, error);
    if (!configs->user_path)
        return hw_fail(error, HW_ERROR_USAGE,
                       "--view, --display and --look need an OpenColorIO config; pass --ocio-config, or set OCIO");
    char *message = nullptr;
    return load_user_config(configs, error) &&
           append_conversion(configs, transform, configs->builtin, HW_WORKING_COLOR_SPACE,
                             configs->interchange->builtin, error) &&
           (configs->ocio->append_view(transform->chain, configs->user, configs->interchange->user, &options->view,
                                       &message) ||
            fail_in_config(configs, message, error));
}

static bool create_transforms(HwColorManagement *color, Configs *configs, GError **error) {
    const HwColorOptions *options = configs->options;
    if ((options->config && !load_user_config(configs, error)) ||
        (options->input_space &&
         !(color->input = create_space_transform(configs, options->input_space, false, error))) ||
        (options->output_space &&
         !(color->output = create_space_transform(configs, options->output_space, true, error))))
        return false;
    if (options->view_lut || has_config_view(options)) {
        g_autoptr(HwColorTransform) transform = hw_create_color_transform(error);
        if (!transform || !append_view(configs, transform, error))
            return false;
        color->view = hw_bake_view_lut(transform);
    }
    color->input_space = g_strdup(options->input_space);
    color->output_space = g_strdup(options->output_space);
    if (options->output_space)
        color->output_interop_id = g_strdup(configs->ocio->find_color_space(configs->builtin, options->output_space));
    uint64_t digests[] = {color->input ? color->input->digest : 0, color->output ? color->output->digest : 0,
                          color->view ? hw_digest_view_lut(color->view) : 0};
    color->digest = color->input || color->output || color->view ? hw_digest_bytes(0, digests, sizeof digests) : 0;
    return true;
}

bool hw_init_color_management(HwColorManagement *color, const HwColorOptions *options, GError **error) {
    if (!options->config && !options->input_space && !options->output_space && !options->view_lut &&
        !has_config_view(options))
        return true;
    const char *variable = g_getenv("OCIO");
    Configs configs = {hw_load_ocio(error), options,
                       .user_path = options->config         ? options->config
                                    : variable && *variable ? variable
                                                            : nullptr};
    if (!configs.ocio)
        return false;
    char *message = nullptr;
    configs.builtin = configs.ocio->parse_config(hw_builtin_ocio_config, &message);
    bool success =
        configs.builtin ? create_transforms(color, &configs, error) : hw_fail_with_ocio_message(error, message);
    configs.ocio->free_config(configs.builtin);
    configs.ocio->free_config(configs.user);
    return success;
}

void hw_clear_color_management(HwColorManagement *color) {
    g_free(color->input_space);
    g_free(color->output_space);
    g_free(color->output_interop_id);
    hw_free_color_transform(color->input);
    hw_free_color_transform(color->output);
    hw_free_view_lut(color->view);
    *color = (HwColorManagement){};
}
