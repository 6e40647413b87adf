/* The camera model: a pinhole, orthographic or equirectangular camera with a principal point.
 *
 * View space has X right, Y down and Z forward. Image coordinates are offsets from the center of the displayed image,
 * X right and Y down, both in units of the image width. For an equirectangular camera, "planar depth" means the
 * distance from the eye. */
#pragma once

#include "core/error.h"
#include "core/vector_math.h"

/* Has no implicit padding, so that its bytes can be digested. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
typedef struct {
    HwMatrix axes;           /* world to view rotation: the rows are right, down and forward. May be left-handed. */
    HwVector eye;            /* in world space */
    double scale;            /* the focal length in image widths or, if orthographic, the view width in scene units */
    double center[2];        /* the principal point, in image coordinates */
    double latitude_stretch; /* if equirectangular, a pixel's height over its width, as angles */
    bool orthographic, equirectangular;
    uint8_t padding[6];
} HwCamera;
#pragma GCC diagnostic pop

/* The depth range that the G-buffer can represent for an orthographic camera, in view widths. */
constexpr double HW_ORTHOGRAPHIC_DEPTH_RANGE = 100;

/* 50 mm on a 36 mm sensor. */
constexpr double HW_DEFAULT_FOCAL_LENGTH = 50.0 / 36;

/* The axes of an upright camera that looks along +Y in a right-handed, Z-up world. */
#define HW_UPRIGHT_AXES ((HwMatrix){{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}})
#define HW_DEFAULT_CAMERA ((HwCamera){.axes = HW_UPRIGHT_AXES, .scale = HW_DEFAULT_FOCAL_LENGTH})

/* A camera that a file header or the user specifies, possibly in part. */
typedef struct {
    HwCamera camera;
    bool has_pose;            /* axes and eye */
    bool has_lens;            /* scale, center and orthographic */
    bool has_center_estimate; /* center alone, in an undocumented unit: to be verified against the passes */
} HwCameraMetadata;

/* Fails with HW_ERROR_USAGE if a value is not finite or out of range, or if the axes are zero or not perpendicular.
 * The axes may have any length. */
[[nodiscard]] bool hw_validate_camera(const HwCamera *camera, GError **error);

/* The parts of hw_validate_camera that check `axes` and `eye`, and `scale` and `center`. */
[[nodiscard]] bool hw_validate_camera_pose(const HwCamera *camera, GError **error);
[[nodiscard]] bool hw_validate_camera_lens(const HwCamera *camera, GError **error);

/* Whether `scale` is in the range that HwCamera.scale allows. */
bool hw_is_valid_scale(double scale);

void hw_normalize_camera_axes(HwCamera *camera);

/* Sets the pose from a camera-to-world matrix of 3 or 4 rows, for a camera that looks along -Z with +Y up. Fails with
 * HW_ERROR_USAGE, and changes nothing, if the matrix is transposed or the pose is invalid. */
[[nodiscard]] bool hw_set_camera_pose(HwCamera *camera, const double rows[][4], int row_count, GError **error);

/* The field of view is horizontal, and in degrees. */
static inline double hw_convert_fov_to_focal(double degrees) {
    return 0.5 / tan(degrees * G_PI / 360);
}

static inline double hw_convert_focal_to_fov(double focal_length) {
    return atan(0.5 / focal_length) * 360 / G_PI;
}

/* Sets the lens of a panorama of 360 by 180 degrees, whose height is `relative_height` times its width. */
void hw_set_equirectangular_lens(HwCamera *camera, double relative_height);

/* Returns the view-space directions right, down and forward at image coordinates (x, y) of a panorama. */
HwMatrix hw_get_equirectangular_axes(const HwCamera *camera, double x, double y);

/* Returns the view-space point at image coordinates (x, y) and planar `depth`. */
static inline HwVector hw_unproject_point(const HwCamera *camera, double x, double y, double depth) {
    if (camera->equirectangular)
        return hw_scale(hw_get_equirectangular_axes(camera, x, y).row[2], depth);
    double view_width = camera->orthographic ? camera->scale : depth / camera->scale;
    return (HwVector){(x - camera->center[0]) * view_width, (y - camera->center[1]) * view_width, depth};
}

/* Returns the planar depth of the world-space `position`. */
static inline double hw_compute_planar_depth(const HwCamera *camera, HwVector position) {
    HwVector offset = hw_subtract(position, camera->eye);
    return camera->equirectangular ? hw_length(offset) : hw_dot(camera->axes.row[2], offset);
}
