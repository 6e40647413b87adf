/* Keeps the linked programs of freed kernels for later jobs. Each thread has one cache, for its current context. */
#pragma once

/* Removes a program with this source from the cache. Returns 0 if there is none. */
unsigned hw_take_cached_program(const char *source);

/* Takes ownership of both. May delete the least recently used program. */
void hw_cache_program(char *source, unsigned program);

/* Call before the context, which owns the programs, is destroyed. */
void hw_clear_program_cache(void);
