#include "shot/shot_file.h"

#include "core/frame_range.h"
#include "core/limits.h"
#include "core/suggestion.h"
#include "shot/convention_options.h"
#include "shot/json_stream.h"
#include "shot/profile_json.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static constexpr int MAX_FILE_BYTES = 500'000'000;
static constexpr int MAX_FRAME_RATE = 1000;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* What `inspect --json` prints for information, at the top level and in "camera". */
static const char *const REPORT_KEYS[] = {"width",        "height",
                                          "frames",       "still",
                                          "fps",          "renderer",
                                          "view_layer",   "stereo_view",
                                          "stereo_views", "pixel_aspect_ratio",
                                          "passes",       "derived",
                                          "missing",      "cryptomatte",
                                          "assumed",      "suggested_exposure",
                                          "mask_layers",  "sampled_frames",
                                          "color_space",  nullptr};
static const char *const CAMERA_REPORT_KEYS[] = {"source", "frame", "eye", "forward", "up", nullptr};

typedef struct {
    const HwShotFileSpec *spec;
    HwShotFile *file;
    GHashTable *seen_keys;            /* "SECTION/KEY" */
    char *report_key;                 /* the first of REPORT_KEYS in the file, or null */
    char *top_level_key;              /* the first camera key outside "camera", or null */
    HwConventions camera_conventions; /* only the projection */
    double max_unitless_fov;          /* 0 if there is none */
    HwTrackKey track;                 /* the one that is being read */
    int track_frame_count;
    bool is_run_report; /* it starts with "version", as a file of --report does */
} Parser;

static bool parse_numbers(const json_t *array, size_t count, double *numbers) {
    for (size_t i = 0; i < count; i++) {
        if (!json_is_number(json_array_get(array, i)))
            return false;
        numbers[i] = json_number_value(json_array_get(array, i));
    }
    return json_array_size(array) == count;
}

/* Returns a string's trimmed text, or any other value as JSON. */
static char *convert_to_text(const json_t *value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (json_is_number(value))
        return g_strdup(g_ascii_dtostr(digits, sizeof digits, json_number_value(value)));
    return json_is_string(value) ? g_strstrip(g_strdup(json_string_value(value))) : json_dumps(value, JSON_ENCODE_ANY);
}

/* The components are the three axes and the eye of a HwCamera. */
static bool parse_pose(Parser *, const json_t *value, double *components, GError **error) {
    double rows[4][4];
    size_t row_count = json_array_size(value);
    bool has_shape = row_count == 3 || row_count == 4;
    for (size_t i = 0; has_shape && i < row_count; i++)
        has_shape = parse_numbers(json_array_get(value, i), 4, rows[i]);
    if (!has_shape)
        return hw_fail(error, HW_ERROR_USAGE, "expected three or four rows of four numbers");
    HwCamera camera = {};
    if (!hw_set_camera_pose(&camera, rows, (int)row_count, error))
        return false;
    memcpy(components, &camera.axes, sizeof camera.axes);
    memcpy(components + 9, &camera.eye, sizeof camera.eye);
    return true;
}

/* The component is the focal length. */
static bool parse_fov(Parser *parser, const json_t *value, double *components, GError **error) {
    g_autofree char *text = convert_to_text(value);
    double degrees;
    bool has_unit;
    if (!hw_parse_fov(text, &degrees, &has_unit, error))
        return false;
    if (!has_unit)
        parser->max_unitless_fov = MAX(parser->max_unitless_fov, degrees);
    components[0] = hw_convert_fov_to_focal(degrees);
    return hw_validate_camera_lens(&(HwCamera){.scale = components[0]}, error);
}

static bool parse_scale(Parser *, const json_t *value, double *components, GError **error) {
    components[0] = json_number_value(value);
    return hw_is_valid_scale(components[0]) || hw_fail(error, HW_ERROR_USAGE, "expected a positive number");
}

static bool parse_center(Parser *, const json_t *value, double *components, GError **error) {
    if (!parse_numbers(value, 2, components))
        return hw_fail(error, HW_ERROR_USAGE, "expected two numbers, in image widths");
    return hw_validate_camera_lens(&(HwCamera){.scale = 1, .center = {components[0], components[1]}}, error);
}

