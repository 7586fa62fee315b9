# A user's project that knows nothing of C or CUDA. scripts/test-install builds it by each ROUTE.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

cmake_path(SET checkout NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
if(ROUTE STREQUAL "find_package")
  find_package(Wellspring 0.1 REQUIRED)
elseif(ROUTE STREQUAL "add_subdirectory")
  add_subdirectory(${checkout} wellspring EXCLUDE_FROM_ALL)
elseif(ROUTE STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(Wellspring SOURCE_DIR ${checkout})
  FetchContent_MakeAvailable(Wellspring)
else()
  message(FATAL_ERROR "ROUTE must be find_package, add_subdirectory or FetchContent")
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE wellspring::run)

# This brings CUDA into the project, if Wellspring has its GPU back end.
if(OWN_KERNEL)
  add_executable(own_kernel ${checkout}/examples/integrand/main.cpp)
  wellspring_kernel_sources(${checkout}/examples/integrand/main.cpp)
  target_link_libraries(own_kernel PRIVATE wellspring::spring)
endif()
