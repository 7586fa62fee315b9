wellspring_library(apps)
target_link_libraries(wellspring_apps PUBLIC wellspring::run
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> fmt::fmt)
if(mpi_libraries)
  wellspring_glob_sources(wellspring_apps mpi/mpi_ranks.cpp)
  target_include_directories(wellspring_apps SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
  target_link_libraries(wellspring_apps PRIVATE
    "$<BUILD_INTERFACE:${mpi_libraries}>" $<INSTALL_INTERFACE:wellspring::mpi>)
else()
  wellspring_glob_sources(wellspring_apps mpi/absent.cpp)
endif()
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(src/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_custom_target(wellspring_programs)
# A target that runs the programs links this, to have them built first.
add_library(wellspring_built_programs INTERFACE)
add_dependencies(wellspring_built_programs wellspring_programs)
foreach(program bases spring shower wellspring)
  add_executable(wellspring_app_${program})
  wellspring_glob_sources(wellspring_app_${program} ${program}.cpp)
  set_target_properties(wellspring_app_${program} PROPERTIES OUTPUT_NAME ${program})
  target_link_libraries(wellspring_app_${program} PRIVATE wellspring_apps)
  add_dependencies(wellspring_programs wellspring_app_${program})
endforeach()
