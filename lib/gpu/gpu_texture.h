/* Textures in the current OpenGL context, and transfers to and from them. */
#pragma once

#include "core/error.h"

typedef struct {
    const char *name; /* as in a GLSL layout qualifier */
    unsigned internal_format, pixel_format, pixel_type;
    int byte_count;
    bool is_integer;
} HwTexelFormat;

/* Returns null if there is no such format. */
const HwTexelFormat *hw_find_texel_format(const char *name);

typedef enum : int {
    HW_GPU_TEXTURE_CLAMPED,
    HW_GPU_TEXTURE_REPEATING,
    HW_GPU_TEXTURE_ARRAY, /* repeating, with mipmaps */
    HW_GPU_TEXTURE_3D,
} HwGpuTextureType;

typedef struct {
    const HwTexelFormat *format;
    HwGpuTextureType type;
    int width, height, depth;
    unsigned handle; /* 0 until it is allocated */
} HwGpuTexture;

void hw_allocate_gpu_texture(HwGpuTexture *texture);
/* Binds it to the active texture unit, and returns the binding target. */
unsigned hw_bind_gpu_texture(const HwGpuTexture *texture);
void hw_upload_gpu_texture(const HwGpuTexture *texture, int level, const void *texels);
/* Generates the mip levels of an array after the first `uploaded_level_count`, if any are missing. */
void hw_generate_mipmaps(const HwGpuTexture *texture, int uploaded_level_count);
void hw_delete_gpu_texture(HwGpuTexture *texture);

/* Staging for a whole 2D texture. GPU drivers are slow to copy from and to unmapped memory. */
typedef struct {
    unsigned buffer; /* 0 if `memory` is not a mapped buffer */
    void *memory;
    void *fence; /* of the last transfer */
} HwStagingBuffer;

/* `use_mapped_buffer` applies only if the device supports persistent mapping. */
HwStagingBuffer hw_create_staging_buffer(const HwGpuTexture *texture, bool use_mapped_buffer);
void hw_upload_texels(HwStagingBuffer *staging, const HwGpuTexture *texture, const void *texels);
/* The result is valid until the next download. */
const void *hw_download_texels(HwStagingBuffer *staging, const HwGpuTexture *texture);
void hw_clear_staging_buffer(HwStagingBuffer *staging);

/* Fails if any OpenGL call since the last check did. `activity` completes "error while". */
[[nodiscard]] bool hw_check_gl_error(const char *activity, GError **error);
