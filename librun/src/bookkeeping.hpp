#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "wellspring/core/stopwatch.hpp"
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
void timed(char const* stage, Options const& options, Summary& summary, Work const& work) {
  Stopwatch const stopwatch;
  work();
  options.device.synchronize();
  summary.seconds[stage] += stopwatch.seconds();
}

inline void warn(std::vector<std::string> const& warnings, Options const& options,
                 Summary& summary) {
  for (auto const& warning : warnings) {
    summary.warnings.push_back(warning);
    if (options.listener != nullptr) options.listener->on_warning(warning);
  }
}

/// From a generous guess at an event's bytes, with its trials and its shower.
inline std::size_t events_that_fit(Device const& device, physics::SampleInfo const& sample) {
  std::size_t const bytes = (sample.is_showered() ? 8192 : 2048) + 32 * sample.weight_count();
  return std::max<std::size_t>(1, device.memory_room() / 2 / bytes);
}

inline physics::WriterOptions writer_options(std::string const& format, Options const& options) {
  bool const follows_device = options.file_threads == 0 && !options.device.is_gpu();
  return {format, follows_device ? options.device.concurrency() : options.file_threads};
}

}  // namespace wellspring::run