static const struct {
    const char *key;
    int component_count;
    bool (*parse)(Parser *parser, const json_t *value, double *components, GError **error);
} TRACKS[HW_TRACK_COUNT] = {
    [HW_TRACK_POSE] = {"matrix_world", 12, parse_pose}, [HW_TRACK_FOV] = {"horizontal_fov", 1, parse_fov},
    [HW_TRACK_FOCAL] = {"focal", 1, parse_scale},       [HW_TRACK_VIEW_WIDTH] = {"view_width", 1, parse_scale},
    [HW_TRACK_CENTER] = {"centre", 2, parse_center},
};

/* Returns HW_TRACK_COUNT if `key` is not that of a track. */
static HwTrackKey find_track(const char *key) {
    HwTrackKey track = 0;
    while (track < HW_TRACK_COUNT && strcmp(key, TRACKS[track].key) != 0)
        track++;
    return track;
}

static bool prefix_key(GError **error, const char *key) {
    g_prefix_error(error, "\"%s\": ", key);
    return false;
}

static bool check_unique_key(Parser *parser, const char *section, const char *key, GError **error) {
    return g_hash_table_add(parser->seen_keys, g_strconcat(section, "/", key, nullptr)) ||
           hw_fail(error, HW_ERROR_USAGE, "the key \"%s\" occurs twice", key);
}

static bool has_key(const Parser *parser, const char *section_and_key) {
    return g_hash_table_contains(parser->seen_keys, section_and_key);
}

/* `known_keys` are the candidates for a suggestion. */
static bool fail_unknown_key(const char *key, const GPtrArray *known_keys, GError **error) {
    g_autoptr(GPtrArray) longer_keys = g_ptr_array_new();
    for (unsigned i = 0; i < known_keys->len; i++)
        if (strstr(known_keys->pdata[i], key))
            g_ptr_array_add(longer_keys, known_keys->pdata[i]);
    g_autofree char *suggestion = hw_format_suggestion(key, longer_keys->len > 0 ? longer_keys : known_keys, 1);
    return hw_fail(error, HW_ERROR_USAGE, "unknown key \"%s\"%s See Shot files in hatchwash-passes(7)", key,
                   suggestion);
}

static GPtrArray *list_camera_keys(void) {
    GPtrArray *keys = g_ptr_array_new();
    for (HwTrackKey track = 0; track < HW_TRACK_COUNT; track++)
        g_ptr_array_add(keys, (void *)TRACKS[track].key);
    g_ptr_array_add(keys, "projection");
    return keys;
}

static bool read_frame_value(FILE *stream, const char *key, void *data, GError **error) {
    Parser *parser = data;
    int64_t frame;
    if (!g_ascii_string_to_signed(key, 10, -HW_MAX_FRAME_NUMBER, HW_MAX_FRAME_NUMBER, &frame, nullptr))
        return hw_fail(error, HW_ERROR_USAGE, "the key \"%s\" is not a frame number", key);
    if (++parser->track_frame_count > HW_MAX_FRAMES)
        return hw_fail(error, HW_ERROR_INPUT, "the frames exceed the limit of one million; split the shot");
    json_auto_t *value = hw_read_json_value(stream, error);
    double components[HW_MAX_TRACK_COMPONENTS];
    if (!value || !TRACKS[parser->track].parse(parser, value, components, error)) {
        g_prefix_error(error, "frame %d: ", (int)frame);
        return false;
    }
    if (frame >= parser->spec->first_frame && frame <= parser->spec->last_frame)
        hw_add_track_sample(&parser->file->tracks[parser->track], (int)frame, components);
    return true;
}

static bool read_per_frame_track(FILE *stream, Parser *parser, HwTrackKey key, GError **error) {
    HwCameraTrack *track = &parser->file->tracks[key];
    hw_init_camera_track(track, TRACKS[key].component_count, true);
    parser->track = key;
    parser->track_frame_count = 0;
    return hw_read_json_members(stream, read_frame_value, parser, error) && hw_sort_camera_track(track, error);
}

