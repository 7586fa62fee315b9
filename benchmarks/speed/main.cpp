// Measures our rows of docs/performance.md, and prints them as JSON. Run it from the root of the
// repository.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <iostream>
#include <map>

#include "rows.hpp"
#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/core/version.hpp"

int main(int count, char** words) try {
  using namespace wellspring;
  using namespace wellspring::benchmark;
  std::map<std::string, Json (*)(Setup const&)> const groups{
      {"amplitudes", measure_amplitudes},
      {"chains", measure_chains},
      {"one_core", measure_one_core},
      {"scaling", measure_scaling},
      {"small_chain", measure_small_chain},
      {"start_up", measure_start_up},
      {"threads", measure_threads},
      {"unweighting", measure_unweighting},
      {"writing", measure_writing},
      {"weights", measure_weights},
      {"hadron_analysis", measure_hadron_analysis},
      {"merging", measure_merging},
      {"complete_events", measure_complete_events},
      {"many_jets", measure_many_jets},
      {"lep_hadrons", measure_lep_hadrons},
      {"file_commands", measure_file_commands},
      {"files_on_one_core", measure_files_on_one_core}};

  Setup setup{.program = std::filesystem::canonical("/proc/self/exe").parent_path() / "wellspring"};
  std::vector<std::string> wanted;
  CLI::App app{"Measures the speed of Wellspring"};
  app.add_option("groups", wanted, "Which rows; all by default")->check(CLI::IsMember(groups));
  app.add_flag_callback("--cpu", [&] { setup.device = DeviceChoice::cpu; }, "Use no GPU");
  app.add_option("--pdf", setup.pdf, "The PDF set for pp > Z");
  app.add_option("--folder", setup.folder, "A folder on the disk to measure, with 5 GB free");
  app.add_option("--size", setup.size, "A factor on the counts of events");
  CLI11_PARSE(app, count, words);

  Stopwatch const watch;
  Json results{{"version", version()}, {"device", Device{setup.device}.name()}};
  for (auto const& [name, measure] : groups) {
    if (!wanted.empty() && std::ranges::find(wanted, name) == wanted.end()) continue;
    std::cerr << name << ", at " << static_cast<int>(watch.seconds()) << " s\n";
    results[name] = measure(setup);
  }
  results["seconds"] = watch.seconds();
  std::cout << results.dump(1) << '\n';
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
