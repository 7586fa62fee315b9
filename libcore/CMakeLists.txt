wellspring_library(core)
target_compile_features(wellspring_core PUBLIC cxx_std_20)
target_link_libraries(wellspring_core PUBLIC Threads::Threads
  PRIVATE $<BUILD_INTERFACE:HDF5::HDF5> $<INSTALL_INTERFACE:wellspring::hdf5> fmt::fmt ZLIB::ZLIB
    ${CMAKE_DL_LIBS})
if(isal_library)
  target_sources(wellspring_core PRIVATE gzip/isal.cpp)
  target_include_directories(wellspring_core SYSTEM PRIVATE ${WELLSPRING_ISAL_INCLUDE_DIR})
  target_link_libraries(wellspring_core PRIVATE
    $<BUILD_INTERFACE:${isal_library}> $<INSTALL_INTERFACE:wellspring::isal>)
else()
  target_sources(wellspring_core PRIVATE gzip/zlib.cpp)
endif()
set_source_files_properties(src/version.cpp PROPERTIES
  COMPILE_DEFINITIONS WELLSPRING_VERSION="${PROJECT_VERSION}")
# Nothing reads errno after a maths call, and without it sqrt is one instruction.
target_compile_options(wellspring_core PUBLIC
  $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-math-errno>)

if(WELLSPRING_HAS_CUDA)
  target_compile_definitions(wellspring_core PRIVATE WELLSPRING_HAS_CUDA)
  target_link_libraries(wellspring_core PUBLIC
    $<BUILD_INTERFACE:CUDA::cudart_static> $<INSTALL_INTERFACE:wellspring::cuda_runtime>)
  # Without these, a call of a host function from a kernel is a warning and an empty kernel.
  target_compile_options(wellspring_core PUBLIC
    $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr --Werror=cross-execution-space-call>
    "$<$<COMPILE_LANGUAGE:CUDA>:--diag-error=20011$<COMMA>20013$<COMMA>20014$<COMMA>20015>")
  # From CUDA 12.8 on, nvcc warns of sm_70 for every file.
  target_compile_options(wellspring_core PUBLIC
    $<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets>)
endif()
# toml++ is used as headers alone, so that the programs run where its library is not installed.
target_include_directories(wellspring_core SYSTEM PRIVATE
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
