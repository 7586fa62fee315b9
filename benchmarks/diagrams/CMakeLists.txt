# The rate of a generated project's amplitudes: see docs/madgraph.md.
cmake_minimum_required(VERSION 3.25)
project(BenchmarkDiagrams LANGUAGES CXX)

set(GENERATED "" CACHE PATH "A folder that `output wellspring` has written")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
find_package(Wellspring REQUIRED)
if(WELLSPRING_HAS_CUDA)
  wellspring_enable_cuda()
endif()
add_subdirectory(${GENERATED} generated EXCLUDE_FROM_ALL)

add_executable(benchmark_diagrams main.cpp)
# The class that runs the diagrams is not public.
target_include_directories(benchmark_diagrams PRIVATE ../../processes/src)
target_link_libraries(benchmark_diagrams PRIVATE generated_process)
