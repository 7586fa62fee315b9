#pragma once

#include <string>
#include <vector>

#include "chart.hpp"
#include "curves.hpp"
#include "tools/stored_file.hpp"
#include "wellspring/run/file_tools.hpp"

// The figures of a page.
namespace wellspring::run {

class PlotFiles;

/// Convergence, the distribution of weights, the subprocesses' shares, and the map, as HTML.
std::string grid_figures(StoredGrid const& stored, Device const& device);

struct HistogramFigure {
  /// The path of its first prediction, or else of its data.
  std::string path;
  Chart chart;
};

struct HistogramFigures {
  std::vector<HistogramFigure> drawn;
  /// How many have no prediction, and were not asked for.
  std::size_t without_prediction = 0;
};

/// A figure for each histogram, with every source that has it. Ratios are to the data, or else to
/// the first source. Throws InputError for a pattern in the settings that is not one.
HistogramFigures histogram_figures(std::vector<HistogramSource> const& sources,
                                   PlotSettings const& settings, PlotFiles const& plot_files);

}  // namespace wellspring::run
