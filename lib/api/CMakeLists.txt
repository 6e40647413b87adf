# The public API. Its dependencies are private, so a target that links it sees only lib/include.
add_library(hw_api OBJECT
  contact_sheet.c
  context.c
  device.c
  follow.c
  job.c
  job_options.c
  join.c
  memory_shot.c
  preset.c
  preset_files.c
  renderer.c
  report.c
  shot.c
  simple.c
  tonal_art_map.c)
target_link_libraries(hw_api PRIVATE hw_core hw_formats hw_job hw_output hw_preset hw_shot hw_texture)
target_include_directories(hw_api PUBLIC ../include)

add_library(libhatchwash SHARED)
target_link_libraries(libhatchwash PRIVATE hw_api)
target_include_directories(libhatchwash PUBLIC ../include)
# Hidden visibility does not apply to the templates of the C++ library.
target_link_options(libhatchwash PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(libhatchwash PROPERTIES OUTPUT_NAME hatchwash VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(example example.c)
target_link_libraries(example PRIVATE libhatchwash m)
set_target_properties(example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
