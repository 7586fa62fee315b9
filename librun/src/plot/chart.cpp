#include "chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "scale.hpp"
#include "wellspring/core/text_output.hpp"

namespace wellspring::run {
namespace {

// In pixels.
constexpr double width = 440, left = 68, right = 14, top = 8, gap = 12, bottom = 38;
constexpr double inner_width = width - left - right, first_height = 210, later_height = 84;

struct Extent {
  double low = HUGE_VAL, high = -HUGE_VAL;

  void add(std::vector<double> const& values, bool needs_logarithm) {
    for (double const value : values) {
      if (!std::isfinite(value) || (needs_logarithm && value <= 0)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
};

Scale x_scale(Chart const& chart) {
  Extent extent;
  for (auto const& panel : chart.panels) {
    for (auto const& series : panel.series) extent.add(series.x, chart.is_logarithmic);
  }
  return {extent.low, extent.high, chart.is_logarithmic, 0, inner_width};
}

Scale y_scale(Panel const& panel, double height) {
  if (panel.range)
    return {panel.range->first, panel.range->second, panel.is_logarithmic, height, 0};
  Extent extent;
  for (auto const& series : panel.series) {
    extent.add(series.y, panel.is_logarithmic);
    extent.add(series.high, panel.is_logarithmic);
    if (!panel.is_logarithmic) extent.add(series.low, false);
  }
  if (panel.is_logarithmic) {
    constexpr double most_decades = 1e8, least_decades = 10;
    double const high = 1.5 * extent.high;
    return {std::min(std::max(extent.low / 1.5, high / most_decades), high / least_decades), high,
            true, height, 0};
  }
  double const margin = 0.06 * (extent.high - extent.low);
  return {extent.low == 0 ? 0 : extent.low - margin, extent.high + margin, false, height, 0};
}

std::string path_of(Series const& series, Scale const& x, Scale const& y) {
  std::string path;
  bool continues = false;
  for (std::size_t i = 0; i < std::max(series.y.size(), series.low.size()); ++i) {
    bool const has_span = i < series.low.size() && std::isfinite(series.high[i] - series.low[i]);
    bool const has_value = i < series.y.size() && std::isfinite(series.y[i]);
    double const start = x(series.x[i]);
    if (series.kind == Series::Kind::band && has_span) {
      path += fmt::format("M{0:.1f} {2:.1f}H{1:.1f}V{3:.1f}H{0:.1f}Z", start, x(series.x[i + 1]),
                          y(series.low[i]), y(series.high[i]));
    } else if (series.kind == Series::Kind::steps && has_value) {
      path += continues ? fmt::format("V{:.1f}", y(series.y[i]))
                        : fmt::format("M{:.1f} {:.1f}", start, y(series.y[i]));
      path += fmt::format("H{:.1f}", x(series.x[i + 1]));
    } else if (series.kind == Series::Kind::points && has_value) {
      path += fmt::format("M{:.1f} {:.1f}a2 2 0 1 0 4 0a2 2 0 1 0 -4 0", start - 2, y(series.y[i]));
      if (has_span) {
        path += fmt::format("M{:.1f} {:.1f}V{:.1f}", start, y(series.low[i]), y(series.high[i]));
      }
    }
    continues = has_value;
  }
  return path;
}

std::string drawing_of(Series const& series, Scale const& x, Scale const& y) {
  char const* const style = series.kind == Series::Kind::band ? R"(fill="{0}" opacity="0.3")"
                            : series.kind == Series::Kind::steps
                                ? R"(fill="none" stroke="{0}" stroke-width="1.3")"
                                : R"(fill="{0}" stroke="{0}")";
  return fmt::format("<path {} d=\"{}\"/>\n",
                     fmt::format(fmt::runtime(style), colour_of(series.colour)),
                     path_of(series, x, y));
}

std::string drawing_of(Panel const& panel, Scale const& x, std::vector<Scale::Tick> const& x_ticks,
                       double above, double height) {
  constexpr double pixels_a_tick = 26;
  Scale const y = y_scale(panel, height);
  std::string rules, labels;
  for (auto const& tick : x_ticks) rules += fmt::format("M{:.1f} 0V{}", tick.pixel, height);
  for (auto const& tick : y.ticks(static_cast<int>(height / pixels_a_tick) + 1)) {
    rules += fmt::format("M0 {:.1f}H{}", tick.pixel, inner_width);
    labels += fmt::format(R"(<text x="{}" y="{:.1f}" text-anchor="end">{}</text>)", left - 5,
                          above + tick.pixel + 4, tick.label);
  }
  std::string const box =
      fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", left, above, inner_width, height);
  // The inner <svg> cuts off what lies outside the panel.
  std::string text = fmt::format("<svg {}><path class=\"rule\" d=\"{}\"/>\n", box, rules);
  if (panel.mark) {
    text += fmt::format("<path class=\"mark\" d=\"M0 {:.1f}H{}\"/>\n", y(*panel.mark), inner_width);
  }
  for (auto const& series : panel.series) text += drawing_of(series, x, y);
  return text + fmt::format(
                    "</svg><rect class=\"frame\" {}/>{}\n<text text-anchor=\"middle\" "
                    "transform=\"translate(12 {}) rotate(-90)\">{}</text>\n",
                    box, labels, above + height / 2, markup_escaped(panel.label));
}

std::string legend_of(Chart const& chart) {
  std::set<std::string> listed{""};
  std::string text;
  for (auto const& panel : chart.panels) {
    for (auto const& series : panel.series) {
      if (!listed.insert(series.label).second) continue;
      text += fmt::format(R"(<span><i class="{}" style="background:{}"></i>{}</span> )",
                          series.kind == Series::Kind::band ? "band" : "line",
                          colour_of(series.colour), markup_escaped(series.label));
    }
  }
  return text;
}

}  // namespace

char const* colour_of(std::size_t index) {
  constexpr char const* palette[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                     "#e69f00", "#56b4e9", "#555555", "#b8a900"};
  return palette[index % std::size(palette)];
}

std::string figure_of(Chart const& chart) {
  Scale const x = x_scale(chart);
  auto const ticks = x.ticks(8, chart.has_whole_numbers ? 1 : 0);
  std::string drawing;
  double above = top - gap;
  for (auto const& panel : chart.panels) {
    double const height = &panel == &chart.panels.front() ? first_height : later_height;
    drawing += drawing_of(panel, x, ticks, above + gap, height);
    above += gap + height;
  }
  auto const centred = [&](double at, double below, std::string const& text) {
    drawing += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", left + at,
                           above + below, text);
  };
  for (auto const& tick : ticks) centred(tick.pixel, 16, tick.label);
  centred(inner_width / 2, 33, markup_escaped(chart.label));
  return fmt::format(
      "<figure><h3>{0}</h3>\n<svg role=\"img\" aria-label=\"{0}\" viewBox=\"0 0 {1} "
      "{2}\">\n{3}</svg>\n"
      "<figcaption><p class=\"legend\">{4}</p><p>{5}</p></figcaption></figure>\n",
      markup_escaped(chart.title), width, above + bottom, drawing, legend_of(chart),
      markup_escaped(chart.caption));
}

}  // namespace wellspring::run
