#include "gpu/gpu_texture.h"

#include <epoxy/gl.h>
#include <string.h>

static const HwTexelFormat FORMATS[] = {
    {"rgba8", GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    {"rgba16f", GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8},
    {"r32f", GL_R32F, GL_RED, GL_FLOAT, 4},
    {"rg32f", GL_RG32F, GL_RG, GL_FLOAT, 8},
    {"rgb32f", GL_RGB32F, GL_RGB, GL_FLOAT, 12},
    {"rgba32f", GL_RGBA32F, GL_RGBA, GL_FLOAT, 16},
    {"r32i", GL_R32I, GL_RED_INTEGER, GL_INT, 4, true},
    {"rg32i", GL_RG32I, GL_RG_INTEGER, GL_INT, 8, true},
    {"rgba32i", GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, 16, true},
};

const HwTexelFormat *hw_find_texel_format(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (g_str_equal(FORMATS[i].name, name))
            return &FORMATS[i];
    return nullptr;
}

unsigned hw_bind_gpu_texture(const HwGpuTexture *texture) {
    GLenum target = texture->type == HW_GPU_TEXTURE_ARRAY ? GL_TEXTURE_2D_ARRAY
                    : texture->type == HW_GPU_TEXTURE_3D  ? GL_TEXTURE_3D
                                                          : GL_TEXTURE_2D;
    glBindTexture(target, texture->handle);
    return target;
}

static int count_mip_levels(const HwGpuTexture *texture) {
    return texture->type == HW_GPU_TEXTURE_ARRAY ? (int)g_bit_storage(MAX(texture->width, texture->height)) : 1;
}

void hw_allocate_gpu_texture(HwGpuTexture *texture) {
    glGenTextures(1, &texture->handle);
    GLenum target = hw_bind_gpu_texture(texture), format = texture->format->internal_format;
    if (target == GL_TEXTURE_2D)
        glTexStorage2D(target, 1, format, texture->width, texture->height);
    else
        glTexStorage3D(target, count_mip_levels(texture), format, texture->width, texture->height, texture->depth);

    bool is_array = texture->type == HW_GPU_TEXTURE_ARRAY;
    GLint filter = texture->format->is_integer ? GL_NEAREST : GL_LINEAR;
    GLint wrap = is_array || texture->type == HW_GPU_TEXTURE_REPEATING ? GL_REPEAT : GL_CLAMP_TO_EDGE;
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, is_array ? GL_LINEAR_MIPMAP_NEAREST : filter);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_R, wrap);
}

void hw_upload_gpu_texture(const HwGpuTexture *texture, int level, const void *texels) {
    GLenum target = hw_bind_gpu_texture(texture);
    int width = MAX(texture->width >> level, 1), height = MAX(texture->height >> level, 1);
    const HwTexelFormat *format = texture->format;
    if (target == GL_TEXTURE_2D)
        glTexSubImage2D(target, level, 0, 0, width, height, format->pixel_format, format->pixel_type, texels);
    else
        glTexSubImage3D(target, level, 0, 0, 0, width, height, texture->depth, format->pixel_format, format->pixel_type,
                        texels);
}

void hw_generate_mipmaps(const HwGpuTexture *texture, int uploaded_level_count) {
    if (uploaded_level_count >= count_mip_levels(texture))
        return;
    GLenum target = hw_bind_gpu_texture(texture);
    glTexParameteri(target, GL_TEXTURE_BASE_LEVEL, uploaded_level_count - 1);
    glGenerateMipmap(target);
    glTexParameteri(target, GL_TEXTURE_BASE_LEVEL, 0);
}

void hw_delete_gpu_texture(HwGpuTexture *texture) {
    if (texture->handle)
        glDeleteTextures(1, &texture->handle);
    texture->handle = 0;
}

static size_t count_texture_bytes(const HwGpuTexture *texture) {
    return (size_t)texture->width * texture->height * texture->format->byte_count;
}

HwStagingBuffer hw_create_staging_buffer(const HwGpuTexture *texture, bool use_mapped_buffer) {
    HwStagingBuffer staging = {};
    if (!use_mapped_buffer || !epoxy_has_gl_extension("GL_ARB_buffer_storage"))
        return staging;
    GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLsizeiptr size = (GLsizeiptr)count_texture_bytes(texture);
    glGenBuffers(1, &staging.buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, staging.buffer);
    glBufferStorage(GL_COPY_WRITE_BUFFER, size, nullptr, access | GL_CLIENT_STORAGE_BIT);
    staging.memory = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, access);
    return staging;
}

static void wait_for_transfer(HwStagingBuffer *staging) {
    if (staging->fence)
        glClientWaitSync(staging->fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
    g_clear_pointer((GLsync *)&staging->fence, glDeleteSync);
}

void hw_upload_texels(HwStagingBuffer *staging, const HwGpuTexture *texture, const void *texels) {
    if (!staging->buffer) {
        hw_upload_gpu_texture(texture, 0, texels);
        return;
    }
    wait_for_transfer(staging);
    memcpy(staging->memory, texels, count_texture_bytes(texture));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, staging->buffer);
    hw_upload_gpu_texture(texture, 0, nullptr);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    staging->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

const void *hw_download_texels(HwStagingBuffer *staging, const HwGpuTexture *texture) {
    if (!staging->memory)
        staging->memory = g_malloc(count_texture_bytes(texture));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, staging->buffer);
    glGetTexImage(hw_bind_gpu_texture(texture), 0, texture->format->pixel_format, texture->format->pixel_type,
                  staging->buffer ? nullptr : staging->memory);
    if (staging->buffer) {
        staging->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        wait_for_transfer(staging);
    }
    return staging->memory;
}

void hw_clear_staging_buffer(HwStagingBuffer *staging) {
    wait_for_transfer(staging);
    if (staging->buffer)
        glDeleteBuffers(1, &staging->buffer);
    else
        g_free(staging->memory);
    *staging = (HwStagingBuffer){};
}

bool hw_check_gl_error(const char *activity, GError **error) {
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return hw_fail_out_of_memory(error, activity);
    return code == GL_NO_ERROR || hw_fail(error, HW_ERROR_DEVICE, "OpenGL error 0x%x while %s", code, activity);
}
