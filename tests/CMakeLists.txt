# Each MODULE/test_*.c is a GLib test program, and the test_*.py of each directory share a pytest run.
set(HATCHWASH_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, NumPy, SciPy and OpenImageIO")

set(environment HATCHWASH_BUILD=${PROJECT_BINARY_DIR} G_DEBUG=fatal-criticals)
# Without LLVM's optimizer, llvmpipe compiles 40% faster. render/test_optimizer.py checks that the pixels are the same.
list(APPEND environment GALLIVM_PERF=nopt)
if(HATCHWASH_SANITIZE)
  # GLib's slice allocator would hide heap errors. Findings exit with 99, because the program itself uses 1.
  list(APPEND environment HATCHWASH_SANITIZE=1 G_SLICE=always-malloc UBSAN_OPTIONS=print_stacktrace=1:exitcode=99
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0:exitcode=99)
endif()

# To bound the time of CI, the `sanitized` test preset runs only the unit tests and those that parse users' files.
# `ctest --test-dir build-sanitized` runs all.
set(parser_tests "/tests/(formats|mask|preset)/[^/]*$|/shot/test_(shot|frame|exposure)_[^/]*$|/input/test_(bad|video)_input\\.py$")
# CTest starts the tests with the highest COST first, so that the run does not end with one long test on one core.
set(slow_tests "^(blender|cli|job|output|paint|pen|render)/py")

function(add_hatchwash_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900 LABELS ${label})
  if(name MATCHES "${slow_tests}")
    set_tests_properties(${name} PROPERTIES COST 2)
  elseif(name MATCHES "/py")
    set_tests_properties(${name} PROPERTIES COST 1)
  endif()
endfunction()

# Tests are discovered, so that none can be left out of the run.
file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  cmake_path(GET source PARENT_PATH module)
  add_executable(${name} ${source})
  if(module STREQUAL "api")
    target_link_libraries(${name} PRIVATE libhatchwash PkgConfig::GLIB PkgConfig::EPOXY m)
  else()
    target_link_libraries(${name} PRIVATE hw_${module})
  endif()
  add_hatchwash_test(${source} sanitized ${name})
  if(NOT module STREQUAL "api")
    # GLib has no frame pointers, so only the slow unwinder attributes a leak to its caller.
    set_property(TEST ${source} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=fast_unwind_on_malloc=0:malloc_context_size=8)
  endif()
endforeach()

# Writes a shot's G-buffer to files, for gbuffers.py.
add_executable(dump_passes gbuffer/dump_passes.c)
target_link_libraries(dump_passes PRIVATE hw_shot)

# Starting Python with NumPy, SciPy and OpenImageIO takes over a second, which one run per file would repeat.
set(pytest ${HATCHWASH_PYTHON} -B -m pytest -q -rs --tb=short -p no:cacheprovider)
file(GLOB_RECURSE directories CONFIGURE_DEPENDS test_*.py)
list(TRANSFORM directories REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES directories)
foreach(directory IN LISTS directories)
  cmake_path(RELATIVE_PATH directory OUTPUT_VARIABLE name)
  file(GLOB scripts ${directory}/test_*.py)
  set(parser_scripts ${scripts})
  list(FILTER parser_scripts INCLUDE REGEX "${parser_tests}")
  list(FILTER scripts EXCLUDE REGEX "${parser_tests}")
  if(scripts)
    add_hatchwash_test(${name}/python plain ${pytest} ${scripts})
  endif()
  if(parser_scripts)
    add_hatchwash_test(${name}/python_parsers sanitized ${pytest} ${parser_scripts})
  endif()
endforeach()
