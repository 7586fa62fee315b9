#include "average.hpp"

#include <algorithm>
#include <cmath>

namespace wellspring::bases::detail {
namespace {

/// The error from the scatter of n terms covers the truth in 68.3% of runs once it has this factor:
/// that quantile of Student's t, to second order in 1 / (n - 1).
double student_factor(int terms) {
  double const inverse = 1.0 / std::max(terms - 1, 1);
  return 1 + inverse / 2 + square(inverse) / 4;
}

/// Takes one more iteration into a mean. The new error is `kept` times the old one, and `added`,
/// in quadrature.
class Step {
 public:
  Step(Method method, int iterations, double weight)
      : by_scatter_{method == Method::quasi_monte_carlo}, weight_{weight}, kept_{1 - weight} {
    if (!by_scatter_ || iterations == 1) return;
    // Welford's update, for the error of the mean.
    kept_ = std::sqrt((iterations - 2.0) / iterations) * student_factor(iterations) /
            student_factor(iterations - 1);
    scatter_factor_ = student_factor(iterations) / iterations;
  }

  double kept(Estimate const& mean) const { return kept_ * mean.error; }
  double added(Estimate const& mean, Estimate const& term) const {
    return by_scatter_ ? scatter_factor_ * (term.value - mean.value) : weight_ * term.error;
  }

  void mix(Estimate& mean, Estimate const& term) const {
    mean = {(1 - weight_) * mean.value + weight_ * term.value,
            std::hypot(kept(mean), added(mean, term))};
  }

  void mix(Finding& mean, Finding const& term) const {
    mix(mean.integral, term.integral);
    mean.nonzero += term.nonzero;
    mean.absolute_integral = std::lerp(mean.absolute_integral, term.absolute_integral, weight_);
    mean.peak_error = add_fourth_powers((1 - weight_) * mean.peak_error, weight_ * term.peak_error);
  }

  /// Before the values are mixed.
  void mix_correlations(Outcome& total, Outcome const& outcome) const {
    std::size_t const count = outcome.values.size();
    std::vector<double> old_part(count);
    std::vector<double> new_part(count);
    for (std::size_t i = 0; i < count; ++i) {
      Estimate const& mean = total.values[i].integral;
      double const fresh = added(mean, outcome.values[i].integral);
      double const error = std::hypot(kept(mean), fresh);
      old_part[i] = error > 0 ? kept(mean) / error : 0;
      new_part[i] = error > 0 ? fresh / error : 0;
    }
    total.correlations.resize(count * count);
    for (std::size_t entry = 0; entry < count * count; ++entry) {
      std::size_t const i = entry / count;
      std::size_t const j = entry % count;
      double const mixed =
          old_part[i] * old_part[j] * total.correlations[entry] +
          new_part[i] * new_part[j] * (by_scatter_ ? 1 : outcome.correlations[entry]);
      total.correlations[entry] = i == j ? 1 : std::clamp(mixed, -1.0, 1.0);
    }
  }

 private:
  bool by_scatter_;
  double weight_;
  double kept_;
  double scatter_factor_ = 0;
};

}  // namespace

void Average::add(Outcome const& outcome) {
  history_.push_back(outcome.values);
  total_.calls += outcome.calls;
  Step const step{method_, iterations(),
                  static_cast<double>(outcome.calls) / static_cast<double>(total_.calls)};
  auto const mix_all = [&](auto& means, auto const& terms) {
    means.resize(terms.size());
    for (std::size_t i = 0; i < terms.size(); ++i) step.mix(means[i], terms[i]);
  };
  total_.values.resize(outcome.values.size());
  step.mix_correlations(total_, outcome);
  mix_all(total_.values, outcome.values);
  mix_all(total_.components, outcome.components);
  for (std::size_t i = 0; i < outcome.components.size(); ++i)
    total_.components[i].calls += outcome.components[i].calls;
  mix_all(total_.cells, outcome.cells);
}

std::vector<Finding> Average::history(std::size_t value) const {
  std::vector<Finding> findings;
  findings.reserve(history_.size());
  for (auto const& iteration : history_) findings.push_back(iteration[value]);
  return findings;
}

double Average::rounding(std::size_t value) const {
  return 1e-14 * total_.values[value].absolute_integral;
}

Estimate Average::integral(std::size_t value) const {
  Estimate const& mean = total_.values[value].integral;
  return {mean.value, std::max(mean.error, rounding(value))};
}

double Average::chi2_per_dof(std::size_t value) const {
  Estimate const mean = integral(value);
  if (iterations() < 2 || mean.error == 0 || method_ == Method::quasi_monte_carlo) return 0;
  // An iteration without a live point has no error of its own; it takes the mean one.
  auto const weight = [&](Estimate const& estimate) {
    if (estimate.value == 0 && estimate.error == 0) return 1.0 / iterations();
    return square(mean.error / std::max(estimate.error, rounding(value)));
  };
  auto const offset = [&](Estimate const& estimate) {
    return (estimate.value - mean.value) / mean.error;
  };
  double weights = 0;
  double best = 0;
  for (auto const& iteration : history_) {
    weights += weight(iteration[value].integral);
    best += weight(iteration[value].integral) * offset(iteration[value].integral);
  }
  double chi2 = 0;
  for (auto const& iteration : history_) {
    Estimate const& estimate = iteration[value].integral;
    chi2 += weight(estimate) * square(offset(estimate) - best / weights);
  }
  return chi2 / (iterations() - 1);
}

}  // namespace wellspring::bases::detail
