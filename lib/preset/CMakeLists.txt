hw_add_module(preset
  SOURCES
    animation.c
    ini.c
    loader.c
    mask_preset.c
    oklab.c
    parameter.c
    pragma.c
    preset.c
    reference.c
    section_registry.c
    user_layer.c
    validation.c
    value.c
  DEPENDS core embedded mask)
