add_executable(benchmark_speed)
wellspring_glob_sources(benchmark_speed speed/*.cpp)
target_link_libraries(benchmark_speed PRIVATE wellspring::run processes_internals CLI11::CLI11
  fmt::fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_options(benchmark_speed PRIVATE -O1)
add_dependencies(benchmark_speed wellspring_app_wellspring)

# The integrator's suite, which also runs Cuba's Vegas if that is installed.
add_library(integrator_suite STATIC)
wellspring_glob_sources(integrator_suite
  integrator/integrands_kernels.cpp integrator/measure.cpp integrator/settings.cpp
  integrator/suite.cpp)
target_link_libraries(integrator_suite PUBLIC wellspring::bases PRIVATE CLI11::CLI11 fmt::fmt)

add_executable(benchmark_integrator)
wellspring_glob_sources(benchmark_integrator integrator/main.cpp)
target_link_libraries(benchmark_integrator PRIVATE integrator_suite)

add_executable(benchmark_scan)
wellspring_glob_sources(benchmark_scan integrator/scan.cpp)
target_link_libraries(benchmark_scan PRIVATE integrator_suite fmt::fmt)

find_path(CUBA_INCLUDE_DIR cuba.h)
find_library(CUBA_LIBRARY cuba)
if(CUBA_INCLUDE_DIR AND CUBA_LIBRARY)
  add_executable(benchmark_cuba)
  wellspring_glob_sources(benchmark_cuba integrator/cuba.cpp)
  target_include_directories(benchmark_cuba SYSTEM PRIVATE ${CUBA_INCLUDE_DIR})
  target_link_libraries(benchmark_cuba PRIVATE integrator_suite ${CUBA_LIBRARY})
endif()
