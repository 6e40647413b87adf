#include "shot/profile_json.h"

#include "core/suggestion.h"

#include <string.h>

const char *const hw_camera_source_names[] = {
    [HW_CAMERA_ASSUMED] = "assumed",        [HW_CAMERA_FROM_NORMALS] = "normal and depth",
    [HW_CAMERA_FROM_POSITION] = "position", [HW_CAMERA_FROM_HEADER] = "header",
    [HW_CAMERA_FROM_USER] = "shot file",    nullptr};
static const char *const LENS_SOURCE_NAMES[] = {[HW_LENS_CONSTANT] = "constant",
                                                [HW_LENS_FITTED] = "fitted",
                                                [HW_LENS_FROM_HEADER] = "header",
                                                [HW_LENS_FROM_USER] = "user",
                                                nullptr};
static const char *const AXIS_NAMES[] = {"x", "y", "z", nullptr};

static const char PASSES_KEY[] = "passes";
/* Detection can disable only the passes that it samples. */
constexpr HwPass LAST_SAMPLED_PASS = HW_PASS_BEAUTY;
constexpr double MAX_MAGNITUDE = 1e12;
constexpr double MAX_STOPS = 30;
constexpr double MAX_CENTER_OFFSET = 1e3;

/* A bool, an int or enum that indexes `choices`, or `count` doubles. */
typedef struct {
    const char *key;
    size_t offset;
    const char *const *choices;
    size_t count;
    double min, max;
    size_t flag_offset; /* of a bool that is false if the value is null; 0 if it cannot be null */
    bool is_scene;
} Field;

#define MEMBER(name) offsetof(HwShotProfile, name)
#define PARAMETER(name) MEMBER(detection.parameters.name)

static const Field FIELDS[] = {
    {"alpha", PARAMETER(use_alpha)},
    {"srgb_normals", PARAMETER(normals_are_srgb)},
    {"clipped_normal_axis", PARAMETER(clipped_normal_axis), AXIS_NAMES},
    {"back_faces", PARAMETER(flip_back_faces)},
    {"background_normals", PARAMETER(background_has_normals)},
    {"premultiplied_depth", PARAMETER(geometry_is_premultiplied)},
    {"finite_background", PARAMETER(infinite_depth_is_invalid)},
    {"noisy_depth", PARAMETER(depth_is_noisy)},
    {"soft_depth", PARAMETER(depth_is_soft)},
    {"mist_exponent", MEMBER(detection.mist_exponent), .count = 1, 0, 2},
    {"depth_origin", PARAMETER(depth_origin), .count = 1, 0, MAX_MAGNITUDE},

    {"pose_source", MEMBER(detection.camera_source), hw_camera_source_names},
    {"lens_source", MEMBER(lens_source), LENS_SOURCE_NAMES},
    {"orthographic", MEMBER(detection.camera.orthographic)},
    {"equirectangular", MEMBER(detection.camera.equirectangular)},
    {"mirrored_header", MEMBER(detection.header_is_mirrored)},
    {"lens", MEMBER(detection.camera.scale), .count = 1, 1 / MAX_MAGNITUDE, MAX_MAGNITUDE, MEMBER(has_lens)},
    {"centre", MEMBER(detection.camera.center), .count = 2, -MAX_CENTER_OFFSET, MAX_CENTER_OFFSET, MEMBER(has_lens)},
    {"axes", MEMBER(detection.camera.axes), .count = 9, -1, 1, MEMBER(has_pose)},
    {"eye", MEMBER(detection.camera.eye), .count = 3, -MAX_MAGNITUDE, MAX_MAGNITUDE, MEMBER(has_pose)},
    {"fixed_heading", MEMBER(fixed_heading)},
    {"fixed_background", MEMBER(scene.fixed_background)},

    {"scene_scale", MEMBER(scene.scale), .count = 1, 0, MAX_MAGNITUDE, .is_scene = true},
    {"light_level", MEMBER(scene.light_level), .count = 1, -MAX_STOPS, MAX_STOPS, .is_scene = true},
    {"shadow_light", MEMBER(scene.shadow_light), .count = 1, 0, G_MAXFLOAT, .is_scene = true},
    {"key_light", MEMBER(scene.key_light), .count = 1, 0, G_MAXFLOAT, .is_scene = true},
    {"background_variation", MEMBER(scene.background_variation), .count = 1, 0, 1, .is_scene = true},
    {"background_color", MEMBER(scene.background_color), .count = 3, 0, G_MAXFLOAT, MEMBER(scene.has_background_color),
     true},
};

static json_t *serialize_field(const Field *field, const char *profile) {
    const void *member = profile + field->offset;
    if (field->flag_offset && !*(const bool *)(profile + field->flag_offset))
        return json_null();
    if (field->choices)
        return json_string(field->choices[*(const int *)member]);
    if (field->count <= 1)
        return field->count ? json_real(*(const double *)member) : json_boolean(*(const bool *)member);
    json_t *numbers = json_array();
    for (size_t i = 0; i < field->count; i++)
        json_array_append_new(numbers, json_real(((const double *)member)[i]));
    return numbers;
}

json_t *hw_serialize_profile(const HwShotProfile *profile, const HwPassBindings *bindings) {
    json_t *object = json_object(), *passes = json_object();
    for (HwPass pass = 0; pass <= LAST_SAMPLED_PASS; pass++)
        if (hw_has_pass(bindings, pass))
            json_object_set_new(passes, hw_pass_names[pass],
                                json_boolean(hw_uses_pass(&profile->detection.parameters, pass)));
    json_object_set_new(object, PASSES_KEY, passes);
    for (const Field *field = FIELDS; field < FIELDS + G_N_ELEMENTS(FIELDS); field++)
        json_object_set_new(object, field->key, serialize_field(field, (const char *)profile));
    return object;
}

