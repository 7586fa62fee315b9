#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "wellspring/core/device.hpp"

// Each function measures some rows of docs/performance.md.
namespace wellspring::benchmark {

using Json = nlohmann::ordered_json;

struct Setup {
  DeviceChoice device = DeviceChoice::automatic;
  /// For pp > Z, which GAPS showers with CT14lo.
  std::string pdf = "cteq6l1";
  /// On the disk to be measured.
  std::filesystem::path folder = std::filesystem::temp_directory_path();
  /// The program `wellspring`.
  std::filesystem::path program;
  /// A factor on every count of events.
  double size = 1;
};

Json measure_chains(Setup const& setup);
Json measure_lep_hadrons(Setup const& setup);
Json measure_hadron_analysis(Setup const& setup);
Json measure_weights(Setup const& setup);
Json measure_small_chain(Setup const& setup);
Json measure_unweighting(Setup const& setup);
Json measure_scaling(Setup const& setup);
Json measure_one_core(Setup const& setup);
Json measure_threads(Setup const& setup);
Json measure_amplitudes(Setup const& setup);
Json measure_writing(Setup const& setup);
Json measure_file_commands(Setup const& setup);
Json measure_files_on_one_core(Setup const& setup);
Json measure_start_up(Setup const& setup);
Json measure_merging(Setup const& setup);
Json measure_complete_events(Setup const& setup);
Json measure_many_jets(Setup const& setup);

}  // namespace wellspring::benchmark
