#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "wellspring/run/options.hpp"
#include "wellspring/run/summary.hpp"

// What `wellspring info`, `check`, `convert`, `merge` and `plot` do. A file's contents say what it
// is, and not its name. Each function throws InputError for what cannot be used.
namespace wellspring::run {

inline constexpr std::size_t max_merged_files = 10000;
inline constexpr std::size_t max_plotted_files = 8;

struct Report {
  std::string text;
  Summary summary;
};

/// Of a grid, an event file or a YODA file. The text is TOML: comments that say what the file
/// holds and how to make it again, and then its card.
Report describe_file(std::string const& path, Options const& options);

/// Verifies the momentum, masses, charge and colour of each event, and the file's normalisation.
/// The summary's `faults` are empty if all is well. `tolerance` is a fraction of the incoming
/// energy: by default 1e-8 for our own events, and 1e-6 for others', which have fewer digits.
Report check_events(std::string const& path, std::optional<double> tolerance,
                    Options const& options);

/// A file to write. The format, such as "lhe", takes the place of the name's extension.
struct Target {
  std::string path;
  std::string format = {};
  /// Whether it has entries for decayed resonances.
  bool resonances = true;
};

/// The summary's `failed_events` are those that were damaged. They are marked in the output.
Summary convert_events(std::string const& path, Target const& target, Options const& options);

enum class MergeMode {
  automatic,  ///< By the files' cards, which other generators' files lack.
  join,       ///< Runs of one process: the cross section is their mean.
  stack,      ///< Different processes: it is their sum.
};

/// Of event files, or of YODA files. Refuses events that repeat, unlike settings and unlike lists
/// of weights. Consecutive parts of one run give the file of the whole run.
Summary merge_files(std::vector<std::string> const& paths, Target const& target, MergeMode mode,
                    Options const& options);

struct PlotSettings {
  /// By default that of the first card that has one, or else its process.
  std::string title = {};
  /// Scales each histogram to an area of 1.
  bool normalise = false;
  /// Regular expressions. With some, only histograms whose paths hold a match are drawn.
  std::vector<std::string> select = {};
  /// For the legend, in the order of the grids and YODA files. An empty one keeps the default.
  std::vector<std::string> labels = {};
  /// How many neighbouring bins to join, in figures that have no data.
  std::size_t rebin = 1;
  /// Whether to draw data that have no prediction too.
  bool all = false;
  /// A folder that gets each histogram's figure as an SVG file.
  std::string svg_folder = {};
};

/// Writes one self-contained HTML page, or one figure if its name ends in .svg. `paths` are grids,
/// YODA files, Rivet's .plot files, and names of Rivet's analyses, for their data.
Summary plot_files(std::vector<std::string> const& paths, std::string const& page,
                   PlotSettings const& settings, Options const& options);

}  // namespace wellspring::run
