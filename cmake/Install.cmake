# The programs, the libraries with their CMake package, the example cards and the manual.
include(CMakePackageConfigHelpers)

foreach(program bases spring shower wellspring)
  install(TARGETS wellspring_app_${program})
endforeach()

foreach(folder libcore libbases libspring libphysics processes libshower libhadrons libanalysis librun apps)
  string(REGEX REPLACE "^lib" "" name ${folder})
  install(TARGETS wellspring_${name} EXPORT Wellspring
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY ${folder}/include/ TYPE INCLUDE)
endforeach()

# Finding these three again would need a C or a CUDA compiler in the user's project, so the package
# remembers their files.
set(hdf5_files ${HDF5_C_LIBRARIES})
if(NOT hdf5_files OR TARGET "${hdf5_files}")
  find_library(WELLSPRING_HDF5_LIBRARY NAMES hdf5 hdf5_serial REQUIRED)
  set(hdf5_files ${WELLSPRING_HDF5_LIBRARY})
endif()
set(cuda_runtime_files "")
if(WELLSPRING_HAS_CUDA)
  set(cuda_runtime_files ${CUDA_cudart_static_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} rt)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Wellspring)
install(EXPORT Wellspring NAMESPACE wellspring:: FILE WellspringTargets.cmake
  DESTINATION ${package_folder})
configure_file(cmake/WellspringConfig.cmake.in package/WellspringConfig.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/WellspringConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES cmake/Kernels.cmake DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})

install(DIRECTORY grids DESTINATION ${CMAKE_INSTALL_DATADIR}/wellspring)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/wellspring)
install(FILES README.md CHANGELOG.md LICENSE CITATION.cff DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/wellspring)
