find_package(GTest REQUIRED)
include(GoogleTest)

add_library(test_support STATIC)
wellspring_glob_sources(test_support support/*.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC wellspring::core GTest::gmock GTest::gtest fmt::fmt)

if(mpi_libraries AND MPIEXEC_EXECUTABLE)
  target_compile_definitions(test_support PRIVATE WELLSPRING_MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()

# The test against FastJet skips itself without that library.
add_library(optional_fastjet INTERFACE)
find_path(FASTJET_INCLUDE_DIR fastjet/ClusterSequence.hh)
if(WELLSPRING_STATIC_DEPENDENCIES)
  find_library(FASTJET_LIBRARY libfastjet.a)
else()
  find_library(FASTJET_LIBRARY fastjet)
endif()
if(FASTJET_INCLUDE_DIR AND FASTJET_LIBRARY)
  target_include_directories(optional_fastjet SYSTEM INTERFACE ${FASTJET_INCLUDE_DIR})
  target_link_libraries(optional_fastjet INTERFACE ${FASTJET_LIBRARY})
  target_compile_definitions(optional_fastjet INTERFACE WELLSPRING_HAS_FASTJET)
endif()

# One program a folder, test_<folder>, linked to the libraries that its libraries.txt lists.
file(GLOB lists CONFIGURE_DEPENDS */libraries.txt)
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  file(STRINGS ${list} libraries)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
  add_executable(test_${name})
  wellspring_glob_sources(test_${name} ${name}/*.cpp)
  target_link_libraries(test_${name} PRIVATE test_support ${libraries} GTest::gtest_main)
  # Test bodies only call the libraries, and compile in half the time this way.
  target_compile_options(test_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
  gtest_discover_tests(test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST)
endforeach()

target_include_directories(test_decays PRIVATE ${PROJECT_SOURCE_DIR}/libhadrons/src)
