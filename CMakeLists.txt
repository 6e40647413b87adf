cmake_minimum_required(VERSION 4.4)
project(hatchwash VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "Turns 3D render passes into pen hatching and watercolor")

# The first versions that implement C23's constexpr.
set(min_version_GNU 13)
set(min_version_Clang 19)
foreach(language IN ITEMS C CXX)
  set(id ${CMAKE_${language}_COMPILER_ID})
  if(DEFINED min_version_${id} AND CMAKE_${language}_COMPILER_VERSION VERSION_LESS min_version_${id})
    message(FATAL_ERROR "${CMAKE_${language}_COMPILER} is too old: it is ${id} ${CMAKE_${language}_COMPILER_VERSION}, "
      "and hatchwash requires GCC ${min_version_GNU} or later. Set CC and CXX to a newer compiler, delete "
      "${PROJECT_BINARY_DIR}, and try again.")
  endif()
endforeach()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(HATCHWASH_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(HATCHWASH_WERROR "Treat warnings as errors" OFF)
option(HATCHWASH_PRECOMPILE_HEADERS "Parse GLib's headers once, which hides a missing #include" OFF)

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# No floating-point contraction, so that CPUs with and without FMA compute the same bits.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-math-errno -fno-trapping-math -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE HW_VERSION="${PROJECT_VERSION}")
add_link_options(LINKER:--as-needed)

# The binaries must load with Debian 12's libstdc++, which is older than the compiler's; tests/package checks this.
# Linking it statically would put a second C++ runtime beside the one that OpenEXR, LLVM and a host program share.
# Assertions make the compiler instantiate std::string's newer members here instead of importing them.
add_compile_definitions($<$<COMPILE_LANGUAGE:CXX>:_GLIBCXX_ASSERTIONS>)
# <iostream>, which OpenEXR includes, references this symbol only to require a libstdc++ that initializes std::cout
# itself. hatchwash uses no standard stream.
add_link_options(LINKER:--defsym=_ZSt21ios_base_library_initv=0)

if(HATCHWASH_WERROR)
  add_compile_options(-Werror)
endif()
if(HATCHWASH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

if(HATCHWASH_PRECOMPILE_HEADERS)
  # Some libraries add -pthread, and GCC ignores a header that was precompiled with other flags.
  add_compile_options(-pthread -Wno-error=invalid-pch)
endif()

add_subdirectory(lib)
add_subdirectory(cli)
if(HATCHWASH_PRECOMPILE_HEADERS)
  # Position-independent executables cannot reuse the libraries' precompiled header.
  foreach(target IN ITEMS hw_core hatchwash)
    target_precompile_headers(${target} PRIVATE <glib.h> <math.h> <stdio.h> <string.h>)
  endforeach()
  target_precompile_headers(hw_api REUSE_FROM hw_core)
endif()
add_subdirectory(man)
include(cli/package.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
