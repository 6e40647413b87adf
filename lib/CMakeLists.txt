find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.74)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash>=0.8)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET GLOBAL libtiff-4>=4.5)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET GLOBAL OpenEXR>=3.1)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)
pkg_check_modules(LIBAV REQUIRED IMPORTED_TARGET GLOBAL
  libavcodec libavformat libavutil libswscale libswresample)

# Defines the static library hw_NAME from the current directory. Its include path is a directory that holds only a
# link to the module, so `#include "NAME/header.h"` compiles only in targets that depend on it.
function(hw_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;DEPENDS;LIBRARIES")
  set(include_directory ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${include_directory})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_directory}/${name} SYMBOLIC)
  list(TRANSFORM module_DEPENDS PREPEND hw_)
  foreach(dependency IN LISTS module_DEPENDS)
    if(NOT TARGET ${dependency})
      message(FATAL_ERROR "${name} cannot depend on ${dependency}, which comes after it in lib/CMakeLists.txt")
    endif()
  endforeach()
  add_library(hw_${name} STATIC ${module_SOURCES})
  target_include_directories(hw_${name} PUBLIC ${include_directory})
  target_link_libraries(hw_${name} PUBLIC ${module_DEPENDS} ${module_LIBRARIES})
endfunction()

# A module depends only on those before it.
foreach(module IN ITEMS core strokes embedded formats input passes camera analysis mask gbuffer shot preset gpu texture shader
                        render output job api)
  add_subdirectory(${module})
endforeach()
