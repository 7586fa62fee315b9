# Functions that declare our targets.

# Adds every .cpp file that matches the patterns; those named *_kernels.cpp are kernel sources.
function(wellspring_glob_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(${target} PRIVATE ${sources})
  list(FILTER sources INCLUDE REGEX "_kernels\\.cpp$")
  wellspring_kernel_sources(${sources})

  # Later versions of fmt no longer have fmt::format in core.h without this.
  if(fmt_VERSION VERSION_GREATER_EQUAL 11)
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()

  # g++ 12 warns wrongly of restrict in std::string (its bug 105329).
  set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${warnings}>)
  if(WELLSPRING_WERROR)
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
  endif()
endfunction()

# The static library wellspring::<name>, from include/ and src/ of the calling folder.
function(wellspring_library name)
  add_library(wellspring_${name} STATIC)
  add_library(wellspring::${name} ALIAS wellspring_${name})
  set_target_properties(wellspring_${name} PROPERTIES EXPORT_NAME ${name})
  wellspring_glob_sources(wellspring_${name} src/*.cpp)
  target_include_directories(wellspring_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
endfunction()
