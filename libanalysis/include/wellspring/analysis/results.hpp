#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "wellspring/core/histogram.hpp"

namespace wellspring::analysis {

/// Adds a cell, as if its weights had been `factor` times as large.
void add_scaled(HistogramCell& sum, HistogramCell const& cell, double factor);

/// What an analysis found with one of the events' weights.
struct WeightResults {
  std::string name;
  /// The sum of weights over the sum of trials, of failed events too, and its statistical error.
  double cross_section_pb = 0;
  double error_pb = 0;
  /// Over the events that were analysed.
  double sum_w = 0;
  double sum_w2 = 0;
  /// Plain sums of weights, named by their YODA paths.
  std::vector<Histogram> histograms;

  /// What turns a sum of weights into a share of the total; 1 if the total is 0.
  double share_per_weight() const { return sum_w != 0 ? 1 / sum_w : 1; }
  /// The histograms with each bin as its share of the total weight, not divided by its width.
  std::vector<Histogram> shares() const;
};

struct Results {
  std::uint64_t events = 0;  ///< Those that were analysed.
  std::uint64_t failed_events = 0;
  std::uint64_t trials = 0;
  /// The nominal weight first.
  std::vector<WeightResults> weights;

  /// Puts a better estimate, such as a grid's, in place of the events' own. The other weights keep
  /// their ratios to the nominal one, and take its relative error.
  void set_cross_section(double cross_section_pb, double error_pb);
};

}  // namespace wellspring::analysis
