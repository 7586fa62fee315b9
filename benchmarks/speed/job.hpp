#pragma once

#include <string>
#include <vector>

#include "rows.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::benchmark {

/// A run from a card in grids/.
struct Job {
  std::string card;
  double events;
  double precision = 1e-3;
  std::vector<std::string> changes = {};
  run::Outputs outputs = {.yoda = "/dev/null"};

  run::Summary run(Device const& device) const;
  /// After one run that warms the device: the one whose total time is the median.
  run::Summary median(Device const& device, int runs) const;
  /// The same without the shower and the analysis.
  Job hard_events() const;
};

/// The settings and results of a run, and the seconds of its stages.
Json describe(Job const& job, run::Summary const& summary);

/// The wall time of a program that is started cold. The first word is its path.
double process_seconds(std::vector<std::string> words);

/// From the grid to the histograms: what GAPS's timers cover.
double chain_seconds(run::Summary const& summary);

}  // namespace wellspring::benchmark