static bool parse_constant_track(Parser *parser, HwTrackKey key, const json_t *value, GError **error) {
    double components[HW_MAX_TRACK_COMPONENTS];
    if (!TRACKS[key].parse(parser, value, components, error))
        return false;
    hw_init_camera_track(&parser->file->tracks[key], TRACKS[key].component_count, false);
    hw_add_track_sample(&parser->file->tracks[key], 0, components);
    return true;
}

static bool parse_projection(Parser *parser, const json_t *value, GError **error) {
    g_autofree char *text = convert_to_text(value);
    return hw_parse_convention(&parser->camera_conventions, "projection", text, error);
}

static bool read_camera_member(FILE *stream, const char *key, void *data, GError **error) {
    Parser *parser = data;
    HwTrackKey track = find_track(key);
    bool is_projection = strcmp(key, "projection") == 0;
    if (track == HW_TRACK_COUNT && !is_projection && !g_strv_contains(CAMERA_REPORT_KEYS, key)) {
        g_autoptr(GPtrArray) known_keys = list_camera_keys();
        return fail_unknown_key(key, known_keys, error);
    }
    if (!check_unique_key(parser, "camera", key, error))
        return false;
    if (track != HW_TRACK_COUNT && hw_is_json_object_next(stream))
        return read_per_frame_track(stream, parser, track, error) || prefix_key(error, key);

    json_auto_t *value = hw_read_json_value(stream, error);
    if (!value)
        return false;
    json_object_set(parser->file->camera_constants, key, value);
    if (json_is_null(value) || (track == HW_TRACK_COUNT && !is_projection))
        return true;
    return (is_projection ? parse_projection(parser, value, error)
                          : parse_constant_track(parser, track, value, error)) ||
           prefix_key(error, key);
}

static bool read_convention(FILE *stream, const char *key, void *data, GError **error) {
    Parser *parser = data;
    if (!hw_is_convention_option(key)) {
        g_autoptr(GPtrArray) known_keys = g_ptr_array_new();
        hw_list_convention_options(known_keys);
        return fail_unknown_key(key, known_keys, error);
    }
    json_auto_t *value = hw_read_json_value(stream, error);
    if (!value || !check_unique_key(parser, "conventions", key, error))
        return false;
    g_autofree char *text = convert_to_text(value);
    return json_is_null(value) || hw_parse_convention(&parser->file->conventions, key, text, error) ||
           prefix_key(error, key);
}

/* The Blender add-on writes the frame rate as [numerator, denominator]. */
static bool parse_frame_rate(const json_t *value, int fps[2], GError **error) {
    json_int_t numerator = json_integer_value(json_array_get(value, 0));
    json_int_t denominator = json_integer_value(json_array_get(value, 1));
    if (json_array_size(value) != 2 || MIN(numerator, denominator) < 1 || MAX(numerator, denominator) > G_MAXINT ||
        numerator > MAX_FRAME_RATE * denominator)
        return hw_fail(error, HW_ERROR_USAGE, "\"fps\": expected a numerator and a denominator, such as [24, 1]");
    fps[0] = (int)numerator;
    fps[1] = (int)denominator;
    return true;
}

static bool read_report_member(FILE *stream, Parser *parser, const char *key, GError **error) {
    if (g_strv_contains((const char *[]){"fps", "view_layer", "stereo_view", nullptr}, key)) {
        json_auto_t *value = hw_read_json_value(stream, error);
        if (!value)
            return false;
        if (strcmp(key, "fps") == 0 && json_is_array(value))
            return parse_frame_rate(value, parser->file->fps, error);
        json_object_set(parser->file->reported_values, key, value);
    } else if (!hw_skip_json_value(stream, error)) {
        return false;
    }
    if (!parser->report_key)
        parser->report_key = g_strdup(key);
    return true;
}

