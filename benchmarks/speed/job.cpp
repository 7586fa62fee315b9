#include "job.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::benchmark {

run::Summary Job::run(Device const& device) const {
  auto all = changes;
  all.push_back(fmt::format("integration.precision={}", precision));
  return run::run_chain(run::read_card("grids/" + card + ".toml", all),
                        {static_cast<std::uint64_t>(events)}, outputs, {device});
}

run::Summary Job::median(Device const& device, int runs) const {
  run(device);
  std::vector<run::Summary> summaries(runs);
  for (auto& summary : summaries) summary = run(device);
  std::ranges::sort(summaries, {}, [](auto const& summary) { return summary.seconds.at("total"); });
  return summaries[runs / 2];
}

Job Job::hard_events() const {
  Job hard = *this;
  hard.changes.emplace_back("shower.enabled=false");
  hard.outputs.yoda.clear();
  return hard;
}

Json describe(Job const& job, run::Summary const& summary) {
  auto const& sample = *summary.sample;
  return {{"card", job.card},
          {"changes", job.changes},
          {"device", summary.device},
          {"events", sample.events},
          {"cross_section_pb", summary.cross_section->value},
          {"error_pb", summary.cross_section->error},
          {"calls", summary.integration->calls},
          {"efficiency", static_cast<double>(sample.events) / static_cast<double>(sample.trials)},
          {"overweight_share", sample.overweights.share},
          {"seconds", summary.seconds}};
}

double process_seconds(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  Stopwatch const watch;
  pid_t child = 0;
  int status = 0;
  if (posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0) {
    throw Error("cannot run " + words[0]);
  }
  return watch.seconds();
}

double chain_seconds(run::Summary const& summary) {
  auto const& seconds = summary.seconds;
  return seconds.at("generation") + seconds.at("shower") + seconds.at("analysis");
}

}  // namespace wellspring::benchmark
