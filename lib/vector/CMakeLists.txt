hw_add_module(vector
  SOURCES
    layer_tracing.c
    line_tracing.c
    path.c
    pdf_writer.c
    plotter.c
    region_tracing.c
    svg_writer.c
  DEPENDS core strokes
  LIBRARIES PkgConfig::CAIRO)
