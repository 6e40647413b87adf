#include "preset/section_registry.h"

#include "core/suggestion.h"
#include "embedded/embedded.h"
#include "preset/animation.h"

#include <string.h>

static const char *const STAGE_NAMES[] = {
    [HW_STAGE_DRY] = "dry", [HW_STAGE_WET] = "wet", [HW_STAGE_LIGHTING] = "lighting", [HW_STAGE_MASK] = "mask"};
constexpr int STAGE_COUNT = G_N_ELEMENTS(STAGE_NAMES);

/* Of what hatchwash-layers(7) documents. */
constexpr int LAYER_API_VERSION = 1;
constexpr unsigned MAX_USER_PARAMETERS = 128;

typedef struct {
    GPtrArray *types;
    GPtrArray *common_parameters[STAGE_COUNT];
} Registry;

static bool parse_stage(const char *name, HwBlendStage *stage, GError **error) {
    for (*stage = HW_STAGE_DRY; *stage < STAGE_COUNT; ++*stage)
        if (g_str_equal(name, STAGE_NAMES[*stage]))
            return true;
    return hw_fail(error, HW_ERROR_INTERNAL, "unknown blend stage '%s'; expected dry, wet or lighting", name);
}

static const HwSectionType *look_up_type(const GPtrArray *types, const char *name) {
    for (unsigned i = 0; types && i < types->len; i++)
        if (g_ascii_strcasecmp(((HwSectionType *)types->pdata[i])->name, name) == 0)
            return types->pdata[i];
    return nullptr;
}

/* Handles `#pragma settings NAME HELP` and `#pragma layer NAME STAGE HELP`. Returns the type's parameter list. */
static GPtrArray *add_type(Registry *registry, const HwPragma *pragma, const char *path, GError **error) {
    bool is_layer = hw_is_pragma(pragma, "layer");
    HwBlendStage stage = HW_STAGE_SETTINGS;
    if (pragma->word_count != (is_layer ? 4 : 3) || look_up_type(registry->types, pragma->words[1])) {
        hw_fail(error, HW_ERROR_INTERNAL, "expected #pragma %s NAME %s\"HELP\", with a unique NAME", pragma->words[0],
                is_layer ? "STAGE " : "");
        return nullptr;
    }
    if (is_layer && !parse_stage(pragma->words[2], &stage, error))
        return nullptr;
    HwSectionType *type = g_atomic_rc_box_new(HwSectionType);
    *type = (HwSectionType){.name = g_strdup(pragma->words[1]),
                            .stage = stage,
                            .help = g_strdup(pragma->words[pragma->word_count - 1]),
                            .path = path,
                            .parameters = g_ptr_array_new()};
    g_ptr_array_add(registry->types, type);
    return type->parameters;
}

/* `destinations` holds the parameter lists that the file's last declaration selected. */
static bool apply_pragma(Registry *registry, const HwPragma *pragma, const char *path, GPtrArray *destinations,
                         GError **error) {
    if (hw_is_pragma(pragma, "layer") || hw_is_pragma(pragma, "settings")) {
        GPtrArray *parameters = add_type(registry, pragma, path, error);
        g_ptr_array_set_size(destinations, 1);
        destinations->pdata[0] = parameters;
        return parameters != nullptr;
    }
    if (hw_is_pragma(pragma, "common")) {
        g_ptr_array_set_size(destinations, 0);
        for (int i = 1; i < pragma->word_count; i++) {
            HwBlendStage stage;
            if (!parse_stage(pragma->words[i], &stage, error))
                return false;
            g_ptr_array_add(destinations, registry->common_parameters[stage]);
        }
    } else if (hw_is_pragma(pragma, "param")) {
        if (destinations->len == 0)
            return hw_fail(error, HW_ERROR_INTERNAL, "#pragma param must follow #pragma layer or #pragma settings");
        HwParameter *parameter = hw_parse_parameter(pragma, error);
        if (!parameter)
            return false;
        for (unsigned i = 0; i < destinations->len; i++)
            g_ptr_array_add(destinations->pdata[i], parameter);
    }
    return true;
}

