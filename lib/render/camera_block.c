#include "render/camera_block.h"

/* The canvas's rays, as shaders/api/camera.glsl describes them. */
typedef struct {
    HwVector right, down, corner;
} RayBasis;

static double get_canvas_width(const HwRenderSpec *spec) {
    return HW_CANVAS_HEIGHT * spec->width / spec->height;
}

/* In scene units; for a perspective camera, at depth 1. */
static double get_view_width(const HwCamera *camera) {
    return camera->orthographic ? camera->scale : 1 / camera->scale;
}

static RayBasis compute_ray_basis(const HwCamera *camera, const HwRenderSpec *spec) {
    double canvas_width = get_canvas_width(spec), pixel_size = get_view_width(camera) / canvas_width;
    if (camera->equirectangular)
        return (RayBasis){hw_scale(camera->axes.row[0], pixel_size),
                          hw_scale(camera->axes.row[1], pixel_size * camera->latitude_stretch), camera->axes.row[2]};
    HwVector corner = hw_unproject_point(camera, -0.5, -0.5 * HW_CANVAS_HEIGHT / canvas_width, !camera->orthographic);
    HwMatrix to_world = hw_transpose(camera->axes);
    return (RayBasis){hw_scale(camera->axes.row[0], pixel_size), hw_scale(camera->axes.row[1], pixel_size),
                      hw_transform(&to_world, corner)};
}

static void store_vector(float destination[3], HwVector vector) {
    for (int i = 0; i < 3; i++)
        destination[i] = (float)hw_get_component(vector, i);
}

static double compute_haze_onset(double pixel_angle, double scene_scale) {
    constexpr double ONSET_SIZE_IN_PIXELS = 120; /* the distance begins where the scene scale spans this */
    constexpr double NO_HAZE = -1000;
    return scene_scale > 0 ? log2(ONSET_SIZE_IN_PIXELS * pixel_angle / scene_scale) : NO_HAZE;
}

/* Returns the stops that bring `light_level` most of the way to full sun. */
static double compute_correction(double light_level) {
    constexpr double DIM_LEVEL = -0.7;
    constexpr double BRIGHT_LEVEL = 0.3;
    constexpr double DIM_COMPENSATION = 0.65; /* a dim scene stays somewhat dim */
    constexpr double MAX_BRIGHTENING = 4;
    if (light_level >= DIM_LEVEL)
        return fmin(BRIGHT_LEVEL - light_level, 0);
    return fmin(fmin(DIM_LEVEL - light_level, -DIM_COMPENSATION * light_level), MAX_BRIGHTENING);
}

/* --exposure counts toward the correction where it has the same direction, and is otherwise left as it is. */
static double compute_adaptation(const HwSceneStatistics *scene) {
    double limit = compute_correction(scene->light_level);
    return CLAMP(compute_correction(scene->light_level + scene->exposure), fmin(limit, 0), fmax(limit, 0));
}

static void set_scene_statistics(HwCameraBlock *block, const HwSceneStatistics *scene) {
    block->scene_scale = block->orthographic > 0 ? 0 : (float)scene->scale;
    block->exposure = (float)compute_adaptation(scene);
    block->has_view = scene->has_view;
    block->shadow_light = (float)scene->shadow_light;
    block->key_light = scene->key_light > 0 ? (float)scene->key_light : 1;
    block->background_variation = (float)scene->background_variation;
    store_vector(block->background_color, scene->has_background_color ? scene->background_color : (HwVector){1, 1, 1});
}

HwCameraBlock hw_compute_camera_block(const HwGBuffer *gbuffer, const HwRenderSpec *spec) {
    const HwCamera *camera = &gbuffer->camera;
    double depth_range = camera->orthographic ? HW_ORTHOGRAPHIC_DEPTH_RANGE * camera->scale : 0;
    double pixel_size = get_view_width(camera) / get_canvas_width(spec);
    HwCameraBlock block = {.pixel_angle = (float)(camera->orthographic ? pixel_size / depth_range : pixel_size),
                           .orthographic = camera->orthographic ? 1 : 0};
    RayBasis basis = compute_ray_basis(camera, spec);
    store_vector(block.eye, camera->eye);
    store_vector(block.right, basis.right);
    store_vector(block.down, basis.down);
    store_vector(block.corner, basis.corner);
    store_vector(block.depth_axis, hw_scale(camera->axes.row[2], depth_range));
    if (gbuffer->scene.fixed_background) {
        HwCamera fixed_camera = HW_DEFAULT_CAMERA;
        fixed_camera.orthographic = camera->orthographic;
        if (camera->equirectangular) {
            fixed_camera = *camera;
            fixed_camera.axes = HW_UPRIGHT_AXES;
        }
        basis = compute_ray_basis(&fixed_camera, spec);
    }
    store_vector(block.background_right, basis.right);
    store_vector(block.background_down, basis.down);
    store_vector(block.background_corner, basis.corner);
    set_scene_statistics(&block, &gbuffer->scene);
    /* A panorama is viewed in parts, as through an ordinary lens. */
    double viewed_pixel_angle = camera->equirectangular ? 1 / (HW_DEFAULT_FOCAL_LENGTH * HW_CANVAS_HEIGHT) : pixel_size;
    block.haze_onset = (float)compute_haze_onset(viewed_pixel_angle, block.scene_scale);
    return block;
}
