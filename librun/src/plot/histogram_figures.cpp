#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "chart.hpp"
#include "figures.hpp"

namespace wellspring::run {
namespace {

using Kind = Series::Kind;
using Values = std::vector<double>;

struct Envelope {
  Values low, high;
};

/// One source's histogram, with bins divided by their widths.
struct Curve {
  std::size_t source = 0;
  std::string path;
  Values edges, values;
  Envelope errors;
  /// By the family of the weights.
  std::map<std::string, Envelope> variations;
};

std::string family_of(std::string_view weight) {
  if (weight.starts_with("PS:")) return "shower variations";
  if (!weight.starts_with("MUR")) return "other weights";
  bool const has_usual_scales = weight == "MUR=1__MUF=1" || weight.starts_with("MUR=1__MUF=1__");
  return has_usual_scales ? "PDF members" : "scale variations";
}

/// Each bin over its width, and its statistical error.
std::pair<Values, Values> densities(Histogram const& histogram, double factor, bool normalise) {
  auto const& edges = histogram.spec.x.edges;
  double area = 0;
  for (std::size_t i = 1; i < edges.size(); ++i) area += histogram.cell(i).sum_w;
  if (normalise) factor = area != 0 ? 1 / area : 1;
  Values values, errors;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    double const scale = factor / (edges[i] - edges[i - 1]);
    values.push_back(scale * histogram.cell(i).sum_w);
    errors.push_back(std::abs(scale) * std::sqrt(histogram.cell(i).sum_w2));
  }
  return {values, errors};
}

std::vector<Curve> curves_of(HistogramSource const& source, std::size_t index, bool normalise) {
  std::map<std::string_view, double> const factors{source.cross_sections.begin(),
                                                   source.cross_sections.end()};
  auto const densities_of = [&](Histogram const& histogram, std::string_view weight) {
    auto const factor = factors.find(weight);
    return densities(histogram, factor == factors.end() ? 1 : factor->second, normalise);
  };
  std::vector<Curve> curves;
  std::map<std::string_view, std::size_t> places;
  for (auto const& histogram : source.histograms) {
    auto const [path, weight] = analysis::split_weight_name(histogram.spec.name);
    if (!weight.empty() || path.starts_with("/_") || path.starts_with("/TMP/")) continue;
    auto const [values, errors] = densities_of(histogram, weight);
    places.emplace(path, curves.size());
    Curve& curve =
        curves.emplace_back(Curve{index, std::string{path}, histogram.spec.x.edges, values});
    std::ranges::transform(values, errors, std::back_inserter(curve.errors.low), std::minus{});
    std::ranges::transform(values, errors, std::back_inserter(curve.errors.high), std::plus{});
  }
  for (auto const& histogram : source.histograms) {
    auto const [path, weight] = analysis::split_weight_name(histogram.spec.name);
    auto const place = places.find(path);
    if (weight.empty() || place == places.end()) continue;
    Curve& curve = curves[place->second];
    if (histogram.spec.x.edges != curve.edges) continue;
    Values const values = densities_of(histogram, weight).first;
    auto const is_equal = [](double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(b); };
    if (std::ranges::equal(values, curve.values, is_equal)) continue;
    Envelope& band =
        curve.variations.try_emplace(family_of(weight), Envelope{curve.values, curve.values})
            .first->second;
    for (std::size_t i = 0; i < values.size(); ++i) {
      band.low[i] = std::min(band.low[i], values[i]);
      band.high[i] = std::max(band.high[i], values[i]);
    }
  }
  return curves;
}

/// To the seven digits that other programs write.
bool have_same_bins(Curve const& a, Curve const& b) {
  double const reach = a.edges.back() - a.edges.front();
  return std::ranges::equal(
      a.edges, b.edges, [reach](double x, double y) { return std::abs(x - y) <= 1e-5 * reach; });
}

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// Histograms of two files go together if they have the same bins and the same last name.
std::vector<std::vector<Curve>> match(std::vector<HistogramSource> const& sources, bool normalise) {
  std::vector<std::vector<Curve>> figures;
  std::multimap<std::string, std::size_t, std::less<>> by_name;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    for (Curve& curve : curves_of(sources[i], i, normalise)) {
      std::size_t place = figures.size();
      auto const [first, end] = by_name.equal_range(last_name(curve.path));
      for (auto other = first; other != end; ++other) {
        auto const& figure = figures[other->second];
        if (figure.back().source == i || !have_same_bins(figure.front(), curve)) continue;
        if (place == figures.size() || figure.front().path == curve.path) place = other->second;
      }
      if (place == figures.size()) {
        by_name.emplace(last_name(curve.path), place);
        figures.emplace_back();
      }
      figures[place].push_back(std::move(curve));
    }
  }
  return figures;
}

