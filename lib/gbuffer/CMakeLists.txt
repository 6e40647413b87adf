hw_add_module(gbuffer
  SOURCES
    convert.c
    decode_color.c
    decode_geometry.c
    denoise_depth.c
    depth_buffer.c
    downsample.c
    gbuffer.c
    reconstruct_shading.c
    row.c
  DEPENDS analysis core mask passes)
