#include "analysis/axes.h"

constexpr HwVector UNIT_Y = {0, 1, 0};
constexpr HwVector UNIT_Z = {0, 0, 1};

HwMatrix hw_get_world_conversion(const HwConventions *conventions) {
    double sign = conventions->handedness == HW_HANDEDNESS_LEFT ? -1 : 1;
    return conventions->up_axis == HW_UP_Y ? (HwMatrix){{{1, 0, 0}, {0, 0, -sign}, {0, 1, 0}}}
                                           : hw_diagonal((HwVector){1, sign, 1});
}

HwMatrix hw_get_view_conversion(HwNormalSpace space) {
    bool y_is_up = space == HW_SPACE_VIEW || space == HW_SPACE_VIEW_Z_AWAY;
    bool z_is_toward_viewer = space == HW_SPACE_VIEW || space == HW_SPACE_VIEW_Y_DOWN;
    return hw_diagonal((HwVector){1, y_is_up ? -1 : 1, z_is_toward_viewer ? -1 : 1});
}

HwNormalSpace hw_match_view_space(const HwMatrix *camera_axes) {
    constexpr double MAX_ANGLE = 3 * G_PI / 180;
    for (HwNormalSpace space = HW_SPACE_VIEW; space < HW_SPACE_RAY; space++)
        if (hw_trace(hw_multiply(*camera_axes, hw_get_view_conversion(space))) > 1 + 2 * cos(MAX_ANGLE))
            return space;
    return HW_SPACE_WORLD;
}

/* Returns 1 for a level camera, 0 for one that looks straight down, and less for one that looks up or rolls. */
static double score_uprightness(const HwMatrix *camera_axes, HwUpAxis up_axis) {
    constexpr double LOOK_UP_PENALTY = 0.7;
    constexpr double ROLL_PENALTY = 3;
    HwVector up = hw_transform(camera_axes, up_axis == HW_UP_Y ? UNIT_Y : UNIT_Z);
    return -up.y - LOOK_UP_PENALTY * MAX(up.z, 0) - ROLL_PENALTY * fabs(up.x);
}

HwUpAxis hw_infer_up_axis_from_cameras(const HwMatrix *camera_axes, int camera_count, HwUpAxis default_axis,
                                       bool is_default_reliable) {
    constexpr double MIN_PLAUSIBLE_SCORE = -0.1;
    constexpr double MIN_ADVANTAGE = 0.6;
    HwUpAxis other_axis = default_axis == HW_UP_Z ? HW_UP_Y : HW_UP_Z;
    double other_score = INFINITY, default_score = INFINITY;
    for (int i = 0; i < camera_count; i++) {
        other_score = fmin(other_score, score_uprightness(&camera_axes[i], other_axis));
        default_score = fmin(default_score, score_uprightness(&camera_axes[i], default_axis));
    }
    return other_score > MIN_PLAUSIBLE_SCORE && other_score > default_score + MIN_ADVANTAGE &&
                   (!is_default_reliable || default_score < MIN_PLAUSIBLE_SCORE)
               ? other_axis
               : default_axis;
}

double hw_measure_back_facing_fraction(const GArray *samples, const HwCamera *camera) {
    constexpr double MIN_COSINE = 0.15; /* shading normals may point slightly away at grazing angles */
    double count = 0;
    for (unsigned i = 0; i < samples->len; i++) {
        const HwSurfaceSample *sample = hw_get_surface_sample(samples, i);
        HwVector ray =
            camera->orthographic ? UNIT_Z : hw_normalize(hw_unproject_point(camera, sample->x, sample->y, 1));
        count += hw_dot(hw_transform(&camera->axes, sample->normal), ray) > MIN_COSINE;
    }
    return count / MAX(samples->len, 1);
}

/* Returns how much commoner normals along `up` are in the lower half of the samples than in the upper, as a fraction
 * of all samples. It is large for a ground plane. */
static double score_ground_plane(const GArray *samples, HwVector up, double min_cosine) {
    double difference = 0;
    for (unsigned i = 0; i < samples->len; i++)
        if (hw_dot(hw_get_surface_sample(samples, i)->normal, up) > min_cosine)
            difference += i < samples->len / 2 ? -1 : 1;
    return difference / MAX(samples->len, 1);
}

/* In a view space, nearly all normals have the same sign of Z. That can also hold in world space, but there the ground
 * is axis-aligned. A nearly level camera also sees the ground's normal close to Y, hence the stricter test for Y. */
HwNormalSpace hw_infer_space_from_normals(const GArray *samples) {
    constexpr double MAX_OPPOSITE_Z = 0.5;
    constexpr double MIN_SAME_SIGN_FRACTION = 0.98;
    constexpr double MIN_COSINE_TO_Z = 0.99;
    constexpr double MIN_Z_SCORE = 0.05;
    constexpr double MIN_COSINE_TO_Y = 0.99995;
    constexpr double MIN_Y_SCORE = 0.02;
    double toward_count = 0, away_count = 0;
    for (unsigned i = 0; i < samples->len; i++) {
        toward_count += hw_get_surface_sample(samples, i)->normal.z > -MAX_OPPOSITE_Z;
        away_count += hw_get_surface_sample(samples, i)->normal.z < MAX_OPPOSITE_Z;
    }
    if (MAX(toward_count, away_count) < MIN_SAME_SIGN_FRACTION * MAX(samples->len, 1) ||
        score_ground_plane(samples, UNIT_Z, MIN_COSINE_TO_Z) > MIN_Z_SCORE ||
        score_ground_plane(samples, UNIT_Y, MIN_COSINE_TO_Y) > MIN_Y_SCORE)
        return HW_SPACE_WORLD;
    return toward_count > away_count ? HW_SPACE_VIEW : HW_SPACE_VIEW_Z_AWAY;
}

HwUpAxis hw_infer_up_axis_from_normals(const GArray *samples, HwUpAxis default_axis) {
    constexpr double MIN_COSINE = 0.95;
    constexpr double MIN_SCORE = 0.03;
    double y_score = score_ground_plane(samples, UNIT_Y, MIN_COSINE);
    double z_score = score_ground_plane(samples, UNIT_Z, MIN_COSINE);
    return MAX(y_score, z_score) < MIN_SCORE ? default_axis : y_score > z_score ? HW_UP_Y : HW_UP_Z;
}

HwMatrix hw_infer_camera_axes_from_normals(const GArray *samples, const HwMatrix *to_canonical_world) {
    constexpr double MIN_HORIZONTAL_MEAN = 0.02;
    constexpr double MIN_VERTICAL_MEAN = 0.2;
    HwVector sum = {};
    for (unsigned i = 0; i < samples->len; i++)
        sum = hw_add(sum, hw_transform(to_canonical_world, hw_get_surface_sample(samples, i)->normal));
    bool has_heading = hypot(sum.x, sum.y) > MIN_HORIZONTAL_MEAN * samples->len;
    double heading = has_heading ? round(atan2(-sum.x, -sum.y) * 4 / G_PI) * G_PI / 4 : 0;
    double pitch = fabs(sum.z) > MIN_VERTICAL_MEAN * samples->len ? copysign(G_PI / 8, -sum.z) : 0;
    HwVector right = {cos(heading), -sin(heading), 0};
    HwVector forward = {sin(heading) * cos(pitch), cos(heading) * cos(pitch), sin(pitch)};
    return hw_multiply((HwMatrix){{right, hw_cross(forward, right), forward}}, *to_canonical_world);
}
