#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "bands.hpp"
#include "figures.hpp"
#include "rivet_files.hpp"
#include "tex.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::run {
namespace {

using Kind = Series::Kind;
using Values = std::vector<double>;

/// With the points' own errors, as `low` and `high`.
Series series_of(std::vector<Point> const& points, Kind kind, std::size_t colour,
                 std::string label = "") {
  Series series{kind, colour, std::move(label)};
  for (Point const& point : points) {
    series.left.push_back(point.low);
    series.right.push_back(point.high);
    if (kind == Kind::points) series.x.push_back(point.x);
    if (kind != Kind::band) series.y.push_back(point.y);
    if (kind == Kind::steps) continue;
    series.low.push_back(point.y - point.down);
    series.high.push_back(point.y + point.up);
  }
  return series;
}

/// The curve, with its variations, in another's bins. One that it cannot fill has no value.
Curve in_bins_of(Curve const& curve, std::vector<Point> const& bins) {
  Curve moved = curve, one{.kind = curve.kind};
  auto const move = [&](std::vector<Point>& points) {
    one.points = std::exchange(points, bins);
    for (Point& point : points) {
      Point const found = one.at(point).value_or(Point{.y = NAN});
      point.y = found.y, point.down = found.down, point.up = found.up;
    }
  };
  move(moved.points);
  for (auto& [name, points] : moved.variations) move(points);
  return moved;
}

Series divided(Series series, std::vector<Point> const& reference) {
  for (Values* values : {&series.y, &series.low, &series.high}) {
    for (std::size_t i = 0; i < values->size(); ++i) {
      (*values)[i] = reference[i].y != 0 ? (*values)[i] / reference[i].y : NAN;
    }
  }
  return series;
}

/// With the data's error on the prediction's side and the prediction's statistical one, and no
/// correlations. Empty if they have no bin in common.
std::string chi2_text(std::vector<Point> const& predicted, std::vector<Point> const& data) {
  double chi2 = 0;
  int bins = 0;
  for (std::size_t i = 0; i < data.size(); ++i) {
    double const gap = predicted[i].y - data[i].y;
    double const variance = gap > 0 ? square(data[i].up) + square(predicted[i].down)
                                    : square(data[i].down) + square(predicted[i].up);
    if (!std::isfinite(gap) || !(variance > 0)) continue;
    chi2 += square(gap) / variance;
    ++bins;
  }
  return bins > 0 ? fmt::format(R"(, $\chi^2/n$ = {:.1f}/{})", chi2, bins) : "";
}

/// Wide enough for three quarters of the points, so that a few empty bins do not set it.
std::pair<double, double> ratio_range(std::vector<Series> const& all) {
  double reach = 0.02;
  for (auto const& series : all) {
    Values distances;
    for (Values const* values : {&series.y, &series.low, &series.high}) {
      for (double const value : *values) {
        if (std::isfinite(value)) distances.push_back(std::abs(value - 1));
      }
    }
    std::ranges::sort(distances);
    if (!distances.empty()) reach = std::max(reach, 1.6 * distances[distances.size() * 3 / 4]);
  }
  return {std::max(0.0, 1 - reach), 1 + std::min(reach, 4.0)};
}

bool spans_decades(Values values) {
  if (std::ranges::count_if(values, [](double v) { return v < 0; }) > std::ssize(values) / 5) {
    return false;
  }
  std::erase_if(values, [](double value) { return !(value > 0); });
  return !values.empty() && std::ranges::max(values) > 30 * std::ranges::min(values);
}

/// Drops the last bins, if nothing falls into them and no data lie there. An axis about 0 stays.
void trim_empty_tail(std::vector<Curve>& curves) {
  if (curves.front().points.front().low < 0) return;
  double end = -infinity;
  for (Curve const& curve : curves) {
    for (Point const& point : curve.points) {
      if (curve.is_data || std::abs(point.y) > 0) end = std::max(end, point.high);
    }
  }
  auto const is_beyond = [end](Point const& point) { return point.low > end; };
  for (Curve& curve : curves) {
    if (is_beyond(curve.points.front())) continue;
    std::erase_if(curve.points, is_beyond);
    for (auto& [name, points] : curve.variations) points.resize(curve.points.size());
  }
}

/// From the label of x, such as "$p_T$ [GeV]".
std::string density_label(std::string_view x, bool normalise) {
  constexpr double longest_symbol = 14;
  std::string unit;
  if (auto const open = x.rfind(" ["); open != std::string_view::npos && x.ends_with(']')) {
    unit = x.substr(open + 2, x.size() - open - 3);
    x = x.substr(0, open);
  }
  bool const is_symbol = x.starts_with('$') && typeset(x).width <= longest_symbol;
  std::string const label = fmt::format(R"(d$\sigma$/d{})", is_symbol ? x : "$x$");
  if (!normalise) return fmt::format("{} [pb{}{}]", label, unit.empty() ? "" : "/", unit);
  return R"(1/$\sigma$ )" + label + (unit.empty() ? "" : fmt::format(" [1/{}]", unit));
}

/// Such as "ATLAS data", for /ATLAS_2017_I1514251/d01-x01-y01.
std::string data_label(Curve const& curve) {
  if (!curve.source->label.empty()) return curve.source->label;
  std::size_t const end = curve.path.find('_');
  bool const has_year = end < curve.path.find('/', 1) && parse_real(curve.path.substr(end + 1, 4));
  return has_year ? verbatim(curve.path.substr(1, end - 1)) + " data" : "Data";
}

class ChartMaker {
 public:
  ChartMaker(std::vector<HistogramSource> const& sources, PlotSettings const& settings,
             PlotFiles const& plot_files)
      : sources_{sources}, settings_{settings}, plot_files_{plot_files} {}

