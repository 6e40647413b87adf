/* Checks, before any work, that writing the outputs cannot destroy a file by mistake. */
#pragma once

#include "output/fingerprint.h"

/* Fails if an output is not writable, would overwrite an input, or is the same file as another output. */
[[nodiscard]] bool hw_check_outputs(const GPtrArray *output_paths, const GPtrArray *input_paths, GError **error);

/* Calls hw_check_outputs for a single output, and removes its stale temporary files. */
[[nodiscard]] bool hw_prepare_output(const char *output_path, const GPtrArray *input_paths, GError **error);

/* Fails if the frames of `fingerprint` are unevenly spaced and the video at `path` has more frames. Such a frame list
 * is meant to patch the video, and would instead replace it. */
[[nodiscard]] bool hw_check_video_replacement(const char *path, const HwFingerprint *fingerprint, GError **error);

/* Fails if an output would replace a file of `protected_inputs`: files, sequence patterns or directories of shots that
 * have not been opened. The list is null-terminated, or null. */
[[nodiscard]] bool hw_check_protected_inputs(const GPtrArray *output_paths, const char *const *protected_inputs,
                                             GError **error);
