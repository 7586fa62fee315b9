#include "curves.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "wellspring/physics/detail/weights.hpp"

namespace wellspring::run {
namespace {

/// To the seven digits that other programs write.
bool is_same_edge(double a, double b, Point const& bin) {
  return std::abs(a - b) <= 1e-3 * (bin.high - bin.low) + 1e-6 * std::abs(a);
}

bool is_same_bin(Point const& a, Point const& b) {
  return is_same_edge(a.low, b.low, a) && is_same_edge(a.high, b.high, a);
}

/// The mean over their widths, or for a profile over their weights.
Point joined(std::span<Point const> bins, Curve::Kind kind) {
  if (bins.size() == 1) return bins.front();
  Point sum{bins.front().low, bins.back().high, (bins.front().low + bins.back().high) / 2};
  for (Point const& bin : bins) {
    double const weight = kind == Curve::Kind::means ? bin.weight : bin.high - bin.low;
    if (weight == 0) continue;
    sum.y += weight * bin.y;
    sum.down = std::hypot(sum.down, weight * bin.down);
    sum.up = std::hypot(sum.up, weight * bin.up);
    sum.weight += weight;
  }
  sum.y /= sum.weight;
  sum.down /= std::abs(sum.weight);
  sum.up /= std::abs(sum.weight);
  return sum;
}

template <class Change>
void for_each_weight(Curve& curve, Change const& change) {
  change(curve.points);
  for (auto& [name, points] : curve.variations) change(points);
}

/// Rivet adds an analysis's options to its folder, as in /NAME:LMODE=EL/d01-x01-y01.
std::string without_options(std::string path) {
  std::size_t const end = path.find('/', 1), start = path.find(':');
  return start < end && end != std::string::npos ? path.erase(start, end - start) : path;
}

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// HEPData's names, such as d01-x01-y01, mean nothing outside their analysis.
bool has_own_name(std::string_view path) {
  std::string_view const name = last_name(path);
  return !name.starts_with('d') || name.find("-x") == std::string_view::npos;
}

}  // namespace

std::optional<Point> Curve::at(Point const& bin) const {
  if (bin.low == bin.high) {
    auto const found = std::ranges::find_if(points, [&](Point const& own) {
      return (own.low <= bin.x && bin.x < own.high) || is_same_bin(own, bin);
    });
    return found != points.end() ? std::optional{*found} : std::nullopt;
  }
  auto first =
      std::ranges::lower_bound(points, bin.low + 1e-2 * (bin.high - bin.low), {}, &Point::high);
  while (first != points.begin() && !is_same_edge(first[-1].high, bin.low, first[-1]) &&
         first[-1].high > bin.low) {
    --first;
  }
  if (first == points.end() || !is_same_edge(first->low, bin.low, *first)) return std::nullopt;
  for (auto last = first; last != points.end(); ++last) {
    if (last != first && !is_same_edge(last[-1].high, last->low, *last)) break;
    if (is_same_edge(last->high, bin.high, *last)) return joined({first, last + 1}, kind);
    if (last->high > bin.high) break;
  }
  return std::nullopt;
}

void Curve::rebin(std::size_t count) {
  for_each_weight(*this, [&](std::vector<Point>& bins) {
    std::vector<Point> wider;
    for (std::size_t first = 0, end = 1; first < bins.size(); first = end++) {
      while (end < bins.size() && end - first < count && bins[end].low < bins[end].high &&
             is_same_edge(bins[end - 1].high, bins[end].low, bins[end])) {
        ++end;
      }
      wider.push_back(joined(std::span{bins}.subspan(first, end - first), kind));
    }
    bins = std::move(wider);
  });
}

void Curve::normalise(double low, double high) {
  if (kind == Kind::means) return;
  for_each_weight(*this, [&](std::vector<Point>& bins) {
    double area = 0;
    for (Point const& bin : bins) {
      if (bin.x < low || bin.x > high || !std::isfinite(bin.y)) continue;
      area += bin.y * (bin.high > bin.low ? bin.high - bin.low : 1);
    }
    if (area == 0) return;
    for (Point& bin : bins) bin.y /= area, bin.down /= std::abs(area), bin.up /= std::abs(area);
  });
}

std::vector<Curve> curves_of(HistogramSource const& source) {
  constexpr std::string_view data_folder = "/REF/";
  auto const sorted = [](std::vector<Point> points) {
    std::ranges::stable_sort(points, {}, &Point::high);
    return points;
  };
  std::vector<Curve> curves;
  std::map<std::string_view, std::size_t> places;
  for (auto const& object : source.objects) {
    auto const [path, weight] = analysis::split_weight_name(object.path);
    bool const is_hidden =
        path.find("/_") != std::string_view::npos || path.find("/TMP/") != std::string_view::npos;
    if (!weight.empty() || is_hidden || object.points.empty()) continue;
    bool const is_data = path.starts_with(data_folder);
    places.emplace(path, curves.size());
    curves.push_back({&source, std::string{path.substr(is_data ? data_folder.size() - 1 : 0)},
                      is_data, object.kind, object.labels, sorted(object.points)});
  }
  for (auto const& object : source.objects) {
    auto const [path, weight] = analysis::split_weight_name(object.path);
    auto const place = places.find(path);
    if (weight.empty() || place == places.end()) continue;
    if (physics::weight_kind(weight) == physics::WeightKind::bookkeeping) continue;
    Curve& curve = curves[place->second];
    auto points = sorted(object.points);
    if (std::ranges::equal(points, curve.points, is_same_bin)) {
      curve.variations.emplace(weight, std::move(points));
    }
  }
  return curves;
}

std::vector<std::vector<Curve>> match(std::vector<Curve> curves) {
  std::vector<std::vector<Curve>> figures;
  std::multimap<std::string, std::size_t, std::less<>> by_path, by_name;
  auto const is_free = [&](std::size_t figure, Curve const& curve) {
    return std::ranges::none_of(figures[figure], [&](Curve const& other) {
      return other.source == curve.source && other.is_data == curve.is_data;
    });
  };
  // Predictions come first, so that the figures are in their order.
  std::ranges::stable_partition(curves, [](Curve const& curve) { return !curve.is_data; });
  for (Curve& curve : curves) {
    std::vector<std::string> paths{without_options(curve.path)};
    if (std::string_view reference = curve.labels.reference; !reference.empty()) {
      paths.emplace_back(reference.substr(reference.starts_with("/REF/") ? 4 : 0));
    }
    std::vector<std::size_t> places;
    for (auto const& path : paths) {
      for (auto [known, end] = by_path.equal_range(path); known != end; ++known) {
        if (is_free(known->second, curve)) places.push_back(known->second);
      }
    }
    auto [known, end] = by_name.equal_range(last_name(curve.path));
    for (; known != end && places.empty(); ++known) {
      auto const& other = figures[known->second].back().points;
      if (is_free(known->second, curve) && std::ranges::equal(other, curve.points, is_same_bin)) {
        places.push_back(known->second);
      }
    }
    if (places.empty()) {
      places.push_back(figures.size());
      if (has_own_name(curve.path)) by_name.emplace(last_name(curve.path), figures.size());
      figures.emplace_back();
    }
    // Data belong beside every prediction that refers to them.
    if (!curve.is_data) places.resize(1);
    for (std::size_t const place : places) {
      auto& figure = figures[place];
      if (!is_free(place, curve)) continue;
      for (auto const& path : paths) by_path.emplace(path, place);
      figure.insert(
          curve.is_data ? std::ranges::find(figure, false, &Curve::is_data) : figure.end(), curve);
    }
  }
  return figures;
}

}  // namespace wellspring::run