static bool load_file(Registry *registry, const HwEmbeddedFile *file, GError **error) {
    g_autoptr(GArray) pragmas = hw_parse_pragmas(file->text, file->path, error);
    g_autoptr(GPtrArray) destinations = g_ptr_array_new();
    for (unsigned i = 0; pragmas && i < pragmas->len; i++) {
        const HwPragma *pragma = &g_array_index(pragmas, HwPragma, i);
        if (!apply_pragma(registry, pragma, file->path, destinations, error)) {
            g_prefix_error(error, "%s:%d: ", file->path, pragma->first_line);
            return false;
        }
    }
    return pragmas != nullptr;
}

static int get_sort_rank(const HwSectionType *type) {
    return g_str_equal(type->name, "preset")  ? 0
           : type->stage == HW_STAGE_SETTINGS ? 1
           : type->stage == HW_STAGE_MASK     ? 2
                                              : 3;
}

static int compare_types(const void *a, const void *b) {
    const HwSectionType *first = *(HwSectionType *const *)a, *second = *(HwSectionType *const *)b;
    int rank_difference = get_sort_rank(first) - get_sort_rank(second);
    return rank_difference ? rank_difference : strcmp(first->name, second->name);
}

static void append_common_parameters(HwSectionType *type, const Registry *registry) {
    type->own_parameter_count = type->parameters->len;
    g_ptr_array_extend(type->parameters, registry->common_parameters[type->stage], nullptr, nullptr);
}

static void *load_registry(void *) {
    Registry *registry = g_new(Registry, 1);
    registry->types = g_ptr_array_new();
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        registry->common_parameters[stage] = g_ptr_array_new();
    g_autoptr(GError) error = nullptr;
    for (const HwEmbeddedFile *file = hw_embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, HW_SHADER_DIRECTORY) && !load_file(registry, file, &error))
            g_error("%s", error->message);
    g_ptr_array_sort(registry->types, compare_types);
    for (unsigned i = 0; i < registry->types->len; i++)
        append_common_parameters(registry->types->pdata[i], registry);
    return registry;
}

static const Registry *get_registry(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load_registry, nullptr);
}

const GPtrArray *hw_get_section_types(void) {
    return get_registry()->types;
}

const GPtrArray *hw_get_common_parameters(HwBlendStage stage) {
    return get_registry()->common_parameters[stage];
}

const HwSectionType *hw_find_section_type(const char *name, const GPtrArray *user_types, GError **error) {
    const GPtrArray *const lists[] = {hw_get_section_types(), user_types};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t list = 0; list < G_N_ELEMENTS(lists) && lists[list]; list++) {
        const HwSectionType *type = look_up_type(lists[list], name);
        if (type)
            return type;
        for (unsigned i = 0; i < lists[list]->len; i++)
            g_ptr_array_add(names, ((HwSectionType *)lists[list]->pdata[i])->name);
    }
    g_autofree char *suggestion = hw_format_suggestion(name, names, 1);
    hw_fail(error, HW_ERROR_USAGE, "unknown section type \"%s\"%s", name, suggestion);
    return nullptr;
}

static bool check_identifier(const char *name, GError **error) {
    return g_regex_match_simple("^[a-z][a-z0-9]*(_[a-z0-9]+)*$", name, G_REGEX_RAW, 0) ||
           hw_fail(error, HW_ERROR_USAGE, "the name \"%s\" is not a lowercase identifier", name);
}

static bool check_api_version(const HwPragma *pragma, GError **error) {
    return (pragma->word_count == 2 &&
            g_ascii_string_to_signed(pragma->words[1], 10, 1, LAYER_API_VERSION, nullptr, nullptr)) ||
           hw_fail(error, HW_ERROR_USAGE,
                   "this hatchwash has version %d of the layer API; a later one needs a newer hatchwash",
                   LAYER_API_VERSION);
}

static bool check_user_type(const HwSectionType *type, GError **error) {
    if (type->stage != HW_STAGE_DRY && type->stage != HW_STAGE_WET)
        return hw_fail(error, HW_ERROR_USAGE, "the stage must be dry or wet");
    if (look_up_type(hw_get_section_types(), type->name))
        return hw_fail(error, HW_ERROR_USAGE, "[%s] is a built-in type; choose another name", type->name);
    return check_identifier(type->name, error);
}

