#include "camera/metadata.h"

#include "core/number.h"

#include <libavutil/rational.h>
#include <string.h>

/* The Blender add-on appends this prefix and a JSON object to the `Note` attribute. */
static const char ADDON_NOTE_PREFIX[] = "hatchwash:";

constexpr double MIN_FRAME_RATE = 0.01;
constexpr double MAX_FRAME_RATE = 1000;
constexpr double NTSC_FACTOR = 1.001;

/* Returns NAN if `key` is absent. Unreal writes numbers as strings. */
static double read_number(const HwImageFile *image, const char *key) {
    const json_t *value = json_object_get(image->header, key);
    const char *text = json_string_value(value);
    double number;
    return json_is_number(value) ? json_number_value(value) : text && hw_scan_number(&text, &number) ? number : NAN;
}

static double get_array_number(const json_t *array, int index) {
    return json_number_value(json_array_get(array, index));
}

static json_t *parse_addon_note(const HwImageFile *image) {
    const char *note = json_string_value(json_object_get(image->header, "Note"));
    const char *prefix = note ? g_strrstr(note, ADDON_NOTE_PREFIX) : nullptr;
    return prefix ? json_loads(prefix + strlen(ADDON_NOTE_PREFIX), 0, nullptr) : nullptr;
}

/* Changes nothing if the pose is invalid. */
static bool set_pose(HwCamera *camera, HwVector right, HwVector up, HwVector forward, HwVector eye) {
    HwCamera posed = *camera;
    posed.axes = (HwMatrix){{right, hw_negate(up), forward}};
    posed.eye = eye;
    if (!hw_validate_camera_pose(&posed, nullptr))
        return false;
    hw_normalize_camera_axes(&posed);
    *camera = posed;
    return true;
}

static bool parse_addon_pose(const json_t *matrix, HwCamera *camera) {
    double rows[4][4];
    int row_count = json_array_size(matrix) > 3 ? 4 : 3;
    for (int i = 0; i < 4 * row_count; i++) {
        const json_t *number = json_array_get(json_array_get(matrix, i / 4), i % 4);
        if (!json_is_number(number))
            return false;
        rows[i / 4][i % 4] = json_number_value(number);
    }
    return hw_set_camera_pose(camera, rows, row_count, nullptr);
}

static HwCameraMetadata read_addon_camera(const HwImageFile *image) {
    json_auto_t *note = parse_addon_note(image);
    const json_t *object = json_object_get(note, "camera");
    HwCameraMetadata metadata = {};
    HwCamera *camera = &metadata.camera;
    camera->orthographic = g_strcmp0(json_string_value(json_object_get(object, "projection")), "orthographic") == 0;
    camera->scale = json_number_value(json_object_get(object, camera->orthographic ? "view_width" : "focal"));
    for (int i = 0; i < 2; i++)
        camera->center[i] = get_array_number(json_object_get(object, "centre"), i);
    metadata.has_lens = hw_validate_camera_lens(camera, nullptr);
    metadata.has_pose = metadata.has_lens && parse_addon_pose(json_object_get(object, "matrix_world"), camera);
    return metadata;
}

/* Returns the displayed height in image widths. */
static double get_relative_height(const HwImageFile *image) {
    return image->height / (image->width * image->pixel_aspect_ratio);
}

/* A 4x4 OpenEXR matrix. It multiplies row vectors, so output coordinate i is dot(column[i], point) + offset[i]. */
typedef struct {
    HwVector column[4];
    double offset[4];
} Transform;

static bool read_transform(const HwImageFile *image, const char *key, Transform *transform) {
    const json_t *numbers = json_object_get(image->header, key);
    for (int i = 0; i < 4; i++) {
        transform->column[i] = (HwVector){get_array_number(numbers, i), get_array_number(numbers, 4 + i),
                                          get_array_number(numbers, 8 + i)};
        transform->offset[i] = get_array_number(numbers, 12 + i);
    }
    return json_array_size(numbers) == 16;
}

static HwMatrix get_linear_part(const Transform *transform) {
    return (HwMatrix){{transform->column[0], transform->column[1], transform->column[2]}};
}

static HwVector get_translation(const Transform *transform) {
    return (HwVector){transform->offset[0], transform->offset[1], transform->offset[2]};
}

static double transform_coordinate(const Transform *transform, int index, HwVector point) {
    return hw_dot(transform->column[index], point) + transform->offset[index];
}

/* `forward_sign` is that of the camera-space Z axis along which the camera looks. */
static bool read_camera_to_world(const HwImageFile *image, const char *key, double forward_sign, HwCamera *camera) {
    Transform transform;
    if (!read_transform(image, key, &transform))
        return false;
    HwMatrix axes = hw_transpose(get_linear_part(&transform));
    return set_pose(camera, axes.row[0], axes.row[1], hw_scale(axes.row[2], forward_sign), get_translation(&transform));
}