  /// `own` is the curve that names the figure.
  Chart operator()(std::vector<Curve> const& curves, Curve const& own) {
    Curve const& first = curves.front();
    bool const is_alone = std::ranges::count(curves, false, &Curve::is_data) == 1;
    Values values;
    for (Point const& point : first.points) values.push_back(point.y);
    Panel main{.is_logarithmic = spans_decades(values)};
    Panel ratio{.label = first.is_data ? "ratio to data" : "ratio", .mark = 1};
    for (Curve const& curve : curves) {
      Curve const moved = in_bins_of(curve, first.points);
      bool const has_chi2 = first.is_data && !curve.is_data;
      std::string const label = curve.is_data ? data_label(curve) : curve.source->label;
      add(curve, label + (has_chi2 ? chi2_text(moved.points, first.points) : ""), is_alone, main);
      add(moved, "", is_alone, ratio);
    }
    for (Series& series : ratio.series) {
      series = divided(series, first.points);
      series.label.clear();
    }
    ratio.range = ratio_range(ratio.series);
    // Bands lie under the lines, and those under the points.
    for (Panel* panel : {&main, &ratio}) {
      std::ranges::stable_sort(panel->series, {}, [](Series const& series) {
        return series.kind == Kind::band ? 0 : series.kind == Kind::steps ? 1 : 2;
      });
    }
    Point const &low = own.points.front(), &high = own.points.back();
    Chart chart{.is_logarithmic = low.low > 0 && high.high > 20 * low.low &&
                                  high.high - high.low > 10 * (low.high - low.low),
                .panels = {main, ratio},
                .caption = caption_of(curves, own),
                .subtitle = own.source->process};
    if (curves.size() == 1 && first.is_data) chart.panels.pop_back();
    add_labels(curves, own, chart);
    return chart;
  }

 private:
  void add(Curve const& curve, std::string const& label, bool is_alone, Panel& panel) {
    if (curve.is_data) {
      bool const is_first = panel.series.empty();
      panel.series.push_back(
          series_of(curve.points, Kind::points, is_first ? black : colour(curve), label));
      return;
    }
    std::size_t const own = colour(curve);
    std::size_t next = own;
    for (Band const& band : bands_(curve)) {
      // With several predictions, a band has the colour of its own.
      Series series = series_of(curve.points, Kind::band, is_alone ? ++next : own,
                                is_alone ? band.label : curve.source->label + ": " + band.label);
      series.low = band.low;
      series.high = band.high;
      panel.series.push_back(std::move(series));
    }
    if (std::ranges::all_of(curve.points, [](Point const& p) { return p.low == p.high; })) {
      panel.series.push_back(series_of(curve.points, Kind::points, own, label));
      return;
    }
    panel.series.push_back(series_of(curve.points, Kind::band, own, is_alone ? "statistical" : ""));
    panel.series.push_back(series_of(curve.points, Kind::steps, own, label));
  }

  std::size_t colour(Curve const& curve) const {
    auto const has_label = [](HistogramSource const& source) { return !source.label.empty(); };
    return std::count_if(sources_.data(), curve.source, has_label);
  }

