hw_add_module(formats
  SOURCES
    av_decoder.c
    av_image.c
    color.c
    color_space.c
    exr_header.cpp
    exr_reader.cpp
    exr_writer.cpp
    file_comment.c
    icc_profile.c
    image_file.c
    input_file.c
    libav.c
    orientation.c
    png_reader.c
    png_writer.c
    tiff_reader.c
    tiff_writer.c
  DEPENDS core
  LIBRARIES PkgConfig::JANSSON PkgConfig::LIBAV PkgConfig::OPENEXR PkgConfig::PNG PkgConfig::TIFF PkgConfig::DEFLATE)
