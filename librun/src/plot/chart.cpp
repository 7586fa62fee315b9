#include "chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "scale.hpp"
#include "tex.hpp"
#include "wellspring/core/detail/text_output.hpp"

namespace wellspring::run {
namespace {

// In pixels.
constexpr double width = 440, left = 68, right = 14, top = 8, gap = 12, bottom = 38;
constexpr double inner_width = width - left - right, first_height = 210, later_height = 84;
constexpr double font_size = 11.5, row_height = 15;
/// As a fraction of the font's size.
constexpr double letter_width = 0.52;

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
    for (auto const& series : panel.series) {
      for (auto const* values : {&series.x, &series.left, &series.right}) {
        extent.add(*values, chart.is_logarithmic);
      }
    }
  }
  // Points without a width need room beside them.
  auto const has_no_width = [](Series const& series) {
    return !series.left.empty() && series.left == series.right;
  };
  if (!chart.is_logarithmic && std::ranges::any_of(chart.panels.front().series, has_no_width)) {
    double const margin = 0.08 * (extent.high - extent.low);
    extent = {extent.low - margin, extent.high + margin};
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
    bool const has_ends = !series.left.empty();
    bool const is_point = series.kind == Series::Kind::points;
    double const start = x(has_ends ? series.left[i] : series.x[i]);
    double const end = has_ends ? x(series.right[i]) : is_point ? start : x(series.x[i + 1]);
    continues = continues && (!has_ends || std::abs(x(series.right[i - 1]) - start) < 0.1);
    if (series.kind == Series::Kind::band && has_span) {
      path += fmt::format("M{0:.1f} {2:.1f}H{1:.1f}V{3:.1f}H{0:.1f}Z", start, end, y(series.low[i]),
                          y(series.high[i]));
    } else if (series.kind == Series::Kind::steps && has_value) {
      path += continues ? fmt::format("V{:.1f}", y(series.y[i]))
                        : fmt::format("M{:.1f} {:.1f}", start, y(series.y[i]));
      path += fmt::format("H{:.1f}", end);
    } else if (is_point && has_value) {
      double const centre = x(series.x[i]), level = y(series.y[i]);
      path += fmt::format("M{:.1f} {:.1f}a2 2 0 1 0 4 0a2 2 0 1 0 -4 0", centre - 2, level);
      if (end > start) path += fmt::format("M{:.1f} {:.1f}H{:.1f}", start, level, end);
      if (has_span) {
        path += fmt::format("M{:.1f} {:.1f}V{:.1f}", centre, y(series.low[i]), y(series.high[i]));
      }
    }
    continues = has_value;
  }
  return path;
}

std::string drawing_of(Series const& series, std::string const& path) {
  char const* const style = series.kind == Series::Kind::band ? R"(fill="{0}" opacity="0.3")"
                            : series.kind == Series::Kind::steps
                                ? R"(fill="none" stroke="{0}" stroke-width="1.4")"
                                : R"(fill="{0}" stroke="{0}")";
  return fmt::format("<path {} d=\"{}\"/>\n",
                     fmt::format(fmt::runtime(style), colour_of(series.colour)), path);
}

/// A label, in smaller letters if it would take more than `room`.
std::string text_of(std::string const& label, std::string const& attributes, double room,
                    double size = font_size) {
  Typeset const set = typeset(label);
  size = std::clamp(room / (letter_width * std::max(set.width, 1.0)), 6.0, size);
  return fmt::format("<text {} font-size=\"{:.1f}\">{}</text>\n", attributes, size, set.svg);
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
  std::string text = fmt::format("<svg {}><path stroke=\"#e9ecef\" d=\"{}\"/>\n", box, rules);
  if (panel.mark) {
    text += fmt::format("<path stroke=\"#5b6570\" stroke-dasharray=\"4 3\" d=\"M0 {:.1f}H{}\"/>\n",
                        y(*panel.mark), inner_width);
  }
  for (auto const& series : panel.series) text += drawing_of(series, path_of(series, x, y));
  text += fmt::format("</svg><rect fill=\"none\" stroke=\"#5b6570\" {}/>{}\n", box, labels);
  return text +
         text_of(panel.label,
                 fmt::format(R"x(text-anchor="middle" transform="translate(14 {}) rotate(-90)")x",
                             above + height / 2),
                 height + 2 * gap);
}

