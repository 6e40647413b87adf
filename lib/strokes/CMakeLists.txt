hw_add_module(strokes
  SOURCES
    chain.c
    fit.c
    junctions.c
    outline_style.c
    outline_tracing.c
    point_index.c
    primitives.c
    rasterize.c
    stroke_set.c
  DEPENDS core)
