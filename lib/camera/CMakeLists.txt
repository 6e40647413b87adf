hw_add_module(camera
  SOURCES
    camera.c
    gauss_newton.c
    metadata.c
    normal_fit.c
    position_fit.c
    procrustes.c
    quantile.c
  DEPENDS core formats)
