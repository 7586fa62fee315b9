wellspring_library(physics)
target_link_libraries(wellspring_physics PUBLIC wellspring::core
  PRIVATE fmt::fmt ${yaml_cpp_target})

block()
  set(stem ${PROJECT_SOURCE_DIR}/grids/pdf/cteq6l1/cteq6l1)
  file(READ ${stem}.info info)
  file(READ ${stem}_0000.dat member)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stem}.info ${stem}_0000.dat)
  configure_file(src/pdf/built_in_set.cpp.in built_in_set.cpp @ONLY)
  target_sources(wellspring_physics PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in_set.cpp)
endblock()
