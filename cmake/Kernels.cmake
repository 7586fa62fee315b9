# What a project needs to compile kernels of its own. The installed package has this file too.

# What the nvcc that CMake will take prints for an option; nothing if there is no nvcc.
function(wellspring_ask_nvcc option answer)
  if(CMAKE_CUDA_COMPILER)
    set(nvcc ${CMAKE_CUDA_COMPILER})
  elseif(DEFINED ENV{CUDACXX})
    separate_arguments(nvcc NATIVE_COMMAND "$ENV{CUDACXX}")
  else()
    unset(nvcc)
    find_program(nvcc nvcc PATHS ENV CUDA_PATH PATH_SUFFIXES bin NO_CACHE)
  endif()
  execute_process(COMMAND ${nvcc} ${option} OUTPUT_VARIABLE text ERROR_QUIET)
  set(${answer} "${text}" PARENT_SCOPE)
endfunction()

# Enables the CUDA language in the calling folder.
macro(wellspring_enable_cuda)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE wellspring_no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(wellspring_no_gpu)
      # "native" fails without a GPU. A driver that is older than the toolkit cannot compile its
      # PTX, so the usual cards of clusters get machine code: V100, A100 and H100.
      wellspring_ask_nvcc(--list-gpu-code wellspring_known_gpus)
      set(wellspring_oldest_gpu 75-virtual)
      if(wellspring_known_gpus MATCHES "sm_70")
        set(wellspring_oldest_gpu 70)
      endif()
      set(CMAKE_CUDA_ARCHITECTURES "${wellspring_oldest_gpu};80-real;90-real"
        CACHE STRING "CUDA architectures")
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
