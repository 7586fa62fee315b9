wellspring_library(run)
target_link_libraries(wellspring_run
  PUBLIC wellspring::spring wellspring::processes wellspring::shower wellspring::hadrons
    wellspring::analysis
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# toml++ is used as headers alone, so that the programs run where its library is not installed.
target_include_directories(wellspring_run SYSTEM PRIVATE
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
