#include "response_fit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <utility>

#include "wellspring/core/math.hpp"

namespace wellspring::run {
namespace {

using Matrix = std::vector<std::vector<double>>;

/// An entry of Sylvester's Hadamard matrix, without its constant column.
double design_sign(std::size_t pair, std::size_t parameter) {
  return std::popcount(pair & (parameter + 1)) % 2 == 0 ? 1 : -1;
}

Bins mean_of(std::span<Bins const> runs) {
  std::size_t const bins = runs.front().values.size();
  Bins mean{std::vector<double>(bins), std::vector<double>(bins)};
  auto const count = static_cast<double>(runs.size());
  for (std::size_t bin = 0; bin < bins; ++bin) {
    for (Bins const& run : runs) {
      mean.values[bin] += run.values[bin] / count;
      mean.errors[bin] += square(run.errors[bin] / count);
    }
    mean.errors[bin] = std::sqrt(mean.errors[bin]);
  }
  return mean;
}

/// Minimises x.matrix.x / 2 - x.right within limits, one coordinate after another.
std::vector<double> minimise(Matrix const& matrix, std::vector<double> const& right,
                             std::vector<double> const& low, std::vector<double> const& high) {
  constexpr int most_sweeps = 100'000;
  std::vector<double> x(right.size());
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    double largest_move = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      double rest = right[i];
      for (std::size_t j = 0; j < x.size(); ++j) rest -= matrix[i][j] * x[j];
      double const next = std::clamp(x[i] + rest / matrix[i][i], low[i], high[i]);
      largest_move = std::max(largest_move, std::abs(next - x[i]) * matrix[i][i]);
      x[i] = next;
    }
    if (largest_move < 1e-7) break;
  }
  return x;
}

}  // namespace

FitRound::FitRound(std::vector<FitParameter> parameters)
    : parameters_{std::move(parameters)}, pairs_{std::bit_ceil(parameters_.size() + 1)} {
  std::vector<double> centre;
  for (FitParameter& one : parameters_) {
    one.value = std::max(std::min(one.value, one.high - one.step), one.low + one.step);
    centre.push_back(one.value);
  }
  for (std::size_t pair = 0; pair < pairs_; ++pair) {
    for (double const side : {1.0, -1.0}) {
      DesignPoint& point = points_.emplace_back(centre, pair);
      for (std::size_t i = 0; i < centre.size(); ++i) {
        FitParameter const& one = parameters_[i];
        point.values[i] =
            std::clamp(one.value + side * design_sign(pair, i) * one.step, one.low, one.high);
      }
    }
  }
  for (std::size_t i = 0; i < pairs_ / 2; ++i) points_.push_back({centre, pairs_ + i});
}

/// The mean of the pairs is more precise than that of the central runs, but curvature shifts it. So
/// it counts as far as the two agree within their noise.
Bins FitRound::centre_of(Bins const& data, std::vector<Bins> const& predictions) const {
  Bins const around = mean_of(std::span{predictions}.first(2 * pairs_));
  Bins centre = mean_of(std::span{predictions}.subspan(2 * pairs_));
  double noise = 0, difference = 0;
  for (std::size_t bin = 0; bin < data.values.size(); ++bin) {
    noise += square(centre.errors[bin] / data.errors[bin]);
    difference += square((centre.values[bin] - around.values[bin]) / data.errors[bin]);
  }
  double const share = difference > 0 ? std::min(noise / difference, 0.8) : 0;
  for (std::size_t bin = 0; bin < data.values.size(); ++bin) {
    centre.values[bin] += share * (around.values[bin] - centre.values[bin]);
    centre.errors[bin] = std::hypot((1 - share) * centre.errors[bin], share * around.errors[bin]);
  }
  return centre;
}

/// Per step. Most parameters do not affect most bins, and the noise of all those slopes would hold
/// the fit back. So a slope shrinks, to 0 if it is below about two of its errors.
std::vector<double> FitRound::slopes_of(std::size_t bin,
                                        std::vector<Bins> const& predictions) const {
  auto const runs = static_cast<double>(2 * pairs_);
  std::vector<double> slopes(parameters_.size());
  double variance = 0;
  for (std::size_t pair = 0; pair < pairs_; ++pair) {
    Bins const &plus = predictions[2 * pair], &minus = predictions[2 * pair + 1];
    variance += (square(plus.errors[bin]) + square(minus.errors[bin])) / square(runs);
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      slopes[i] += design_sign(pair, i) * (plus.values[bin] - minus.values[bin]) / runs;
    }
  }
  for (double& slope : slopes) {
    if (slope != 0) slope *= std::max(1 - square(2 * variance / square(slope)), 0.0);
  }
  return slopes;
}

FitStep FitRound::finish(Bins const& data, std::vector<Bins> const& predictions) const {
  FitStep step{centre_of(data, predictions)};
  std::size_t const size = parameters_.size();
  Matrix curvature(size, std::vector<double>(size));
  std::vector<double> pull(size), low(size), high(size);
  for (std::size_t bin = 0; bin < data.values.size(); ++bin) {
    double const variance = square(data.errors[bin]);
    double const residual = data.values[bin] - step.centre.values[bin];
    step.chi2 += (square(residual) - square(step.centre.errors[bin])) / variance;
    auto const slopes = slopes_of(bin, predictions);
    for (std::size_t i = 0; i < size; ++i) {
      pull[i] += slopes[i] * residual / variance;
      for (std::size_t j = 0; j < size; ++j) curvature[i][j] += slopes[i] * slopes[j] / variance;
    }
  }
  constexpr double reach = 2;
  for (std::size_t i = 0; i < size; ++i) {
    FitParameter const& one = parameters_[i];
    curvature[i][i] += square(one.step / (one.high - one.low));  // for one that no bin feels
    low[i] = std::max(-reach, (one.low - one.value) / one.step);
    high[i] = std::min(reach, (one.high - one.value) / one.step);
  }

  auto const moves = minimise(curvature, pull, low, high);
  step.expected_chi2 = step.chi2;
  for (std::size_t i = 0; i < size; ++i) {
    FitParameter const& one = parameters_[i];
    step.expected_chi2 -= 2 * moves[i] * pull[i];
    for (std::size_t j = 0; j < size; ++j) {
      step.expected_chi2 += moves[i] * curvature[i][j] * moves[j];
    }
    step.values.push_back(std::clamp(one.value + moves[i] * one.step, one.low, one.high));
    std::vector<double> unit(size);
    unit[i] = 1;
    auto const inverse =
        minimise(curvature, unit, std::vector(size, -infinity), std::vector(size, infinity));
    step.errors.push_back(one.step * std::sqrt(inverse[i]));
  }
  return step;
}

}  // namespace wellspring::run
