hw_add_module(render
  SOURCES
    camera_block.c
    outline_pass.c
    pass_source.c
    preset_digest.c
    readback.c
    render_graph.c
    renderer.c
    unused_values.c
    wobble.c
  DEPENDS core embedded gbuffer gpu mask preset shader strokes texture)
