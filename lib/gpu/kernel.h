/* Compute shaders and uniform buffers in the current OpenGL context. */
#pragma once

#include "gpu/gpu_texture.h"

typedef struct HwKernel HwKernel;

/* Prepends #version, the workgroup size and, if `on_llvmpipe`, the macro ON_CPU. Free with g_free. */
char *hw_build_kernel_source(const char *source, bool on_llvmpipe);

/* Fails with HW_ERROR_INTERNAL and the compiler's log for invalid GLSL, and with HW_ERROR_USAGE if the program exceeds
 * the device's limits. */
[[nodiscard]] HwKernel *hw_compile_kernel(const char *source, bool on_llvmpipe, GError **error);

/* Binds `texture`, which must outlive the kernel, to those of NAME_image, NAME_sampler and NAME_out that it uses. */
void hw_attach_texture(HwKernel *kernel, const char *name, const HwGpuTexture *texture);

/* Sets `uniform uint SEED` and `uniform vec4 UNIFORMS[]`, if the kernel uses them. */
void hw_set_kernel_uniforms(HwKernel *kernel, uint32_t seed, const float *values, unsigned value_count);

/* Makes each run start by zeroing its outputs. Needs OpenGL 4.4, which llvmpipe has. */
void hw_enable_output_clearing(HwKernel *kernel);

/* Runs at least `width` x `height` invocations. */
void hw_run_kernel(const HwKernel *kernel, int width, int height);
/* Also waits for them, and returns their duration on the device, in seconds. */
double hw_run_kernel_timed(const HwKernel *kernel, int width, int height);
void hw_free_kernel(HwKernel *kernel);

/* Fills a uniform buffer and binds it. `*buffer` starts as 0. */
void hw_set_uniform_buffer(unsigned *buffer, unsigned binding, const void *data, size_t size);
void hw_delete_uniform_buffer(unsigned *buffer);
