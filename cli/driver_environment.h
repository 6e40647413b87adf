/* Configures the OpenGL drivers through environment variables, which belong to the process and not to the library. */
#pragma once

/* Sets llvmpipe's thread count and the shader cache's directory. `device_selector` is the value of --device, or null.
 * Call before the library starts a thread: setenv is not thread-safe. */
void cli_set_driver_environment(const char *device_selector, int thread_count);
