#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "wellspring/physics/event_reader.hpp"

namespace wellspring::physics {

/// How a file's weights are to be read.
struct WeightConvention {
  /// The accord's IDWTUP (hep-ph/0109068).
  int strategy = 0;
  /// Whether events state their trials.
  bool counts_trials = false;
  /// Whether it is ours, and its checksum shows that the header belongs to these events.
  bool is_sealed = false;
};

/// Finds a file's cross section, and the unit of its weights, from a first pass over its events.
class WeightSurvey {
 public:
  explicit WeightSurvey(std::size_t processes) : processes_(processes) {}

  /// `process` counts from 1.
  void add(int process, double weight, std::uint64_t trials, std::size_t particles);
  /// Trials that gave no event.
  void add_trials(int process, std::uint64_t trials) {
    processes_[process - 1].trials += static_cast<double>(trials);
  }

  /// Takes a sample whose processes are as the file's header has them, and fills in its events,
  /// cross sections and acceptance. Throws InputError, naming `path`.
  Normalisation normalise(SampleInfo& sample, WeightConvention const& convention,
                          std::string const& path) const;

 private:
  struct Sums {
    double weights = 0, magnitudes = 0, squares = 0, trials = 0;
    std::size_t most_particles = 0;
  };

  Sums total(std::vector<double> const& factors) const;
  std::vector<double> factors_to_header(SampleInfo const& sample, int kind) const;

  std::vector<Sums> processes_;
  std::uint64_t events_ = 0;
  bool has_unit_weights_ = true;
};

/// Finds whether a file's events have our numbers, each larger than the last.
class NumberSurvey {
 public:
  void add(std::optional<std::uint64_t> number) {
    rise_ = rise_ && number && *number >= range_.end;
    if (!rise_) return;
    if (range_.end == 0) range_.first = *number;
    range_.end = *number + 1;
  }

  bool rise() const { return rise_; }
  NumberRange range() const { return range_; }

 private:
  bool rise_ = true;
  NumberRange range_;
};

}  // namespace wellspring::physics
