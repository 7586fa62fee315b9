# What a project needs to compile kernels of its own. The installed package has this file too.

# Enables the CUDA language in the calling folder.
macro(wellspring_enable_cuda)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE wellspring_no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(wellspring_no_gpu)
      # "native" fails without a GPU. Machine code for Hopper, and PTX for every other card.
      set(CMAKE_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "CUDA architectures")
    else()
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "CUDA architectures")
    endif()
  endif()
  enable_language(CUDA)
  # CMake 3.25 does not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  set(wellspring_cuda_is_enabled ON)
  wellspring_give_targets_cuda_defaults()
endmacro()

# A target takes these two from their variables when it is declared, which may have been earlier.
function(wellspring_give_targets_cuda_defaults)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    foreach(property CUDA_ARCHITECTURES CUDA_STANDARD)
      get_target_property(value ${target} ${property})
      if(value STREQUAL "value-NOTFOUND")
        set_property(TARGET ${target} PROPERTY ${property} ${CMAKE_${property}})
      endif()
    endforeach()
  endforeach()
endfunction()

# Marks C++ sources that launch kernels: nvcc compiles them when Wellspring has its GPU back end.
# Call it outside any function, since it enables CUDA in a project that has not done so.
macro(wellspring_kernel_sources)
  if(WELLSPRING_HAS_CUDA AND ${ARGC} GREATER 0)
    if(NOT wellspring_cuda_is_enabled)
      wellspring_enable_cuda()
    endif()
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
  endif()
endmacro()
