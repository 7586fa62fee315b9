#include "run_traits.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "wellspring/physics/event_writer.hpp"

namespace wellspring::run {

bool can_be_repeated(Outputs const& outputs) {
  return !outputs.on_batch && !physics::is_stream(outputs.events);
}

Supervisor supervise(std::string const& command, std::string const& settings,
                     std::string const& input, EventRange range, Outputs const& outputs,
                     Options const& options, Summary& summary) {
  if (!options.checkpointing.path.empty() && !can_be_repeated(outputs)) {
    throw InputError(
        "a run cannot have checkpoints if its events go to a pipe, a device or a function");
  }
  std::vector<std::string> files{outputs.events, outputs.yoda};
  std::string names = fmt::format("{} {}", outputs.format, outputs.resonances);
  for (auto const& point : outputs.scan) {
    files.push_back(point.yoda);
    names += fmt::format(" {} {}", point.cutoff.value_or(0), point.alpha_s_mz.value_or(0));
  }
  // Without their folders, so that a job can be moved.
  for (auto const& file : files) names += '/' + std::filesystem::path{file}.filename().string();
  std::erase(files, "");
  return {options,
          summary,
          {{"command", command},
           {"input file", input},
           {"card or PDF", settings},
           {"events", fmt::format("{} from {}", range.count, range.first)},
           {"outputs", names}},
          files};
}

}  // namespace wellspring::run
