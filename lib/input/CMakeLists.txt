hw_add_module(input
  SOURCES
    channel_groups.c
    exr_row_decoder.c
    exr_zip.c
    half_float.c
    image_loader.c
    image_reader.c
    retained_chunks.c
    row_decoder.c
    source.c
    video_decoder.c
    video_index.c
  DEPENDS core formats)
