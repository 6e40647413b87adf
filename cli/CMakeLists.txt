add_executable(hatchwash
  arguments.c
  console.c
  devices.c
  driver_environment.c
  error.c
  file_watcher.c
  inspect.c
  join.c
  main.c
  options.c
  piped_input.c
  presets.c
  process.c
  progress.c
  render.c
  render_job.c
  render_shots.c
  render_watch.c
  session.c
  sheet.c
  tam.c)
if(NOT HATCHWASH_SANITIZE)
  # AddressSanitizer replaces the same functions.
  target_sources(hatchwash PRIVATE allocation_hooks.c)
endif()
# hw_api exposes only the public headers. It is linked statically, so that the program needs no libhatchwash.so.
target_link_libraries(hatchwash PRIVATE hw_api PkgConfig::GLIB PkgConfig::JANSSON m ${CMAKE_DL_LIBS})
set_target_properties(hatchwash PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(blender)
