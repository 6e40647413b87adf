hw_add_module(texture
  SOURCES
    brush_atlas.c
    lut.c
    stipple_pattern.c
    texture.c
    texture_loader.c
    tonal_art_map.c
  DEPENDS color core input preset)
