#include "core/digest.h"

#include <string.h>
#include <xxhash.h>

uint64_t hw_digest_bytes(uint64_t digest, const void *data, size_t size) {
    return XXH3_64bits_withSeed(data, size, digest);
}

uint64_t hw_digest_string(uint64_t digest, const char *string) {
    return hw_digest_bytes(digest, string, strlen(string));
}
