/* An open file that all reads of one image or video share, so that they see one version of its content. */
#pragma once

#include "core/error.h"

G_BEGIN_DECLS

/* Reference-counted and thread-safe. Errors give the cause only; the caller prefixes the path. */
typedef struct HwInputFile HwInputFile;

/* Fails unless `path` is a regular file. */
[[nodiscard]] HwInputFile *hw_open_input_file(const char *path, GError **error);

const char *hw_get_input_file_path(const HwInputFile *file);
int64_t hw_get_input_file_size(const HwInputFile *file);

/* Returns the number of bytes read, which is less than `size` only at the end of the file. Returns -1 after an I/O
 * error, and if the file was modified in place since it was opened. */
int64_t hw_read_input_file(HwInputFile *file, void *buffer, size_t size, int64_t offset);

/* Fails with the cause if any hw_read_input_file returned -1. Decoders call it before they report damaged data. */
[[nodiscard]] bool hw_check_input_file(const HwInputFile *file, GError **error);

/* Returns the digest of the content as it was when the file was opened. It reads only what no earlier read covered, so
 * it is cheapest after decoding. */
[[nodiscard]] bool hw_digest_input_file(HwInputFile *file, uint64_t *digest, GError **error);

/* Returns the same digest for the file at `path`. Errors name the file. */
[[nodiscard]] bool hw_digest_file(const char *path, uint64_t *digest, GError **error);

HwInputFile *hw_ref_input_file(HwInputFile *file);
void hw_unref_input_file(HwInputFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HwInputFile, hw_unref_input_file)

G_END_DECLS