static bool read_shot_member(FILE *stream, const char *key, Parser *parser, GError **error) {
    if (!check_unique_key(parser, "", key, error))
        return false;
    bool is_camera = strcmp(key, "camera") == 0;
    if (is_camera || strcmp(key, "conventions") == 0) {
        if (!hw_is_json_object_next(stream))
            return hw_skip_json_value(stream, error) && hw_fail(error, HW_ERROR_USAGE, "\"%s\" must be an object", key);
        return hw_read_json_members(stream, is_camera ? read_camera_member : read_convention, parser, error) ||
               prefix_key(error, key);
    }
    if (strcmp(key, "profile") == 0) {
        parser->file->profile = hw_read_json_value(stream, error);
        return parser->file->profile && (hw_validate_profile(parser->file->profile, error) || prefix_key(error, key));
    }
    if (strcmp(key, "frame") == 0)
        return hw_skip_json_value(stream, error);
    if (g_strv_contains(REPORT_KEYS, key))
        return read_report_member(stream, parser, key, error);

    /* A file may also be just the camera object. */
    g_autoptr(GPtrArray) known_keys = list_camera_keys();
    if (g_ptr_array_find_with_equal_func(known_keys, key, g_str_equal, nullptr) ||
        g_strv_contains(CAMERA_REPORT_KEYS, key)) {
        if (!parser->top_level_key)
            parser->top_level_key = g_strdup(key);
        return read_camera_member(stream, key, parser, error);
    }
    if (hw_is_convention_option(key))
        return hw_fail(error, HW_ERROR_USAGE, "\"%s\" has no effect at the top level; move it into \"conventions\"",
                       key);
    g_ptr_array_add(known_keys, "camera");
    g_ptr_array_add(known_keys, "conventions");
    g_ptr_array_add(known_keys, "profile");
    return fail_unknown_key(key, known_keys, error);
}

static bool read_assumption(FILE *stream, const char *key, void *parser, GError **error) {
    return strcmp(key, "conventions") == 0 || strcmp(key, "profile") == 0 ? read_shot_member(stream, key, parser, error)
                                                                          : hw_skip_json_value(stream, error);
}

/* Of a run's report, only the conventions and the profile in "assumptions" apply. */
static bool read_top_level_member(FILE *stream, const char *key, void *data, GError **error) {
    Parser *parser = data;
    bool is_assumptions = strcmp(key, "assumptions") == 0;
    parser->is_run_report |= strcmp(key, "version") == 0 && g_hash_table_size(parser->seen_keys) == 0;
    if (!parser->is_run_report)
        return read_shot_member(stream, key, parser, error);
    return is_assumptions && hw_is_json_object_next(stream)
               ? hw_read_json_members(stream, read_assumption, parser, error)
               : hw_skip_json_value(stream, error);
}

static bool has_track(const HwShotFile *file, HwTrackKey key) {
    return file->tracks[key].samples != nullptr;
}

static bool fail_unused_key(const char *key, const char *remedy, GError **error) {
    return hw_fail(error, HW_ERROR_USAGE, "\"%s\" has no effect; %s", key, remedy);
}

/* Informational keys are allowed only in the output of `inspect` or of the Blender add-on. */
static bool check_report_keys(const Parser *parser, GError **error) {
    if (parser->is_run_report && !parser->file->profile)
        return hw_fail(error, HW_ERROR_USAGE,
                       "\"version\" marks a report, but there is no shot profile in \"assumptions\"; use the report of "
                       "a successful run with one input");
    bool has_source = has_key(parser, "camera/source");
    for (const char *const *key = CAMERA_REPORT_KEYS; *key && !has_source; key++)
        if (json_object_get(parser->file->camera_constants, *key) && !has_key(parser, "/passes"))
            return fail_unused_key(
                *key, "give the camera's pose as \"matrix_world\", or the up axis in \"conventions\"", error);
    if (parser->report_key && !has_source && !has_key(parser, "/passes"))
        return fail_unused_key(parser->report_key, "a shot file sets only \"conventions\", \"camera\" and \"profile\"",
                               error);
    if (has_key(parser, "/frame") && !parser->file->fps[0]) /* the add-on's note has both */
        return fail_unused_key("frame", "give a camera value as an object with a member for each frame", error);
    if (parser->top_level_key && has_key(parser, "/camera"))
        return fail_unused_key(parser->top_level_key, "move it into \"camera\"", error);
    return parser->top_level_key || has_key(parser, "/camera") || has_key(parser, "/conventions") ||
           parser->file->profile ||
           hw_fail(error, HW_ERROR_USAGE,
                   "expected an object \"conventions\", \"camera\" or \"profile\"; create one with `hatchwash inspect "
                   "--json`");
}