static bool read_world_to_camera(const HwImageFile *image, HwCamera *camera) {
    Transform transform;
    if (!read_transform(image, "worldToCamera", &transform))
        return false;
    HwMatrix axes = get_linear_part(&transform), inverse = hw_invert(axes);
    /* OpenEXR's camera space is left-handed with Z forward. Some writers use a right-handed one with Z backward. */
    HwVector forward = hw_scale(axes.row[2], hw_determinant(axes) < 0 ? 1 : -1);
    return set_pose(camera, axes.row[0], axes.row[1], forward,
                    hw_negate(hw_transform(&inverse, get_translation(&transform))));
}

/* Sets the lens from a world-to-screen matrix. The pose must be set; its view axis is reversed if necessary. */
static bool read_projection(const HwImageFile *image, const char *key, HwCamera *camera) {
    Transform projection;
    /* Older versions of Karma write worldToCamera again as worldToNDC. */
    if (!read_transform(image, key, &projection) ||
        json_equal(json_object_get(image->header, key), json_object_get(image->header, "worldToCamera")))
        return false;
    camera->orthographic = hw_length(projection.column[3]) < 1e-9;
    if (hw_dot(projection.column[3], camera->axes.row[2]) < 0)
        camera->axes.row[2] = hw_negate(camera->axes.row[2]);
    HwVector on_axis = hw_add(camera->eye, camera->axes.row[2]);
    double w = transform_coordinate(&projection, 3, on_axis);
    double x = transform_coordinate(&projection, 0, on_axis) / w, y = transform_coordinate(&projection, 1, on_axis) / w;

    /* OpenEXR's NDC span [0, 1] with Y down. Those of Arnold and Karma span [-1, 1] with Y up. */
    bool is_standard = hw_dot(projection.column[1], camera->axes.row[1]) > 0;
    double magnification = hw_dot(projection.column[0], camera->axes.row[0]) / w * (is_standard ? 1 : 0.5);
    camera->scale = camera->orthographic ? 1 / magnification : magnification;
    camera->center[0] = is_standard ? x - 0.5 : x / 2;
    camera->center[1] = (is_standard ? y - 0.5 : -y / 2) * get_relative_height(image);
    return hw_validate_camera_lens(camera, nullptr);
}

static bool set_fov(HwCamera *camera, double degrees) {
    camera->orthographic = false;
    camera->center[0] = camera->center[1] = 0;
    camera->scale = hw_convert_fov_to_focal(degrees);
    return degrees > 0 && degrees < 180 && hw_is_valid_scale(camera->scale);
}

/* OpenEXR's standard attributes, and those of Arnold, Karma and V-Ray. */
static HwCameraMetadata read_standard_camera(const HwImageFile *image) {
    HwCameraMetadata metadata = {};
    HwCamera *camera = &metadata.camera;
    metadata.has_pose =
        read_world_to_camera(image, camera) || read_camera_to_world(image, "cameraTransform", -1, camera);
    metadata.has_lens = metadata.has_pose && (read_projection(image, "worldToScreen", camera) ||
                                              read_projection(image, "worldToNDC", camera));
    bool is_vray_orthographic = read_number(image, "cameraProjection") > 0;
    if (!metadata.has_lens && !is_vray_orthographic)
        metadata.has_lens = set_fov(camera, fmax(read_number(image, "CameraFov"), read_number(image, "cameraFov")));
    return metadata;
}

/* Movie Render Queue has a pose for the frame and a lens for each pass. Movie Render Graph has both for each layer. */
static double read_unreal_number(const HwImageFile *image, const char *name) {
    static const char *const prefixes[] = {"unreal/camera/", "unreal/camera/FinalImage/", "unreal/layerData/rgba/"};
    double value = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes) && isnan(value); i++) {
        g_autofree char *key = g_strconcat(prefixes[i], name, nullptr);
        value = read_number(image, key);
    }
    return value;
}

/* Unreal's world is left-handed with Z up. An unrotated camera looks along +X, with +Y to its right. */
static HwCameraMetadata read_unreal_camera(const HwImageFile *image) {
    double pitch = read_unreal_number(image, "curRot/pitch") * G_PI / 180;
    double yaw = read_unreal_number(image, "curRot/yaw") * G_PI / 180;
    double roll = read_unreal_number(image, "curRot/roll") * G_PI / 180;
    HwVector forward = {cos(pitch) * cos(yaw), cos(pitch) * sin(yaw), sin(pitch)};
    HwVector level_right = {-sin(yaw), cos(yaw), 0}, level_up = hw_cross(forward, level_right);
    HwVector right = hw_subtract(hw_scale(level_right, cos(roll)), hw_scale(level_up, sin(roll)));
    HwVector eye = {read_unreal_number(image, "curPos/x"), read_unreal_number(image, "curPos/y"),
                    read_unreal_number(image, "curPos/z")};

    HwCameraMetadata metadata = {};
    metadata.has_pose = set_pose(&metadata.camera, right, hw_cross(forward, right), forward, eye);
    if (!set_fov(&metadata.camera, read_unreal_number(image, "fov")))
        metadata.camera.scale = read_unreal_number(image, "focalLength") / read_unreal_number(image, "sensorWidth");
    metadata.has_lens = hw_is_valid_scale(metadata.camera.scale);
    return metadata;
}