/// Its entries flow in rows above the panels, where they hide nothing. It moves `above` below them.
std::string legend_of(Chart const& chart, double& above) {
  constexpr double key_width = 20, spacing = 12;
  std::vector<Series const*> entries;
  std::set<std::string> listed{""};
  for (auto const& panel : chart.panels) {
    for (auto const& series : panel.series) {
      if (listed.insert(series.label).second) entries.push_back(&series);
    }
  }
  std::ranges::stable_sort(entries, std::greater{}, [](Series const* series) {
    return series->kind == Series::Kind::band ? 0 : series->colour == black ? 2 : 1;
  });
  std::string text;
  double at = width;
  for (Series const* series : entries) {
    double const needed = key_width + typeset(series->label).width * letter_width * font_size;
    if (at + needed > width - right) at = left, above += row_height;
    char const* const key = series->kind == Series::Kind::band ? "m0 -9h16v10h-16z"
                            : series->kind == Series::Kind::steps
                                ? "m0 -4h16"
                                : "m8 -9v10m-2 -5a2 2 0 1 0 4 0a2 2 0 1 0 -4 0";
    text += drawing_of(*series, fmt::format("M{:.1f} {}{}", at, above, key));
    text += text_of(series->label, fmt::format(R"(x="{:.1f}" y="{}")", at + key_width, above),
                    inner_width - key_width);
    at += needed + spacing;
  }
  return text;
}

std::string as_address(std::string_view svg) {
  std::string address = "data:image/svg+xml,";
  for (char const c : svg) {
    auto const byte = static_cast<unsigned char>(c);
    bool const is_plain =
        byte >= ' ' && byte < 0x7F && std::string_view{"\"#%&<>"}.find(c) == std::string_view::npos;
    address += is_plain ? std::string{c} : fmt::format("%{:02X}", byte);
  }
  return address;
}

}  // namespace

char const* colour_of(std::size_t index) {
  constexpr char const* palette[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                     "#e69f00", "#56b4e9", "#555555", "#b8a900"};
  return index == black ? "#000" : palette[index % std::size(palette)];
}

std::string svg_of(Chart const& chart) {
  Scale const x = x_scale(chart);
  auto const ticks = x.ticks(8, chart.has_whole_numbers ? 1 : 0);
  double above = top + 10;
  std::string drawing =
      text_of(chart.title, fmt::format(R"(x="{}" y="{}" font-weight="bold")", left, above),
              0.92 * inner_width, 13);
  if (!chart.subtitle.empty()) {
    above += row_height;
    drawing += text_of(chart.subtitle, fmt::format(R"(x="{}" y="{}" fill="#4a545e")", left, above),
                       inner_width);
  }
  drawing += legend_of(chart, above);
  above -= 4;
  for (auto const& panel : chart.panels) {
    double const height = &panel == &chart.panels.front() ? first_height : later_height;
    drawing += drawing_of(panel, x, ticks, above + gap, height);
    above += gap + height;
  }
  auto const centred = [&](double at, double below) {
    return fmt::format(R"(x="{:.1f}" y="{}" text-anchor="middle")", left + at, above + below);
  };
  for (auto const& tick : ticks) {
    drawing += fmt::format("<text {}>{}</text>", centred(tick.pixel, 16), tick.label);
  }
  drawing += text_of(chart.label, centred(inner_width / 2, 33), inner_width);
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{0}\" height=\"{1}\" "
      "viewBox=\"0 0 {0} {1}\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"{2}\" "
      "fill=\"#1d2329\">\n<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{3}</svg>\n",
      width, above + bottom + 4, font_size, drawing);
}

std::string figure_of(Chart const& chart, std::string const& name) {
  std::string const svg = svg_of(chart);
  return fmt::format(
      "<figure>{}<figcaption>{} <a download=\"{}.svg\" href=\"{}\">Save as SVG</a></figcaption>"
      "</figure>\n",
      svg, markup_escaped(chart.caption), markup_escaped(name), as_address(svg));
}

}  // namespace wellspring::run
