if(WELLSPRING_STATIC_DEPENDENCIES)
  message(WARNING "The Python extension can link a static HDF5 only if that was built with -fPIC")
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
if(NOT SKBUILD AND NOT nanobind_ROOT)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(wellspring_python NB_SUPPRESS_WARNINGS)
wellspring_glob_sources(wellspring_python src/*.cpp)
set_target_properties(wellspring_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(wellspring_python PRIVATE wellspring::run)
# PyTorch and others bring a CUDA runtime of their own, which must not mix with our static one.
target_link_options(wellspring_python PRIVATE LINKER:--exclude-libs,ALL)
if(WELLSPRING_HAS_CUDA)
  target_compile_definitions(wellspring_python PRIVATE WELLSPRING_HAS_CUDA)
endif()

install(TARGETS wellspring_python LIBRARY DESTINATION wellspring)
if(SKBUILD)
  install(TARGETS wellspring_app_bases wellspring_app_spring wellspring_app_shower
    wellspring_app_wellspring RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
