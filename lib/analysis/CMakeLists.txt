hw_add_module(analysis
  SOURCES
    axes.c
    decode_sample.c
    depth_kind.c
    detect.c
    detect_depth_encoding.c
    detect_depth_noise.c
    detect_encoding.c
    exposure.c
    final_stage.c
    fit_depth_kind.c
    normal_stage.c
    position_stage.c
    sample_grid.c
    surface_samples.c
  DEPENDS camera core formats passes)