static bool check_lens_keys(const Parser *parser, GError **error) {
    const HwShotFile *file = parser->file;
    HwProjection projection = file->conventions.projection ? file->conventions.projection : parser->spec->projection;
    bool is_orthographic = projection == HW_PROJECTION_ORTHOGRAPHIC;
    HwTrackKey perspective_key = has_track(file, HW_TRACK_FOCAL) ? HW_TRACK_FOCAL : HW_TRACK_FOV;
    if (has_track(file, HW_TRACK_FOCAL) && has_track(file, HW_TRACK_FOV))
        return fail_unused_key("focal", "give either it or \"horizontal_fov\"", error);
    if (projection == HW_PROJECTION_EQUIRECTANGULAR && has_track(file, perspective_key))
        return fail_unused_key(TRACKS[perspective_key].key, "an equirectangular camera sees all directions", error);
    if (is_orthographic && has_track(file, perspective_key))
        return fail_unused_key(TRACKS[perspective_key].key, "an orthographic camera has a \"view_width\"", error);
    if (!is_orthographic && has_track(file, HW_TRACK_VIEW_WIDTH))
        return fail_unused_key("view_width", "set \"projection\" to \"orthographic\"", error);
    bool has_lens = is_orthographic ? has_track(file, HW_TRACK_VIEW_WIDTH)
                                    : has_track(file, perspective_key) || parser->spec->has_fov;
    if (has_track(file, HW_TRACK_CENTER) && !has_lens && !has_key(parser, "camera/source"))
        return fail_unused_key("centre", is_orthographic ? "add \"view_width\"" : "add \"horizontal_fov\"", error);
    return true;
}

/* Whether the lens is as `inspect` prints it, which is a constant beside no pose, with one of these sources. */
static bool has_reported_lens(const HwShotFile *file, const char *const *sources) {
    const char *source = json_string_value(json_object_get(file->camera_constants, "source"));
    for (HwTrackKey key = 0; key < HW_TRACK_COUNT; key++)
        if (file->tracks[key].is_per_frame)
            return false;
    return source && g_strv_contains(sources, source) && !has_track(file, HW_TRACK_POSE) &&
           !has_track(file, HW_TRACK_FOCAL);
}

/* `inspect` prints the angle of a telephoto lens without a unit. Below one degree, it never estimates one. */
static bool check_fov_unit(const Parser *parser, GError **error) {
    double degrees = parser->max_unitless_fov;
    return degrees == 0 ||
           has_reported_lens(parser->file, (const char *[]){"position", "header", "shot file", nullptr}) ||
           (degrees >= 1 &&
            has_reported_lens(parser->file, (const char *[]){"assumed", "normal and depth", nullptr})) ||
           hw_check_fov_unit(degrees, error) || prefix_key(error, "horizontal_fov");
}

/* Whether the profile accounts for the lens that `inspect` printed: as one frame's, or as its own unedited constant. */
static bool is_lens_in_profile(const HwShotFile *file) {
    constexpr double MAX_RELATIVE_ERROR = 1e-9; /* of the conversion to an angle and back */
    if (!hw_is_profile_complete(file->profile) ||
        !has_reported_lens(file, (const char *[]){"assumed", "normal and depth", nullptr}))
        return false;
    HwShotProfile profile = {};
    hw_apply_profile(file->profile, false, &profile);
    const HwCamera *camera = &profile.detection.camera;
    const double *scale =
        hw_find_track_sample(&file->tracks[camera->orthographic ? HW_TRACK_VIEW_WIDTH : HW_TRACK_FOV], 0);
    const double *center = hw_find_track_sample(&file->tracks[HW_TRACK_CENTER], 0);
    if (profile.lens_source != HW_LENS_CONSTANT)
        return profile.lens_source != HW_LENS_FROM_USER;
    return scale && fabs(*scale / camera->scale - 1) < MAX_RELATIVE_ERROR &&
           (!center || (center[0] == camera->center[0] && center[1] == camera->center[1]));
}

