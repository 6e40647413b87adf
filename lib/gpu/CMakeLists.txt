hw_add_module(gpu
  SOURCES
    gpu_texture.c
    kernel.c
    program_cache.c
    device.c
  DEPENDS core
  LIBRARIES PkgConfig::EPOXY)
