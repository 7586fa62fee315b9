# Enables the CUDA language if WELLSPRING_CUDA allows it, and sets WELLSPRING_HAS_CUDA.
include(${CMAKE_CURRENT_LIST_DIR}/Kernels.cmake)

if(NOT DEFINED WELLSPRING_CUDA)
  set(WELLSPRING_CUDA AUTO)
endif()

set(has_cuda OFF)
if(WELLSPRING_CUDA STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(has_cuda ON)
  endif()
elseif(WELLSPRING_CUDA)
  set(has_cuda ON)
endif()
set(WELLSPRING_HAS_CUDA ${has_cuda} CACHE INTERNAL "Whether the GPU back end is built")

if(WELLSPRING_HAS_CUDA)
  wellspring_enable_cuda()
endif()
message(STATUS "Wellspring GPU back end: ${WELLSPRING_HAS_CUDA}")
