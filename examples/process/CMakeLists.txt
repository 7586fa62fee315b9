cmake_minimum_required(VERSION 3.25)
project(OwnProcess LANGUAGES CXX)

set(WELLSPRING_SOURCE_DIR ${PROJECT_SOURCE_DIR}/../.. CACHE PATH "A checkout of Wellspring")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

add_subdirectory(${WELLSPRING_SOURCE_DIR} wellspring EXCLUDE_FROM_ALL)

add_executable(process main.cpp scalar_resonance.cpp)
wellspring_kernel_sources(scalar_resonance.cpp)
target_link_libraries(process PRIVATE wellspring::run)
