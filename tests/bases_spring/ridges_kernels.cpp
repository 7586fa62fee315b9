#include "ridges.hpp"

#include "wellspring/core/launch.hpp"

namespace wellspring::test {
namespace {

constexpr double open_share = 0.8;

WS_INLINE double denominator(bases::PointsView const& points, std::size_t slot) {
  return square(Ridges::width) + square(points.x(slot, 0) - points.x(slot, 1));
}

struct Evaluate {
  bases::PointsView points;
  double* values;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    if (points.x(slot, 2) >= open_share) return;
    values[slot] = (points.component(slot) == 0 ? 1 : -0.5) / denominator(points, slot);
  }
};

struct Describe {
  Ridges::Features kind;
  bases::PointsView points;
  bases::FeaturesView features;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    if (points.x(slot, 2) >= open_share) return;
    features.is_live[slot] = 1;
    double guess = denominator(points, slot);
    double const sum = points.x(slot, 0) + points.x(slot, 1);
    if (kind == Ridges::Features::misleading && sum > 1.98) guess *= 100;
    if (kind == Ridges::Features::not_finite && sum > 1.98) guess = sum > 1.99 ? infinity : -1;
    features.feature(slot, 0) = static_cast<float>(std::log(guess));
    // The fit must cope with one that is constant, and with one that repeats another.
    features.feature(slot, 1) = 7;
    features.feature(slot, 2) = 2 * features.feature(slot, 0);
  }
};

}  // namespace

double Ridges::corner_integral(double side) {
  double const ratio = side / width;
  return open_share * (2 * ratio * std::atan(ratio) - std::log1p(square(ratio)));
}

void Ridges::evaluate(bases::Batch const& batch, bases::ResultsView const& results) {
  evaluations += batch.points.size;
  launch(device_, batch.points.size, Evaluate{batch.points, results.values});
}

void Ridges::describe(bases::Batch const& batch, bases::FeaturesView const& features) {
  launch(device_, batch.points.size, Describe{features_, batch.points, features});
}

}  // namespace wellspring::test
