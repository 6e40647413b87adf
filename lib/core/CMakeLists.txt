hw_add_module(core
  SOURCES
    clock.c
    cpu_count.c
    cpu_throttle.c
    digest.c
    error.c
    frame_pattern.c
    frame_range.c
    image.c
    limits.c
    number.c
    parallel_for.c
    progress.c
    suggestion.c
    thread_pool.c
    warnings.c
  LIBRARIES PkgConfig::GLIB PkgConfig::XXHASH m)
