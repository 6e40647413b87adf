hw_add_module(output
  SOURCES
    alpha.c
    atomic_file.c
    audio.c
    chunk_list.c
    concatenate.c
    dds_writer.c
  fingerprint.c
    format.c
    image_encoder.c
    matroska_tag.c
    muxer.c
    palette.c
    stream.c
  video_encoder.c
  DEPENDS color core formats input)
