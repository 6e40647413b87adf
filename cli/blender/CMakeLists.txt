# One zip file, which Blender 3.4 installs as an add-on, and 4.2 and later also as an extension.
set(files
  __init__.py
  animation.py
  blender_manifest.toml
  command.py
  frame_links.py
  frame_metadata.py
  object_mask.py
  operators.py
  panel.py
  parameters.py
  paths.py
  prepare.py
  program.py
  rest_position.py
  settings.py
  shot_profile.py
  tasks.py
  view_lut.py)
list(TRANSFORM files PREPEND hatchwash/)
set(zip_file ${PROJECT_BINARY_DIR}/hatchwash-blender.zip)
add_custom_command(OUTPUT ${zip_file}
  COMMAND ${CMAKE_COMMAND} -E tar cf ${zip_file} --format=zip ${files}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${files}
  VERBATIM)
add_custom_target(addon ALL DEPENDS ${zip_file})
