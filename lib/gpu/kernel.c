#include "gpu/kernel.h"

#include "gpu/program_cache.h"

#include <epoxy/gl.h>

typedef struct {
    const HwGpuTexture *texture;
    GLenum image_access; /* 0 for a sampler */
    GLuint unit;
} Attachment;

struct HwKernel {
    GLuint program;
    bool on_llvmpipe;
    GArray *attachments;
    GLuint image_count, sampler_count;
    bool clears_outputs;
    char *source; /* the key in the program cache */
};

typedef struct {
    int width, height;
} WorkgroupSize;

/* llvmpipe is fastest on long rows that divide common widths, and a GPU's caches on blocks. */
static WorkgroupSize get_workgroup_size(bool on_llvmpipe) {
    return on_llvmpipe ? (WorkgroupSize){120, 1} : (WorkgroupSize){16, 8};
}

char *hw_build_kernel_source(const char *source, bool on_llvmpipe) {
    WorkgroupSize size = get_workgroup_size(on_llvmpipe);
    return g_strdup_printf("#version 430 core\n%slayout(local_size_x = %d, local_size_y = %d) in;\n%s",
                           on_llvmpipe ? "#define ON_CPU\n" : "", size.width, size.height, source);
}

static void set_build_error(GLuint shader, GLuint program, GError **error) {
    char log[4096];
    GLint is_compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (!hw_check_gl_error("compiling a shader", error))
        return;
    if (is_compiled) {
        glGetProgramInfoLog(program, sizeof log, nullptr, log);
        hw_fail(error, HW_ERROR_USAGE,
                "the preset exceeds this device's limits; use fewer layers, masks or textures, or --device cpu:\n%s",
                g_strchomp(log));
    } else {
        glGetShaderInfoLog(shader, sizeof log, nullptr, log);
        hw_fail(error, HW_ERROR_INTERNAL, "the shader does not compile; HATCHWASH_SHADERS=DIRECTORY saves it:\n%s",
                g_strchomp(log));
    }
}

/* Returns 0 on failure. */
static GLuint link_program(const char *text, GError **error) {
    GLuint shader = glCreateShader(GL_COMPUTE_SHADER), program = glCreateProgram();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);
    glDeleteShader(shader); /* it lives as long as the program */

    GLint is_linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        set_build_error(shader, program, error);
        glDeleteProgram(program);
        return 0;
    }
    return program;
}

HwKernel *hw_compile_kernel(const char *source, bool on_llvmpipe, GError **error) {
    g_autofree char *text = hw_build_kernel_source(source, on_llvmpipe);
    GLuint program = hw_take_cached_program(text);
    if (!program && !(program = link_program(text, error)))
        return nullptr;
    HwKernel *kernel = g_new(HwKernel, 1);
    *kernel = (HwKernel){program, on_llvmpipe, g_array_new(false, false, sizeof(Attachment)),
                         .source = g_steal_pointer(&text)};
    return kernel;
}

void hw_attach_texture(HwKernel *kernel, const char *name, const HwGpuTexture *texture) {
    static const struct {
        const char *suffix;
        GLenum image_access;
    } USAGES[] = {{"_image", GL_READ_ONLY}, {"_out", GL_WRITE_ONLY}, {"_sampler", 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(USAGES); i++) {
        g_autofree char *uniform_name = g_strconcat(name, USAGES[i].suffix, nullptr);
        GLint location = glGetUniformLocation(kernel->program, uniform_name);
        if (location < 0)
            continue;
        GLenum access = USAGES[i].image_access;
        Attachment attachment = {texture, access, access ? kernel->image_count++ : kernel->sampler_count++};
        glProgramUniform1i(kernel->program, location, (GLint)attachment.unit);
        g_array_append_val(kernel->attachments, attachment);
    }
}

void hw_set_kernel_uniforms(HwKernel *kernel, uint32_t seed, const float *values, unsigned value_count) {
    glProgramUniform1ui(kernel->program, glGetUniformLocation(kernel->program, "SEED"), seed);
    if (value_count == 0)
        return;
    size_t vector_count = (value_count + 3) / 4;
    g_autofree float *vectors = memcpy(g_new0(float, 4 * vector_count), values, value_count * sizeof(float));
    glProgramUniform4fv(kernel->program, glGetUniformLocation(kernel->program, "UNIFORMS"), (GLsizei)vector_count,
                        vectors);
}

void hw_enable_output_clearing(HwKernel *kernel) {
    kernel->clears_outputs = true;
}

static void bind_attachment(const HwKernel *kernel, const Attachment *attachment) {
    const HwGpuTexture *texture = attachment->texture;
    const HwTexelFormat *format = texture->format;
    if (kernel->clears_outputs && attachment->image_access == GL_WRITE_ONLY)
        glClearTexImage(texture->handle, 0, format->pixel_format, format->pixel_type, nullptr);
    if (attachment->image_access) {
        glBindImageTexture(attachment->unit, texture->handle, 0, GL_FALSE, 0, attachment->image_access,
                           format->internal_format);
    } else {
        glActiveTexture(GL_TEXTURE0 + attachment->unit);
        hw_bind_gpu_texture(texture);
    }
}

void hw_run_kernel(const HwKernel *kernel, int width, int height) {
    glUseProgram(kernel->program);
    for (unsigned i = 0; i < kernel->attachments->len; i++)
        bind_attachment(kernel, &g_array_index(kernel->attachments, Attachment, i));
    WorkgroupSize group = get_workgroup_size(kernel->on_llvmpipe);
    glDispatchCompute((width + group.width - 1) / group.width, (height + group.height - 1) / group.height, 1);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
}

double hw_run_kernel_timed(const HwKernel *kernel, int width, int height) {
    /* llvmpipe's timer queries cover only rasterization, but its dispatch is synchronous. */
    if (kernel->on_llvmpipe) {
        int64_t start = g_get_monotonic_time();
        hw_run_kernel(kernel, width, height);
        return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    }
    GLuint query = 0;
    GLuint64 nanoseconds = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_TIME_ELAPSED, query);
    hw_run_kernel(kernel, width, height);
    glEndQuery(GL_TIME_ELAPSED);
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
    glDeleteQueries(1, &query);
    return (double)nanoseconds * 1e-9;
}

void hw_free_kernel(HwKernel *kernel) {
    hw_cache_program(kernel->source, kernel->program);
    g_array_unref(kernel->attachments);
    g_free(kernel);
}

void hw_set_uniform_buffer(unsigned *buffer, unsigned binding, const void *data, size_t size) {
    if (!*buffer)
        glGenBuffers(1, buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, *buffer);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, data, GL_STREAM_DRAW);
}

void hw_delete_uniform_buffer(unsigned *buffer) {
    if (*buffer)
        glDeleteBuffers(1, buffer);
    *buffer = 0;
}
