/* 64-bit content digests (XXH3) for fingerprints. They detect changes, and are not cryptographic. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Returns the digest of `data`, chained to `digest`, which starts as 0. The result depends on how the data is split. */
uint64_t hw_digest_bytes(uint64_t digest, const void *data, size_t size);
uint64_t hw_digest_string(uint64_t digest, const char *string);
