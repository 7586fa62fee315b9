cmake_minimum_required(VERSION 3.25)
project(GeneratedProcess LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Wellspring REQUIRED)

# A program of your own links this, and finds generated_process() in "process.hpp".
file(GLOB diagrams CONFIGURE_DEPENDS src/diagrams_*_kernels.cpp)
wellspring_kernel_sources(${diagrams})
file(GLOB lanes CONFIGURE_DEPENDS src/diagrams_*_lanes.cpp)
set_property(SOURCE ${lanes} APPEND PROPERTY COMPILE_OPTIONS -fno-math-errno)
# Set it to OFF for programs that must also run on processors without AVX2. No result changes.
include(CheckSourceRuns)
check_source_runs(CXX "int main() { return !__builtin_cpu_supports(\"avx2\"); }" GENERATED_AVX2)
if(GENERATED_AVX2)
  set_property(SOURCE ${lanes} APPEND PROPERTY COMPILE_OPTIONS -mavx2)
endif()
add_library(generated_process STATIC src/process.cpp ${diagrams} ${lanes})
target_include_directories(generated_process PUBLIC src)
target_link_libraries(generated_process PUBLIC wellspring::run)

foreach(program bases spring shower wellspring)
  add_executable(${program} src/main.cpp)
  target_compile_definitions(${program} PRIVATE PROGRAM=${program})
  target_link_libraries(${program} PRIVATE generated_process wellspring::apps)
endforeach()
