wellspring_library(physics)
target_link_libraries(wellspring_physics PUBLIC wellspring::core
  PRIVATE fmt::fmt ${yaml_cpp_target} ZLIB::ZLIB)

if(hepmc3_library)
  wellspring_glob_sources(wellspring_physics
    hepmc3/cross_sections.cpp hepmc3/event_lines.cpp hepmc3/event_text.cpp hepmc3/listing.cpp
    hepmc3/reader.cpp hepmc3/version_2_text.cpp hepmc3/writer.cpp)
  target_include_directories(wellspring_physics SYSTEM PRIVATE ${WELLSPRING_HEPMC3_INCLUDE_DIR})
  target_link_libraries(wellspring_physics PRIVATE
    $<BUILD_INTERFACE:${hepmc3_library}> $<INSTALL_INTERFACE:wellspring::hepmc3>)
else()
  wellspring_glob_sources(wellspring_physics hepmc3/absent.cpp)
endif()

block()
  set(stem ${PROJECT_SOURCE_DIR}/grids/pdf/cteq6l1/cteq6l1)
  file(READ ${stem}.info info)
  file(READ ${stem}_0000.dat member)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stem}.info ${stem}_0000.dat)
  configure_file(src/pdf/built_in_set.cpp.in built_in_set.cpp @ONLY)
  target_sources(wellspring_physics PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in_set.cpp)
endblock()