static bool finish_file(Parser *parser, GError **error) {
    HwShotFile *file = parser->file;
    HwProjection projection = parser->camera_conventions.projection;
    if (projection && file->conventions.projection && projection != file->conventions.projection)
        hw_warn(parser->spec->warnings, "%s: \"projection\" in \"conventions\" is overridden by that in \"camera\"",
                file->path);
    if (projection)
        file->conventions.projection = projection;
    file->is_lens_measured =
        has_reported_lens(file, (const char *[]){"position", "header", nullptr}) || is_lens_in_profile(file);
    return check_report_keys(parser, error) && check_lens_keys(parser, error) && check_fov_unit(parser, error);
}

static FILE *open_stream(const char *path, GError **error) {
    GStatBuf status;
    bool exists = g_stat(path, &status) == 0;
    const char *problem = !exists                           ? g_strerror(errno)
                          : !S_ISREG(status.st_mode)        ? "it is not a regular file"
                          : status.st_size == 0             ? "it is empty"
                          : status.st_size > MAX_FILE_BYTES ? "it exceeds the limit of 500 MB"
                                                            : nullptr;
    FILE *stream = problem ? nullptr : fopen(path, "rbe");
    if (!stream)
        hw_fail(error, HW_ERROR_INPUT, "cannot read the shot file: %s; create one with `hatchwash inspect --json`",
                problem ? problem : g_strerror(errno));
    return stream;
}

HwShotFile *hw_load_shot_file(const HwShotFileSpec *spec, GError **error) {
    g_autoptr(HwShotFile) file = g_new(HwShotFile, 1);
    *file = (HwShotFile){.path = g_strdup(spec->path),
                         .conventions = HW_UNSPECIFIED_CONVENTIONS,
                         .camera_constants = json_object(),
                         .reported_values = json_object()};
    g_autoptr(GHashTable) seen_keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    Parser parser = {.spec = spec, .file = file, .seen_keys = seen_keys};
    g_autoptr(FILE) stream = open_stream(spec->path, error);
    bool is_valid =
        stream && hw_read_json_document(stream, read_top_level_member, &parser, error) && finish_file(&parser, error);
    g_free(parser.report_key);
    g_free(parser.top_level_key);
    if (is_valid)
        return g_steal_pointer(&file);
    g_prefix_error(error, "%s: ", spec->path);
    return nullptr;
}

bool hw_get_shot_file_camera(const HwShotFile *file, int frame, HwCameraMetadata *metadata, GError **error) {
    const double *samples[HW_TRACK_COUNT];
    for (HwTrackKey key = 0; key < HW_TRACK_COUNT; key++) {
        samples[key] = hw_find_track_sample(&file->tracks[key], frame);
        if (has_track(file, key) && !samples[key])
            return hw_fail(error, HW_ERROR_INPUT, "%s: \"%s\" has no frame %d; add it", file->path, TRACKS[key].key,
                           frame);
    }
    HwCamera *camera = &metadata->camera;
    if (samples[HW_TRACK_POSE]) {
        metadata->has_pose = true;
        memcpy(&camera->axes, samples[HW_TRACK_POSE], sizeof camera->axes);
        memcpy(&camera->eye, samples[HW_TRACK_POSE] + 9, sizeof camera->eye);
    }
    /* Applying a lens that was measured on one frame would stop a zoom. */
    if (file->is_lens_measured)
        return true;
    const double *focal_length = samples[HW_TRACK_FOV] ? samples[HW_TRACK_FOV] : samples[HW_TRACK_FOCAL];
    const double *scale = camera->orthographic ? samples[HW_TRACK_VIEW_WIDTH] : focal_length;
    if (scale) {
        metadata->has_lens = true;
        camera->scale = *scale;
    }
    if (samples[HW_TRACK_CENTER])
        memcpy(camera->center, samples[HW_TRACK_CENTER], sizeof camera->center);
    return true;
}

void hw_free_shot_file(HwShotFile *file) {
    if (!file)
        return;
    for (HwTrackKey key = 0; key < HW_TRACK_COUNT; key++)
        hw_clear_camera_track(&file->tracks[key]);
    json_decref(file->camera_constants);
    json_decref(file->reported_values);
    json_decref(file->profile);
    g_free(file->path);
    g_free(file);
}
