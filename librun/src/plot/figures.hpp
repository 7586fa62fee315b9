#pragma once

#include <string>
#include <vector>

#include "tools/stored_file.hpp"

// The figures of a page, as HTML.
namespace wellspring::run {

/// Convergence, the distribution of weights, the subprocesses' shares, and the map.
std::string grid_figures(StoredGrid const& stored, Device const& device);

struct HistogramSource {
  std::string label;
  std::vector<Histogram> histograms;
  /// For histograms that are shares of a cross section, that of each weight in pb, by its name;
  /// empty if they are drawn as they are.
  std::vector<std::pair<std::string, double>> cross_sections;
  /// Whether the bins are in pb, after that.
  bool is_in_pb = false;
};

/// A figure for each histogram, with a line for each source that has it. The ratios are to the
/// first of those.
std::string histogram_figures(std::vector<HistogramSource> const& sources, bool normalise);

}  // namespace wellspring::run
