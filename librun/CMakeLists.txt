wellspring_library(run)
target_link_libraries(wellspring_run
  PUBLIC wellspring::spring wellspring::processes wellspring::shower wellspring::hadrons
    wellspring::analysis
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

block()
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/grids/*.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(cards "")
  foreach(file ${files})
    cmake_path(GET file STEM name)
    file(READ ${file} text)
    string(APPEND cards "{\"${name}\", R\"card(${text})card\"},\n")
  endforeach()
  configure_file(src/card/built_in_cards.cpp.in built_in_cards.cpp @ONLY)
  target_sources(wellspring_run PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in_cards.cpp)
endblock()