Series divided(Series series, Values const& reference) {
  for (Values* values : {&series.y, &series.low, &series.high}) {
    for (std::size_t i = 0; i < values->size(); ++i) {
      (*values)[i] = reference[i] != 0 ? (*values)[i] / reference[i] : NAN;
    }
  }
  return series;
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

/// What the built-in histograms' short names stand for.
std::string axis_label(std::string_view path) {
  static std::map<std::string_view, std::string_view> const labels{
      {"zmass", "boson mass / GeV"},
      {"zpt", "boson pT / GeV"},
      {"zptfull", "boson pT / GeV"},
      {"zphi", "boson azimuth"},
      {"zrap", "boson rapidity"},
      {"leptpt", "lepton pT / GeV"},
      {"lepteta", "lepton η"},
      {"j1pt", "pT of jet 1 / GeV"},
      {"j2pt", "pT of jet 2 / GeV"},
      {"j3pt", "pT of jet 3 / GeV"},
      {"j1eta", "η of jet 1"},
      {"j2eta", "η of jet 2"},
      {"j3eta", "η of jet 3"},
      {"njets", "jets above 5 GeV"},
      {"detazj1", "η(boson) − η(jet 1)"},
      {"dRzj1", "ΔR(boson, jet 1)"},
      {"dRj1j2", "ΔR(jet 1, jet 2)"},
      {"dRj1j3", "ΔR(jet 1, jet 3)"},
      {"dRj2j3", "ΔR(jet 2, jet 3)"},
      {"tvalue", "1 − thrust"},
      {"tzoomd", "1 − thrust"},
      {"hjm", "heavy jet mass"},
      {"ljm", "light jet mass"},
      {"wjb", "wide jet broadening"},
      {"njb", "narrow jet broadening"}};
  auto const found = path.starts_with("/wellspring_") ? labels.find(last_name(path)) : labels.end();
  return std::string{found == labels.end() ? last_name(path) : found->second};
}

Chart chart_of(std::vector<Curve> const& curves, std::vector<HistogramSource> const& sources,
               bool normalise) {
  Curve const& first = curves.front();
  auto const is_in_pb = [&](Curve const& curve) { return sources[curve.source].is_in_pb; };
  bool const has_pb = std::ranges::any_of(curves, is_in_pb);
  bool const all_pb = std::ranges::all_of(curves, is_in_pb);
  Panel main{.label = normalise ? "1/σ dσ/dx"
                      : all_pb  ? "dσ/dx in pb"
                                : "bin / width",
             .is_logarithmic = spans_decades(first.values)};
  for (Curve const& curve : curves) {
    std::size_t colour = sources.size();
    for (auto const& [family, band] : curve.variations) {
      // With several files, a band has its file's colour.
      main.series.push_back({Kind::band,
                             curves.size() == 1 ? colour++ : curve.source,
                             curves.size() == 1 ? "envelope of " + family : "",
                             curve.edges,
                             {},
                             band.low,
                             band.high});
    }
    main.series.push_back({Kind::band,
                           curve.source,
                           curves.size() == 1 ? "statistical error" : "",
                           curve.edges,
                           {},
                           curve.errors.low,
                           curve.errors.high});
  }
  for (Curve const& curve : curves) {
    main.series.push_back(
        {Kind::steps, curve.source, sources[curve.source].label, curve.edges, curve.values});
  }
  Panel ratio{.label = "ratio", .mark = 1};
  for (auto const& series : main.series) ratio.series.push_back(divided(series, first.values));
  ratio.range = ratio_range(ratio.series);

  auto const& edges = first.edges;
  bool const has_growing_bins = edges.front() > 0 && edges.back() > 20 * edges.front() &&
                                edges.back() - edges[edges.size() - 2] > 10 * (edges[1] - edges[0]);
  std::string caption;
  if (curves.size() > 1) {
    caption = fmt::format(
        "Ratios are to {}. Bands are statistical errors and the envelopes of any "
        "variations.",
        sources[first.source].label);
  }
  if (!normalise && has_pb && !all_pb) {
    caption +=
        " Our files are in pb, and the others as they are stored: --normalise compares shapes.";
  }
  return {.title = first.path,
          .label = axis_label(first.path),
          .is_logarithmic = has_growing_bins,
          .panels = {main, ratio},
          .caption = caption};
}

}  // namespace

std::string histogram_figures(std::vector<HistogramSource> const& sources, bool normalise) {
  std::string figures;
  for (auto const& curves : match(sources, normalise)) {
    Chart chart = chart_of(curves, sources, normalise);
    auto const is_empty = [](Curve const& curve) {
      return std::ranges::all_of(curve.values, [](double value) { return value == 0; });
    };
    if (std::ranges::all_of(curves, is_empty)) chart.caption = "No event falls into these bins.";
    figures += figure_of(chart);
  }
  return figures;
}

}  // namespace wellspring::run
