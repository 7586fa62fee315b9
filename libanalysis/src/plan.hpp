#pragma once

#include <vector>

#include "wellspring/analysis/results.hpp"
#include "wellspring/analysis/settings.hpp"
#include "wellspring/core/histogram.hpp"
#include "wellspring/physics/detail/event_objects.hpp"
#include "wellspring/physics/detail/observable_program.hpp"

namespace wellspring::analysis {

/// An analysis on the host: its settings, checked and compiled.
///
/// The program's outputs are a value, a factor on the weight, and what a profile averages. Their
/// index is that of the histogram. Profiles come last, and take two histograms each.
struct Plan {
  /// Throws InputError for a mistake in the settings.
  Plan(Settings const& given, bool hadronic);

  /// Its beams are not set.
  physics::ObjectDefinitions objects;
  physics::ObservableProgram program;
  std::vector<HistogramSpec> specs;
  std::size_t first_profile = 0;
  std::map<std::string, Labels> labels;
};

}  // namespace wellspring::analysis
