// Whole commands that start from a process, with their training.

#include <fmt/core.h>

#include <fstream>

#include "job.hpp"

namespace wellspring::benchmark {
namespace {

/// `wellspring run` with these words.
Json run_command(Setup const& setup, double events, std::vector<std::string> words) {
  auto const path = setup.folder / "wellspring_benchmark.json";
  Json row{{"command", words}};
  words.insert(words.begin(), {setup.program, "run"});
  words.insert(words.end(), {"-n", fmt::format("{:.0f}", events * setup.size), "--quiet", "--json",
                             path, "--device", setup.device == DeviceChoice::cpu ? "cpu" : "auto"});
  row["whole_process_seconds"] = process_seconds(words);
  Json const summary = Json::parse(std::ifstream{path});
  std::filesystem::remove(path);
  for (char const* key :
       {"seconds", "cross_section_pb", "error_pb", "trials", "overweight_share", "warnings"})
    row[key] = summary.at(key);
  row["events_a_second"] = events * setup.size / summary["seconds"]["generation"].get<double>();
  return row;
}

}  // namespace

Json measure_merging(Setup const& setup) {
  Json rows;
  for (char const* jets : {"merging.jets=2", "merging.jets=4"}) {
    rows.push_back(run_command(setup, 1e6, {"p p > e+ ve", "--set", jets, "--yoda", "/dev/null"}));
  }
  return rows;
}

Json measure_complete_events(Setup const& setup) {
  return run_command(setup, 1e6,
                     {"p p > mu+ mu-", "--set", "beams.sqrt_s=13000", "--set", "level=hadrons",
                      "--set", "analysis.preset=lhc_jets", "--yoda", "/dev/null"});
}

Json measure_many_jets(Setup const& setup) {
  auto const path = setup.folder / "wellspring_benchmark.h5";
  Json rows;
  for (char const* seed : {"1", "2", "3", "4", "5"}) {
    rows.push_back(run_command(setup, 1e6, {"pp_z4j", "--no-shower", "--seed", seed, "-o", path}));
    std::filesystem::remove(path);
  }
  // The same training as for a million, and a part of those.
  for (char const* card : {"pp_wp4j", "pp_z4j", "pp_z5j", "pp_tt4j"}) {
    rows.push_back(run_command(
        setup, 1e5,
        {card, "--no-shower", "--set", "integration.events=1e6", "--yoda", "/dev/null"}));
  }
  return rows;
}

}  // namespace wellspring::benchmark
