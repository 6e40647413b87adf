#include "camera/camera.h"

constexpr double MAX_MAGNITUDE = 1e12;
constexpr double MAX_CENTER_OFFSET = 1e3;
constexpr double MAX_LAST_ROW_ERROR = 1e-4;

/* The determinant of unit axes of which two are 2.6 degrees from perpendicular. */
constexpr double MIN_AXES_DETERMINANT = 0.999;

bool hw_is_valid_scale(double scale) {
    return scale > 1 / MAX_MAGNITUDE && scale < MAX_MAGNITUDE;
}

void hw_normalize_camera_axes(HwCamera *camera) {
    for (int i = 0; i < 3; i++)
        camera->axes.row[i] = hw_normalize(camera->axes.row[i]);
}

bool hw_validate_camera_pose(const HwCamera *camera, GError **error) {
    static const char *const axis_names[] = {"horizontal", "vertical", "view"};
    for (int i = 0; i < 3; i++) {
        double length = hw_length(camera->axes.row[i]);
        if (!(length > 0 && isfinite(length)))
            return hw_fail(error, HW_ERROR_USAGE, "the camera's %s axis is %s", axis_names[i],
                           length == 0 ? "zero" : "not finite");
    }
    HwCamera normalized = *camera;
    hw_normalize_camera_axes(&normalized);
    if (fabs(hw_determinant(normalized.axes)) <= MIN_AXES_DETERMINANT)
        return hw_fail(error, HW_ERROR_USAGE, "the camera's axes are not perpendicular");
    if (!(hw_length(camera->eye) < MAX_MAGNITUDE))
        return hw_fail(error, HW_ERROR_USAGE, "the camera's position must be finite and within %g of the origin",
                       MAX_MAGNITUDE);
    return true;
}

bool hw_validate_camera_lens(const HwCamera *camera, GError **error) {
    if (!hw_is_valid_scale(camera->scale))
        return hw_fail(error, HW_ERROR_USAGE, "the camera's %s is %g; it must be between %g and %g",
                       camera->orthographic ? "view width" : "focal length", camera->scale, 1 / MAX_MAGNITUDE,
                       MAX_MAGNITUDE);
    if (!(fabs(camera->center[0]) <= MAX_CENTER_OFFSET && fabs(camera->center[1]) <= MAX_CENTER_OFFSET))
        return hw_fail(error, HW_ERROR_USAGE,
                       "the camera's principal point must be finite and within %g image widths of the image center",
                       MAX_CENTER_OFFSET);
    return true;
}

bool hw_validate_camera(const HwCamera *camera, GError **error) {
    return hw_validate_camera_pose(camera, error) && hw_validate_camera_lens(camera, error);
}

void hw_set_equirectangular_lens(HwCamera *camera, double relative_height) {
    *camera = (HwCamera){camera->axes, camera->eye, .scale = 0.5 / G_PI, .latitude_stretch = 0.5 / relative_height,
                         .equirectangular = true};
}

HwMatrix hw_get_equirectangular_axes(const HwCamera *camera, double x, double y) {
    double longitude = (x - camera->center[0]) / camera->scale;
    double latitude =
        (y - camera->center[1]) / camera->scale * camera->latitude_stretch; /* positive below the horizon */
    HwVector right = {cos(longitude), 0, -sin(longitude)};
    HwVector forward = {-right.z * cos(latitude), sin(latitude), right.x * cos(latitude)};
    return (HwMatrix){{right, hw_cross(forward, right), forward}};
}

static HwVector get_column(const double rows[][4], int column) {
    return (HwVector){rows[0][column], rows[1][column], rows[2][column]};
}

bool hw_set_camera_pose(HwCamera *camera, const double rows[][4], int row_count, GError **error) {
    if (row_count > 3 && !(hw_length((HwVector){rows[3][0], rows[3][1], rows[3][2]}) < MAX_LAST_ROW_ERROR))
        return hw_fail(error, HW_ERROR_USAGE,
                       "the matrix is transposed: the translation belongs in the last column, and the last row must "
                       "be 0, 0, 0, 1");
    HwCamera posed = *camera;
    posed.axes = (HwMatrix){{get_column(rows, 0), hw_negate(get_column(rows, 1)), hw_negate(get_column(rows, 2))}};
    posed.eye = get_column(rows, 3);
    if (!hw_validate_camera_pose(&posed, error))
        return false;
    hw_normalize_camera_axes(&posed);
    *camera = posed;
    return true;
}