static bool check_last_parameter(const HwSectionType *type, GError **error) {
    const GPtrArray *own = type->parameters, *common = hw_get_common_parameters(type->stage);
    const HwParameter *parameter = own->pdata[own->len - 1];
    if (own->len > MAX_USER_PARAMETERS)
        return hw_fail(error, HW_ERROR_USAGE, "a layer type can have at most %u parameters", MAX_USER_PARAMETERS);
    if (parameter->type > HW_PARAMETER_MASK)
        return hw_fail(error, HW_ERROR_USAGE, "a shader cannot read a parameter of this type");
    for (unsigned i = 0; i < common->len + own->len - 1; i++) {
        const HwParameter *other = i < common->len ? common->pdata[i] : own->pdata[i - common->len];
        if (g_str_equal(other->name, parameter->name))
            return hw_fail(error, HW_ERROR_USAGE, "the layer already has a key \"%s\"", parameter->name);
    }
    g_autofree char *directory = g_path_get_dirname(type->path);
    g_autoptr(HwValue) value = hw_parse_value(parameter, parameter->default_text, directory, error);
    if (!value)
        g_prefix_error(error, "invalid default, or no range=MIN..MAX: ");
    return value && check_identifier(parameter->name, error);
}

static bool apply_user_pragma(Registry *registry, const HwPragma *pragma, const char *path, GPtrArray *destinations,
                              GError **error) {
    if (hw_is_pragma(pragma, "api"))
        return check_api_version(pragma, error);
    if (hw_is_pragma(pragma, "settings") || hw_is_pragma(pragma, "common") ||
        (hw_is_pragma(pragma, "layer") && registry->types->len > 0))
        return hw_fail(error, HW_ERROR_USAGE, "a layer file declares one layer type, and no other section");
    if (!apply_pragma(registry, pragma, path, destinations, error))
        return false;
    if (hw_is_pragma(pragma, "layer"))
        return check_user_type(registry->types->pdata[0], error);
    return !hw_is_pragma(pragma, "param") || check_last_parameter(registry->types->pdata[0], error);
}

HwSectionType *hw_parse_layer_type(GPtrArray *sources, GError **error) {
    const HwShaderSource *source = sources->pdata[0];
    g_autoptr(GPtrArray) types = g_ptr_array_new_with_free_func((GDestroyNotify)hw_unref_layer_type);
    g_autoptr(GPtrArray) destinations = g_ptr_array_new();
    g_autoptr(GArray) pragmas = hw_parse_pragmas(source->text, source->path, error);
    bool is_valid = pragmas != nullptr;
    for (unsigned i = 0; is_valid && i < pragmas->len; i++) {
        const HwPragma *pragma = &g_array_index(pragmas, HwPragma, i);
        is_valid = apply_user_pragma(&(Registry){types}, pragma, source->path, destinations, error);
        if (!is_valid)
            g_prefix_error(error, "%s:%d: ", source->path, pragma->first_line);
    }
    if (is_valid && types->len == 0)
        is_valid = hw_fail(error, HW_ERROR_USAGE, "%s:1: expected #pragma layer NAME STAGE \"HELP\"", source->path);
    HwSectionType *type = types->len > 0 ? types->pdata[0] : nullptr;
    if (type)
        append_common_parameters(type, get_registry());
    if (!is_valid) {
        if (error)
            (*error)->code = HW_ERROR_USAGE;
        return nullptr;
    }
    type->sources = g_ptr_array_ref(sources);
    return hw_ref_layer_type(type);
}

HwSectionType *hw_ref_layer_type(HwSectionType *type) {
    return g_atomic_rc_box_acquire(type);
}

static void clear_layer_type(void *data) {
    HwSectionType *type = data;
    for (unsigned i = 0; i < type->own_parameter_count; i++)
        hw_free_parameter(type->parameters->pdata[i]);
    g_ptr_array_unref(type->parameters);
    g_clear_pointer(&type->sources, g_ptr_array_unref);
    g_free(type->name);
    g_free(type->help);
}

void hw_unref_layer_type(HwSectionType *type) {
    g_atomic_rc_box_release_full(type, clear_layer_type);
}