  std::string caption_of(std::vector<Curve> const& curves, Curve const& own) const {
    std::string caption = own.path;
    auto const is_empty = [](Curve const& curve) {
      return std::ranges::none_of(curve.points, [](Point const& p) { return std::abs(p.y) > 0; });
    };
    auto const may_lack_pb = [](Curve const& curve) {
      return !curve.source->is_in_pb && curve.kind == Curve::Kind::sums;
    };
    if (curves.front().is_data && curves.front().path != own.path) {
      caption += " and " + curves.front().path;
    }
    if (is_empty(own)) caption += ". No event falls into these bins";
    if (!settings_.normalise && own.source->is_in_pb && std::ranges::any_of(curves, may_lack_pb)) {
      caption += ". Ours are in pb, and the others as they are stored: --normalise compares shapes";
    }
    return caption + '.';
  }

  /// Each is the first that a prediction has, or else a .plot file's, or else the data's.
  void add_labels(std::vector<Curve> const& curves, Curve const& own, Chart& chart) const {
    auto given = plot_files_.settings_of(curves.front().path);
    auto const label = [&](std::string analysis::Labels::* which, char const* key) {
      for (Curve const& curve : curves) {
        if (!curve.is_data && !(curve.labels.*which).empty()) return curve.labels.*which;
      }
      return given.contains(key) ? given[key] : curves.front().labels.*which;
    };
    Panel& main = chart.panels.front();
    chart.title = label(&analysis::Labels::title, "Title");
    chart.label = label(&analysis::Labels::x, "XLabel");
    main.label = label(&analysis::Labels::y, "YLabel");
    if (chart.title.empty()) chart.title = verbatim(own.path);
    if (chart.label.empty()) chart.label = verbatim(own.path.substr(own.path.rfind('/') + 1));
    bool const is_normalised = settings_.normalise && own.kind != Curve::Kind::means;
    if (is_normalised || (main.label.empty() && own.source->is_in_pb)) {
      main.label = density_label(chart.label, is_normalised);
    } else if (main.label.empty()) {
      main.label = own.kind == Curve::Kind::sums ? "weight / bin width" : "value";
    }
    if (given.contains("LegendTitle")) chart.subtitle = given["LegendTitle"];
    if (given.contains("LogY")) main.is_logarithmic = given["LogY"] != "0";
    if (given.contains("LogX") && own.points.front().low > 0) {
      chart.is_logarithmic = given["LogX"] != "0";
    }
  }

  std::vector<HistogramSource> const& sources_;
  PlotSettings const& settings_;
  PlotFiles const& plot_files_;
  BandMaker bands_;
};

std::vector<std::regex> patterns_of(std::vector<std::string> const& texts) {
  constexpr std::size_t longest = 500;
  std::vector<std::regex> patterns;
  for (auto const& text : texts) {
    try {
      if (text.size() <= longest) {
        patterns.emplace_back(text);
        continue;
      }
    } catch (std::regex_error const&) {  // NOLINT(bugprone-empty-catch): it is refused below
    }
    throw InputError(fmt::format(
        "--select is given '{}'; it takes a regular expression of up to {} characters, such as "
        "'jet.*pt'",
        excerpt(text), longest));
  }
  return patterns;
}

}  // namespace

HistogramFigures histogram_figures(std::vector<HistogramSource> const& sources,
                                   PlotSettings const& settings, PlotFiles const& plot_files) {
  std::vector<Curve> all;
  std::set<HistogramSource const*> predicting;
  for (auto const& source : sources) {
    for (Curve& curve : curves_of(source)) {
      if (!curve.is_data) predicting.insert(&source);
      all.push_back(std::move(curve));
    }
  }
  auto const patterns = patterns_of(settings.select);
  auto const is_selected = [&](Curve const& curve) {
    return patterns.empty() || std::ranges::any_of(patterns, [&](std::regex const& pattern) {
             return std::regex_search(curve.path.substr(0, 1000), pattern);
           });
  };
  ChartMaker chart_of{sources, settings, plot_files};
  HistogramFigures figures;
  for (auto& curves : match(std::move(all))) {
    if (std::ranges::none_of(curves, is_selected)) continue;
    auto own = std::ranges::find(curves, false, &Curve::is_data);
    if (own == curves.end()) {
      own = curves.begin();
      // Data that stand in one file with predictions were put there to be seen.
      if (!settings.all && !predicting.empty() && !predicting.contains(own->source)) {
        ++figures.without_prediction;
        continue;
      }
    }
    // The errors of data are correlated, so their bins stay, and with them the predictions'.
    bool const has_data = curves.front().is_data;
    double const low = has_data ? curves.front().points.front().low : -infinity;
    double const high = has_data ? curves.front().points.back().high : infinity;
    for (Curve& curve : curves) {
      if (!has_data) curve.rebin(settings.rebin);
      if (settings.normalise) curve.normalise(low, high);
    }
    trim_empty_tail(curves);
    figures.drawn.push_back({own->path, chart_of(curves, *own)});
  }
  return figures;
}

}  // namespace wellspring::run
