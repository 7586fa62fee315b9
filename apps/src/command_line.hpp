#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "wellspring/apps/program.hpp"
#include "wellspring/core/device.hpp"
#include "wellspring/run/file_tools.hpp"
#include "wellspring/run/tune.hpp"

namespace wellspring::apps {

/// Those from `info` on are the file tools.
enum class Command {
  bases,
  spring,
  shower,
  run,
  amplitude,
  tune,
  info,
  check,
  convert,
  merge,
  plot
};

inline bool is_stage(Command command) { return command <= Command::run; }
inline bool is_file_tool(Command command) { return command >= Command::info; }

/// It is looked for before the others are read.
inline constexpr char const* no_mpi_flag = "--no-mpi";

/// A path that was not given is empty.
struct Arguments {
  Command command = Command::run;
  /// A card or a process line, a grid, events or histograms. Shower, merge and plot take several.
  std::vector<std::string> inputs;
  std::string momenta;
  /// For the shower, whose input is events.
  std::string card;
  std::string output;
  /// In place of the output's extension.
  std::string format;
  bool resonances = true;
  std::string yoda;
  std::string json;
  std::uint64_t events = 0;
  std::uint64_t first_event = 0;
  /// Which of how many parts of those events to make.
  std::uint64_t shard = 0, shards = 1;
  DeviceChoice device = DeviceChoice::automatic;
  int threads = 0;
  std::size_t batch = 0;
  std::optional<std::uint64_t> seed;
  /// Of the card, as "section.key=value".
  std::vector<std::string> changes;
  /// Each is "shower.key=value,value,...".
  std::vector<std::string> scans;
  std::optional<double> tolerance;
  run::MergeMode merge_mode = run::MergeMode::automatic;
  run::PlotSettings plot;
  run::TuneSettings tune;
  bool quiet = false;
  bool verbose = false;
  bool force = false;
  std::string checkpoint;
  bool resume = false;
  /// In seconds.
  double checkpoint_interval = run::Checkpointing{}.interval;
  std::optional<double> max_time;
  std::optional<std::size_t> max_memory;
};

/// Nothing if help or the version was asked for, and printed. Throws InputError.
std::optional<Arguments> parse_command_line(Program program, int argc, char const* const* argv);

}  // namespace wellspring::apps
