#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/physics/event_writer.hpp"
#include "wellspring/run/listener.hpp"
#include "wellspring/run/options.hpp"
#include "wellspring/run/summary.hpp"

namespace wellspring::run {

inline void check_options(Options const& options) {
  if (options.batch > max_batch) {
    throw InputError("the batch is " + std::to_string(options.batch) + "; the limit is " +
                     std::to_string(max_batch));
  }
}

/// Does some work, waits for the device, and adds the time to a stage's.
template <class Work>
void timed(std::string const& stage, Device const& device, std::map<std::string, double>& seconds,
           Work const& work) {
  Stopwatch const stopwatch;
  work();
  device.synchronize();
  seconds[stage] += stopwatch.seconds();
}

template <class Work>
void timed(char const* stage, Options const& options, Summary& summary, Work const& work) {
  timed(stage, options.device, summary.seconds, work);
}

/// Does some work, and leaves an object's totals as they were before it.
template <class Object, class Work>
void uncounted(Object& object, Work const& work) {
  std::vector<std::uint64_t> saved;
  object.visit_totals(
      [&](auto words, Combine) { saved.insert(saved.end(), words.begin(), words.end()); });
  work();
  auto next = saved.begin();
  object.visit_totals([&](auto words, Combine) {
    next = std::ranges::copy_n(next, std::ssize(words), words.begin()).in;
  });
}

/// Adds those that are new.
inline void add_warnings(std::vector<std::string> const& warnings, std::vector<std::string>& all) {
  for (auto const& warning : warnings) {
    if (std::ranges::find(all, warning) == all.end()) all.push_back(warning);
  }
}

/// Tells the user those that are new.
inline void warn(std::vector<std::string> const& warnings, Options const& options,
                 Summary& summary) {
  std::size_t const known = summary.warnings.size();
  add_warnings(warnings, summary.warnings);
  for (std::size_t i = known; options.listener != nullptr && i < summary.warnings.size(); ++i) {
    options.listener->on_warning(summary.warnings[i]);
  }
}

inline constexpr char const* forced_mark = "made with --force, although ";

/// For a result that is known to be wrong. If the run is forced, returns the mark that its outputs
/// must keep.
inline std::string refuse_unless_forced(std::string const& fault, std::string const& way_out,
                                        Options const& options) {
  if (options.force) return forced_mark + fault;
  throw InputError(fault + ". " + way_out + "; --force goes on, and marks the outputs");
}

inline std::size_t events_that_fit(Device const& device, std::size_t bytes_per_event) {
  return std::max<std::size_t>(1, device.memory_room() / 2 / bytes_per_event);
}

/// Those that format or parse text; 0 stands for every core.
inline int file_threads(Options const& options) {
  bool const follows_device = options.file_threads == 0 && !options.device.is_gpu();
  return follows_device ? options.device.concurrency() : options.file_threads;
}

inline physics::WriterOptions writer_options(std::string const& format, bool resonances,
                                             Options const& options) {
  return {.format = format, .threads = file_threads(options), .resonances = resonances};
}

}  // namespace wellspring::run
