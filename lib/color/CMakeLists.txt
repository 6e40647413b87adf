include(GNUInstallDirs)
pkg_check_modules(OCIO REQUIRED IMPORTED_TARGET OpenColorIO>=2.1)

# OpenColorIO is linked only into this plugin, so that a run without color management does not load it.
add_library(hatchwash-ocio MODULE ocio_adapter.cpp)
target_link_libraries(hatchwash-ocio PRIVATE PkgConfig::OCIO PkgConfig::GLIB)
set_target_properties(hatchwash-ocio PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS hatchwash-ocio LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
# The plugin must be beside the test programs too.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
file(CREATE_LINK ../libhatchwash-ocio.so ${PROJECT_BINARY_DIR}/tests/libhatchwash-ocio.so SYMBOLIC)

hw_add_module(color
  SOURCES
    builtin_config.c
    color_management.c
    lut_file.c
    ocio_plugin.c
    transform.c
    view_lut.c
  DEPENDS core formats
  LIBRARIES ${CMAKE_DL_LIBS})
file(RELATIVE_PATH plugin_directory ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(hw_color PRIVATE HW_PLUGIN_DIRECTORY="${plugin_directory}")
add_dependencies(hw_color hatchwash-ocio)
