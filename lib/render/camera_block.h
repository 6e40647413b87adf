/* The uniform block of shaders/api/camera.glsl, which documents the members. */
#pragma once

#include "shader/render_spec.h"

constexpr unsigned HW_CAMERA_BLOCK_BINDING = 0;

/* In std140 layout. */
typedef struct {
    float eye[3], pixel_angle, right[3], orthographic, down[3], haze_onset, corner[4], depth_axis[4];
    float background_right[4], background_down[4], background_corner[4];
    float background_color[3], background_variation, scene_scale, exposure, shadow_light, key_light;
    float has_view, padding[3];
} HwCameraBlock;

HwCameraBlock hw_compute_camera_block(const HwGBuffer *gbuffer, const HwRenderSpec *spec);
