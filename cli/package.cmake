# Install rules, and the CPack configuration for the .deb and the tarball.
include(GNUInstallDirs)
set(data_directory ${CMAKE_INSTALL_DATADIR}/hatchwash)

install(TARGETS hatchwash libhatchwash)
install(DIRECTORY lib/include/ TYPE INCLUDE)
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(lib/api/hatchwash.pc.in hatchwash.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/hatchwash.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES cli/completions/hatchwash.bash RENAME hatchwash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh looks in site-functions only under /usr/local, so the .deb needs vendor-completions.
foreach(directory site-functions vendor-completions)
  install(FILES cli/completions/hatchwash.zsh RENAME _hatchwash DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${directory})
endforeach()

install(FILES ${PROJECT_BINARY_DIR}/hatchwash-blender.zip presets/example.exr lib/api/example.c
  DESTINATION ${data_directory})
install(DIRECTORY cli/farm DESTINATION ${data_directory} USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY presets/examples DESTINATION ${data_directory} FILES_MATCHING PATTERN *.ini PATTERN *.glsl)
install(FILES LICENSE RENAME copyright TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The hatchwash authors")
set(CPACK_PACKAGE_DESCRIPTION "Reads the normal, depth, albedo and light passes of a render, draws them in pen or
watercolor, and writes images or video. It needs no display and no GPU. With a
C library, a Blender add-on and templates for render farms.")
set(CPACK_PACKAGE_FILE_NAME hatchwash-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# These are loaded at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libopengl0, libegl-mesa0, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "blender (>= 3.4)")
include(CPack)
