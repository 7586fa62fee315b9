#pragma once

#include <cstddef>
#include <vector>

#include "outcome.hpp"
#include "wellspring/bases/integrate.hpp"

namespace wellspring::bases::detail {

/// Combines iterations, each weighted by its calls. Weights from their own variances would bias
/// the result, because an iteration that misses a peak is low in both value and variance.
///
/// With quasi-Monte Carlo the iterations are equally large, and all errors come from their scatter.
class Average {
 public:
  explicit Average(Method method) : method_{method} {}

  void add(Outcome const& outcome);
  void transfer(State& state) { state(total_, history_); }

  Method method() const { return method_; }
  int iterations() const { return static_cast<int>(history_.size()); }
  /// As for one iteration with all the calls; of the components, only the integrals.
  Outcome const& total() const { return total_; }
  /// Of one integrand in each iteration, with the pairs' own errors.
  std::vector<Finding> history(std::size_t value) const;

  /// With an error no smaller than rounding.
  Estimate integral(std::size_t value = 0) const;
  double chi2_per_dof(std::size_t value = 0) const;

 private:
  double rounding(std::size_t value) const;

  Method method_;
  Outcome total_;
  std::vector<std::vector<Finding>> history_;
};

}  // namespace wellspring::bases::detail