/* Redshift's camera looks along +Z. Sources disagree on the unit of rs/camera/fov, so a perspective lens is left to
 * the fit. The unit of the shift is undocumented; it is taken as a fraction of the image size, right and up. */
static HwCameraMetadata read_redshift_camera(const HwImageFile *image) {
    HwCameraMetadata metadata = {};
    HwCamera *camera = &metadata.camera;
    metadata.has_pose = read_camera_to_world(image, "rs/camera/transform", 1, camera);
    const json_t *shift = json_object_get(image->header, "rs/camera/shift");
    camera->center[0] = 0 - get_array_number(shift, 0);
    camera->center[1] = get_array_number(shift, 1) * get_relative_height(image);
    double view_width = read_number(image, "rs/camera/orthoHeight") / get_relative_height(image);
    camera->orthographic = view_width > 0 && !(read_number(image, "rs/camera/fov") > 0);
    camera->scale = camera->orthographic ? view_width : HW_DEFAULT_FOCAL_LENGTH;
    bool is_valid = hw_validate_camera_lens(camera, nullptr);
    metadata.has_lens = is_valid && camera->orthographic;
    metadata.has_center_estimate = is_valid && !camera->orthographic && hypot(camera->center[0], camera->center[1]) > 0;
    return metadata;
}

HwCameraMetadata hw_read_header_camera(const HwImageFile *image) {
    static HwCameraMetadata (*const readers[])(const HwImageFile *) = {read_addon_camera, read_standard_camera,
                                                                       read_unreal_camera, read_redshift_camera};
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        HwCameraMetadata metadata = readers[i](image);
        if (metadata.has_pose || metadata.has_lens)
            return metadata;
    }
    return (HwCameraMetadata){};
}

/* Recognizes rounded NTSC rates: 23.976 is 24000/1001. */
static void convert_rate_to_fraction(double rate, int fps[2]) {
    constexpr double NTSC_TOLERANCE = 5e-5;
    constexpr int MAX_DENOMINATOR = 100000;
    AVRational fraction = {0, 0};
    if (rate >= MIN_FRAME_RATE && rate <= MAX_FRAME_RATE) {
        double nominal_rate = round(rate * NTSC_FACTOR);
        fraction = fabs(rate - nominal_rate / NTSC_FACTOR) < NTSC_TOLERANCE * rate
                       ? (AVRational){(int)nominal_rate * 1000, 1001}
                       : av_d2q(rate, MAX_DENOMINATOR);
    }
    fps[0] = fraction.num;
    fps[1] = fraction.den;
}

void hw_read_header_frame_rate(const HwImageFile *image, int fps[2]) {
    static const char *const keys[] = {"framesPerSecond", "FramesPerSecond", "arnold/fps", "unreal/frameRate"};
    json_auto_t *note = parse_addon_note(image);
    const json_t *fraction = json_object_get(note, "fps");
    double rate = get_array_number(fraction, 0) / get_array_number(fraction, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(keys) && !(rate > 0); i++)
        rate = read_number(image, keys[i]);
    convert_rate_to_fraction(rate, fps);
}

/* Parses HH:MM:SS:FF or MM:SS:FF, and drops a minus sign. */
static bool parse_timecode(const char *text, double *seconds, double *frames) {
    g_auto(GStrv) fields = g_strsplit(text + (*text == '-'), ":", -1);
    unsigned field_count = g_strv_length(fields);
    if (field_count != 3 && field_count != 4)
        return false;
    *seconds = 0;
    for (unsigned i = 0; i < field_count - 1; i++) {
        double value;
        if (!hw_parse_number(fields[i], &value))
            return false;
        *seconds = 60 * *seconds + value;
    }
    return hw_parse_number(fields[field_count - 1], frames);
}

/* Blender's timecode holds the whole seconds of frame / rate, and the remainder rounded to frames. */
void hw_infer_blender_frame_rate(const HwImageFile *image, int fps[2]) {
    const char *timecode = json_string_value(json_object_get(image->header, "Time"));
    double frame = fabs(read_number(image, "Frame")), seconds, remainder, rate = 0;
    if (timecode && parse_timecode(timecode, &seconds, &remainder) && seconds > 0) {
        double estimate = (frame - remainder) / seconds, max_error = 0.5 / seconds;
        double integer_rate = round(estimate), ntsc_rate = round(estimate * NTSC_FACTOR) / NTSC_FACTOR;
        rate = estimate == integer_rate ? integer_rate : fabs(estimate - ntsc_rate) <= max_error ? ntsc_rate : 0;
        rate = remainder <= ceil(rate) ? rate : 0;
    }
    convert_rate_to_fraction(rate, fps);
}
