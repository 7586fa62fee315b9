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
  FetchContent_Declare(Wellspring URL ${ARCHIVE} DOWNLOAD_EXTRACT_TIMESTAMP OFF)
  FetchContent_MakeAvailable(Wellspring)
else()
  message(FATAL_ERROR "ROUTE must be find_package, add_subdirectory or FetchContent")
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE wellspring::run)
