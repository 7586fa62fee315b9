cmake_minimum_required(VERSION 3.25)
project(OwnIntegrand LANGUAGES CXX)

set(WELLSPRING_SOURCE_DIR ${PROJECT_SOURCE_DIR}/../.. CACHE PATH "A checkout of Wellspring")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

add_subdirectory(${WELLSPRING_SOURCE_DIR} wellspring EXCLUDE_FROM_ALL)

add_executable(integrand main.cpp)
wellspring_kernel_sources(main.cpp)
target_link_libraries(integrand PRIVATE wellspring::spring)
