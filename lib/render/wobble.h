/* Maps frame numbers to the uniform block of shaders/api/wobble.glsl. */
#pragma once

#include "preset/preset.h"
#include "shader/render_spec.h"

constexpr unsigned HW_FRAME_BLOCK_BINDING = 1;

/* In std140 layout. */
typedef struct {
    float time[2];
    uint32_t wobble_seed, padding;
} HwFrameBlock;

/* Returns whether `value` is one of those that determine the wobble index. */
bool hw_is_wobble_timing(const HwPreset *preset, const HwValue *value);

int64_t hw_compute_wobble_index(const HwPreset *preset, const HwRenderSpec *spec, int frame);
HwFrameBlock hw_compute_frame_block(const HwPreset *preset, const HwRenderSpec *spec, int frame);

/* An integer hash, so that consecutive seeds give unrelated noise. */
uint32_t hw_hash_seed(uint32_t seed);
