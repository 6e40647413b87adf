# A glob, so that a new layer type or preset takes one new file and no other edit.
file(GLOB presets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/presets/*.ini)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shaders/*.glsl)
set(embedded_files ${presets} ${shaders})
list(TRANSFORM embedded_files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded_files.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded_files}" -DOUTPUT=embedded_files.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${embedded_paths} embed.cmake
  VERBATIM)

hw_add_module(embedded SOURCES embedded.c embedded_files.c)