/* Returns the index of the choice, or -1. */
static int find_choice(const Field *field, const json_t *value) {
    for (int i = 0; field->choices[i]; i++)
        if (g_strcmp0(field->choices[i], json_string_value(value)) == 0)
            return i;
    return -1;
}

static const json_t *get_number(const Field *field, const json_t *value, size_t index) {
    return field->count > 1 ? json_array_get(value, index) : value;
}

static bool validate_field(const Field *field, const json_t *value, GError **error) {
    if (field->flag_offset && json_is_null(value))
        return true;
    if (field->choices) {
        g_autofree char *list = g_strjoinv(", ", (char **)field->choices);
        return find_choice(field, value) >= 0 || hw_fail(error, HW_ERROR_USAGE, "expected one of: %s", list);
    }
    if (field->count == 0)
        return json_is_boolean(value) || hw_fail(error, HW_ERROR_USAGE, "expected true or false");
    bool is_valid = field->count == 1 || json_array_size(value) == field->count;
    for (size_t i = 0; i < field->count; i++) {
        const json_t *number = get_number(field, value, i);
        is_valid &= json_is_number(number) && json_number_value(number) >= field->min &&
                    json_number_value(number) <= field->max;
    }
    return is_valid || hw_fail(error, HW_ERROR_USAGE, "expected %zu number%s from %g to %g", field->count,
                               field->count > 1 ? "s" : "", field->min, field->max);
}

static bool validate_passes(const json_t *passes, GError **error) {
    size_t valid_count = 0;
    for (HwPass pass = 0; pass <= LAST_SAMPLED_PASS; pass++)
        valid_count += json_is_boolean(json_object_get(passes, hw_pass_names[pass]));
    return (json_is_object(passes) && valid_count == json_object_size(passes)) ||
           hw_fail(error, HW_ERROR_USAGE,
                   "expected an object with true or false for each pass, as `inspect` prints it");
}

static bool validate_member(const char *key, const json_t *value, GError **error) {
    if (strcmp(key, PASSES_KEY) == 0)
        return validate_passes(value, error);
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (const Field *field = FIELDS; field < FIELDS + G_N_ELEMENTS(FIELDS); field++) {
        if (strcmp(key, field->key) == 0)
            return validate_field(field, value, error);
        g_ptr_array_add(keys, (void *)field->key);
    }
    g_autofree char *suggestion = hw_format_suggestion(key, keys, 1);
    return hw_fail(error, HW_ERROR_USAGE, "unknown key%s", suggestion);
}

/* The values that share a flag are only valid together. */
static bool validate_groups(const json_t *object, GError **error) {
    for (const Field *field = FIELDS + 1; field < FIELDS + G_N_ELEMENTS(FIELDS); field++) {
        const json_t *first = json_object_get(object, field[-1].key), *second = json_object_get(object, field->key);
        if (field->flag_offset && field->flag_offset == field[-1].flag_offset &&
            (!first != !second || json_is_null(first) != json_is_null(second)))
            return hw_fail(error, HW_ERROR_USAGE, "give both \"%s\" and \"%s\", or neither", field[-1].key, field->key);
    }
    HwShotProfile profile = {};
    hw_apply_profile(object, false, &profile);
    return !profile.has_pose || hw_validate_camera_pose(&profile.detection.camera, error);
}

bool hw_validate_profile(const json_t *object, GError **error) {
    if (!json_is_object(object))
        return hw_fail(error, HW_ERROR_USAGE, "expected an object");
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)object, key, value) {
        if (!validate_member(key, value, error)) {
            g_prefix_error(error, "\"%s\": ", key);
            return false;
        }
    }
    return validate_groups(object, error);
}

bool hw_is_profile_complete(const json_t *object) {
    return json_object_size(object) == G_N_ELEMENTS(FIELDS) + 1;
}

bool hw_profile_matches_passes(const json_t *object, const HwPassBindings *bindings) {
    const json_t *passes = json_object_get(object, PASSES_KEY);
    for (HwPass pass = 0; pass <= LAST_SAMPLED_PASS && passes; pass++)
        if (hw_has_pass(bindings, pass) != (json_object_get(passes, hw_pass_names[pass]) != nullptr))
            return false;
    return true;
}

static void apply_field(const Field *field, const json_t *value, char *profile) {
    void *member = profile + field->offset;
    if (field->flag_offset)
        *(bool *)(profile + field->flag_offset) = !json_is_null(value);
    if (field->choices)
        *(int *)member = find_choice(field, value);
    else if (field->count == 0)
        *(bool *)member = json_is_true(value);
    for (size_t i = 0; i < field->count; i++)
        ((double *)member)[i] = json_number_value(get_number(field, value, i));
}

void hw_apply_profile(const json_t *object, bool scene_only, HwShotProfile *profile) {
    for (const Field *field = FIELDS; field < FIELDS + G_N_ELEMENTS(FIELDS); field++) {
        const json_t *value = json_object_get(object, field->key);
        if (value && (field->is_scene || !scene_only))
            apply_field(field, value, (char *)profile);
    }
    HwDecodeParameters *parameters = &profile->detection.parameters;
    for (HwPass pass = 0; pass <= LAST_SAMPLED_PASS && !scene_only; pass++) {
        const json_t *is_used = json_object_get(json_object_get(object, PASSES_KEY), hw_pass_names[pass]);
        if (is_used)
            parameters->passes = (parameters->passes & ~(1U << pass)) | (unsigned)json_is_true(is_used) << pass;
    }
}
