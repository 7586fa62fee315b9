#include "comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "wellspring/analysis/yoda.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::run {
namespace {

using analysis::Points;

std::string without_ref(std::string const& path) {
  return path.starts_with("/REF/") ? path.substr(4) : path;
}

std::map<std::string, Points> read_data(std::vector<std::string> const& files) {
  std::map<std::string, Points> data;
  for (std::string const& file : files) {
    for (Points& object : analysis::read_yoda(file).points) {
      data.try_emplace(without_ref(object.path), std::move(object));
    }
  }
  return data;
}

/// Nothing for a point outside the histogram. A point without width takes the bin that holds it.
std::optional<std::size_t> cell_of(Points::Point const& point, HistogramSpec const& spec,
                                   std::string const& reference) {
  auto const& edges = spec.x.edges;
  double const middle = (point.low + point.high) / 2;
  if (!(middle >= edges.front() && middle < edges.back())) return std::nullopt;
  auto const cell =
      static_cast<std::size_t>(std::ranges::upper_bound(edges, middle) - edges.begin());
  double const width = point.high - point.low;
  double const mismatch =
      std::abs(edges[cell - 1] - point.low) + std::abs(edges[cell] - point.high);
  if (width == 0 || mismatch < 1e-3 * width) return cell;
  throw InputError(fmt::format("{} has a bin from {} to {}, where its data, {}, have {} to {}",
                               spec.name, edges[cell - 1], edges[cell], reference, point.low,
                               point.high));
}

}  // namespace

Comparison::Comparison(analysis::Results const& results, TuneSettings const& settings) {
  auto const data = read_data(settings.data);
  std::vector<std::string> missing;
  auto const add = [&](HistogramSpec const& spec, std::size_t place, bool is_profile) {
    auto const labels = results.labels.find(spec.name);
    if (labels == results.labels.end() || labels->second.reference.empty()) return;
    std::string const name = spec.name.substr(spec.name.rfind('/') + 1);
    auto const found = data.find(without_ref(labels->second.reference));
    if (found == data.end()) return missing.push_back(labels->second.reference);
    Pair pair{name, place, is_profile, std::ranges::count(settings.shapes, name) > 0,
              data_.values.size()};
    for (Points::Point const& point : found->second.points) {
      double const error = std::hypot((point.down + point.up) / 2, settings.model_error * point.y);
      auto const cell = cell_of(point, spec, found->first);
      if (!cell || point.y == 0 || !(error > 0 && std::isfinite(error))) continue;
      pair.bins.push_back({*cell, point.high > point.low ? point.high - point.low : 1});
      data_.values.push_back(point.y);
      data_.errors.push_back(error);
    }
    if (pair.bins.empty()) {
      throw InputError(
          fmt::format("{} has no value within the range of {}", found->first, spec.name));
    }
    pairs_.push_back(std::move(pair));
  };
  auto const& nominal = results.weights.front();
  for (std::size_t i = 0; i < nominal.histograms.size(); ++i)
    add(nominal.histograms[i].spec, i, false);
  for (std::size_t i = 0; i < nominal.profiles.size(); ++i)
    add(nominal.profiles[i].x.spec, i, true);

  if (pairs_.empty()) {
    throw InputError(
        missing.empty()
            ? "no histogram of the card's [analysis] has a `reference`, the path of its data"
            : fmt::format("the data have none of the histograms' references, such as {}",
                          excerpt(missing.front())));
  }
  if (!missing.empty()) {
    warnings_.push_back(fmt::format("{} histograms are left out, as the data lack them: {}",
                                    missing.size(),
                                    excerpt(fmt::format("{}", fmt::join(missing, ", ")))));
  }
  for (std::string const& name : settings.shapes) {
    if (std::ranges::find(pairs_, name, &Pair::name) != pairs_.end()) continue;
    throw InputError("--shape names '" + excerpt(name) + "', which is no histogram with data");
  }
}

Bins Comparison::prediction(analysis::Results const& results) const {
  auto const& nominal = results.weights.front();
  auto const or_zero = [](double value) { return std::isfinite(value) ? value : 0; };
  Bins found;
  for (Pair const& pair : pairs_) {
    for (auto const [cell, width] : pair.bins) {
      if (pair.is_profile) {
        found.values.push_back(or_zero(nominal.profiles[pair.place].mean(cell)));
        found.errors.push_back(or_zero(nominal.profiles[pair.place].error(cell)));
        continue;
      }
      HistogramCell const& sums = nominal.histograms[pair.place].cell(cell);
      double const factor = nominal.share_per_weight() / width;
      found.values.push_back(sums.sum_w * factor);
      found.errors.push_back(std::sqrt(sums.sum_w2) * std::abs(factor));
    }
    if (pair.is_shape) scale_to_data(pair, found);
  }
  return found;
}

void Comparison::scale_to_data(Pair const& pair, Bins& prediction) const {
  double ours = 0, theirs = 0;
  for (std::size_t i = 0; i < pair.bins.size(); ++i) {
    ours += prediction.values[pair.first + i] * pair.bins[i].width;
    theirs += data_.values[pair.first + i] * pair.bins[i].width;
  }
  for (std::size_t i = 0; i < pair.bins.size() && ours != 0; ++i) {
    prediction.values[pair.first + i] *= theirs / ours;
    prediction.errors[pair.first + i] *= std::abs(theirs / ours);
  }
}

std::vector<TuneResult::Score> Comparison::scores(Bins const& prediction) const {
  std::vector<TuneResult::Score> scores;
  for (Pair const& pair : pairs_) {
    auto& score = scores.emplace_back(pair.name, pair.bins.size());
    for (std::size_t bin = pair.first; bin < pair.first + pair.bins.size(); ++bin) {
      score.chi2 +=
          (square(prediction.values[bin] - data_.values[bin]) - square(prediction.errors[bin])) /
          square(data_.errors[bin]);
    }
  }
  return scores;
}

}  // namespace wellspring::run
