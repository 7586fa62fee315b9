#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "wellspring/core/histogram.hpp"

namespace wellspring::analysis {

/// Adds a cell, as if its weights had been `factor` times as large.
void add_scaled(HistogramCell& sum, HistogramCell const& cell, double factor);

/// The mean of one observable, y, in bins of another, x.
struct Profile {
  /// Both have the bins of x and the same sums of weights. In the second, `sum_wx` and `sum_wx2`
  /// are the sums of w y and w y^2.
  Histogram x, y;

  /// NaN for a cell that is empty.
  double mean(std::size_t cell) const;
  /// The mean's standard error. NaN for a cell with at most one effective entry.
  double error(std::size_t cell) const;
};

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
  /// The sum of this weight times the nominal one, for the error of their ratio.
  double sum_w_nominal = 0;
  /// The sum of weights that stands for the whole cross section.
  double total_weight = 0;
  /// Plain sums too.
  std::vector<Profile> profiles = {};

  /// What turns a sum of weights into a fraction of the cross section; 1 if that is 0.
  double share_per_weight() const { return total_weight != 0 ? 1 / total_weight : 1; }
  /// The histograms with each bin as a fraction of the cross section, not divided by its width.
  std::vector<Histogram> shares() const;
};

/// What a plot of a histogram says, as plain text with TeX between dollar signs. Each may be empty.
struct Labels {
  std::string title, x, y;
  /// The path of the data to compare it with.
  std::string reference = {};
};

struct Results {
  std::uint64_t events = 0;  ///< Those that were analysed.
  std::uint64_t failed_events = 0;
  std::uint64_t trials = 0;
  /// The nominal weight first.
  std::vector<WeightResults> weights;
  /// The sum of |nominal weight| over the events that were analysed.
  double sum_abs_w = 0;
  /// By the paths of the histograms and profiles that have some.
  std::map<std::string, Labels> labels = {};

  /// How many equal weights would give the nominal sum its precision.
  double effective_events() const;

  /// Puts a better estimate, such as a grid's, in place of the events' own. The other weights keep
  /// their ratios to the nominal one, and their errors include the noise of that ratio.
  ///
  /// An unweighted sample's histograms are scaled to the new value. A weighted sample's keep their
  /// values in pb, the sums of weights over the trials: its own total may rest on a few events.
  void set_cross_section(double cross_section_pb, double error_pb);
};

}  // namespace wellspring::analysis
