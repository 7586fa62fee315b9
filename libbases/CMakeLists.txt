wellspring_library(bases)
target_link_libraries(wellspring_bases PUBLIC wellspring::core PRIVATE fmt::fmt)

# Source that is compiled at run time needs the text of our kernels' headers.
set(waiting wellspring/bases/detail/source_function.hpp wellspring/core/detail/runtime_entry.hpp)
set(embedded_names "")
set(embedded_headers "")
while(waiting)
  list(POP_FRONT waiting name)
  if(name IN_LIST embedded_names)
    continue()
  endif()
  list(APPEND embedded_names ${name})
  string(REGEX REPLACE "^wellspring/([a-z]+)/.*" "${PROJECT_SOURCE_DIR}/lib\\1/include/${name}"
    path ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(APPEND embedded_headers "{\"${name}\", R\"header(${text})header\"},\n")
  string(REGEX MATCHALL "wellspring/[a-z_/]+\\.hpp" included "${text}")
  list(APPEND waiting ${included})
endwhile()
configure_file(src/source/kernel_headers.cpp.in kernel_headers.cpp @ONLY)
target_sources(wellspring_bases PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/kernel_headers.cpp)

# For the tests of parts that are not public.
add_library(bases_internals INTERFACE)
target_include_directories(bases_internals INTERFACE src)
