hw_add_module(shader
  SOURCES
    channels.c
    expression.c
    library.c
    preprocessor.c
    selector_code.c
    symbols.c
    uniforms.c
    varying.c
  DEPENDS core embedded gbuffer mask preset)
