#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace wellspring::run {

/// A value that is not finite leaves a gap.
struct Series {
  enum class Kind {
    steps,   ///< `y` over the bins whose edges are `x`
    band,    ///< from `low` to `high` over those bins
    points,  ///< `y` at `x`, with a bar from `low` to `high`
  };
  Kind kind = Kind::steps;
  /// In the palette; see colour_of.
  std::size_t colour = 0;
  /// For the legend; empty for none.
  std::string label;
  std::vector<double> x, y, low, high;
  /// The ends of each bin, in place of edges in `x`, for bins that need not touch. Points then have
  /// a bar across.
  std::vector<double> left = {}, right = {};
};

struct Panel {
  std::string label;
  bool is_logarithmic = false;
  /// By default, that of the series.
  std::optional<std::pair<double, double>> range;
  /// A level that gets a line, such as 1 for a ratio.
  std::optional<double> mark;
  std::vector<Series> series;
};

/// Panels above each other, with one x axis. The first is the large one.
struct Chart {
  std::string title, label;
  bool is_logarithmic = false;
  bool has_whole_numbers = false;
  std::vector<Panel> panels;
  std::string caption;
  /// Stands under the title.
  std::string subtitle = {};
};

/// A whole SVG image, with the title and the legend. Labels may have TeX, and are escaped.
std::string svg_of(Chart const& chart);

/// An HTML <figure> with that image, the caption, and a link that saves the image under `name`.
std::string figure_of(Chart const& chart, std::string const& name = "figure");

/// The colour of data.
inline constexpr std::size_t black = 1000;

/// The Okabe-Ito palette, which stays distinct with colour blindness. It repeats after 8.
char const* colour_of(std::size_t index);

}  // namespace wellspring::run
