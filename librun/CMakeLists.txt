wellspring_library(run)
target_link_libraries(wellspring_run
  PUBLIC wellspring::spring wellspring::processes wellspring::shower wellspring::hadrons
    wellspring::analysis
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
