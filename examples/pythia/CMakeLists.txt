cmake_minimum_required(VERSION 3.25)
project(FeedPythia LANGUAGES CXX)

set(WELLSPRING_SOURCE_DIR ${PROJECT_SOURCE_DIR}/../.. CACHE PATH "A checkout of Wellspring")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Set the environment variable PYTHIA8 to Pythia's prefix if it is in no usual place.
find_path(PYTHIA8_INCLUDE_DIR Pythia8/Pythia.h HINTS $ENV{PYTHIA8}/include REQUIRED)
find_library(PYTHIA8_LIBRARY pythia8 HINTS $ENV{PYTHIA8}/lib REQUIRED)

add_subdirectory(${WELLSPRING_SOURCE_DIR} wellspring EXCLUDE_FROM_ALL)

add_executable(pythia main.cpp)
target_compile_definitions(pythia PRIVATE DEFAULT_GRID="${WELLSPRING_SOURCE_DIR}/grids/ud_w1g.h5")
target_include_directories(pythia SYSTEM PRIVATE ${PYTHIA8_INCLUDE_DIR})
# A Pythia from a newer compiler needs the C++ library that lies beside it.
cmake_path(GET PYTHIA8_LIBRARY PARENT_PATH pythia_libraries)
target_link_directories(pythia PRIVATE ${pythia_libraries})
target_link_libraries(pythia PRIVATE wellspring::run ${PYTHIA8_LIBRARY})
