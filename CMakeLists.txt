cmake_minimum_required(VERSION 3.25)
# C is for FindHDF5 alone.
project(Wellspring VERSION 0.2.0 LANGUAGES C CXX)

set(WELLSPRING_CUDA AUTO CACHE STRING "Build the GPU back end: AUTO, ON or OFF")
option(WELLSPRING_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
set(WELLSPRING_HEPMC3 AUTO CACHE STRING "Read and write HepMC3 files: AUTO, ON or OFF")
set(WELLSPRING_MPI AUTO CACHE STRING "Let the programs share a run among MPI ranks: AUTO, ON or OFF")
option(WELLSPRING_INSTALL "Give `cmake --install` the programs and libraries" ${PROJECT_IS_TOP_LEVEL})
option(WELLSPRING_PYTHON "Build the Python extension; `pip install .` sets this" OFF)
option(WELLSPRING_WERROR "Treat compiler warnings as errors" OFF)
set(WELLSPRING_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
option(WELLSPRING_STATIC_DEPENDENCIES
  "Link HDF5 and HepMC3 statically, to copy programs elsewhere" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Installed programs find the libraries that they were built with, as in a conda environment.
if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

if(WELLSPRING_SANITIZE)
  add_compile_options(-fsanitize=${WELLSPRING_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${WELLSPRING_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

foreach(folder libcore libbases libspring libphysics processes libshower libhadrons libanalysis librun apps)
  add_subdirectory(${folder})
endforeach()

if(WELLSPRING_PYTHON)
  add_subdirectory(python)
endif()

if(WELLSPRING_INSTALL)
  include(cmake/Install.cmake)
endif()

if(WELLSPRING_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
  add_subdirectory(benchmarks/partition)
endif()
