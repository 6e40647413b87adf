# Converts each NAME.SECTION.md to a man page. lowdown is optional.
include(GNUInstallDirs)
find_program(LOWDOWN lowdown)
if(NOT LOWDOWN)
  message(WARNING "lowdown was not found, so there will be no man pages")
  return()
endif()

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.md)
list(TRANSFORM pages REPLACE "\\.md$" "")
foreach(page IN LISTS pages)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${page}.md)
  string(REGEX MATCH "^(.+)\\.([0-9])$" _ ${page})
  string(TOUPPER ${CMAKE_MATCH_1} title)
  set(section ${CMAKE_MATCH_2})

  if(page STREQUAL "hatchwash-preset.5")
    add_custom_command(OUTPUT ${page}.md
      COMMAND hatchwash presets --reference > reference.md
      COMMAND ${CMAKE_COMMAND} -E echo "" > blank.md
      COMMAND ${CMAKE_COMMAND} -E cat ${source} blank.md reference.md > ${page}.md
      DEPENDS hatchwash ${source}
      VERBATIM)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${page}.md)
  endif()

  # Smart punctuation would turn --option into a dash.
  add_custom_command(OUTPUT ${page}
    COMMAND ${LOWDOWN} -s -tman --out-no-smarty --parse-no-super -M title=${title} -M section=${section}
            -M "source=hatchwash ${PROJECT_VERSION}" -o ${page} ${source}
    DEPENDS ${source}
    VERBATIM)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()
add_custom_target(manual ALL DEPENDS ${pages})
