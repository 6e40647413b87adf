hw_add_module(mask
  SOURCES
    cryptomatte.c
    cryptomatte_metadata.c
    mask_layers.c
    mask_source.c
    name_pattern.c
    quoted_list.c
    rasterize.c
    selector.c
  DEPENDS core passes)
