#pragma once

#include <numeric>

#include "checks.hpp"

namespace wellspring::test {

inline spring::Sample sample(std::unique_ptr<bases::Integrand> const& integrand,
                             bases::Grid const& grid, std::size_t count,
                             spring::Options const& options = {}) {
  return spring::sample(device(), *integrand, grid, count, options);
}

inline bases::Grid quick_grid(std::unique_ptr<bases::Integrand> const& integrand) {
  return integrate(integrand, fixed(10'000, 4, 3, bases::Goal::events));
}

inline bool same_events(spring::Sample const& a, spring::Sample const& b) {
  return a.coordinates == b.coordinates && a.components == b.components && a.weights == b.weights &&
         a.trials == b.trials && a.statistics.integral.value == b.statistics.integral.value &&
         a.statistics.overweight_share == b.statistics.overweight_share;
}

/// The integral over the events that `select` takes: their weights over all the trials.
template <class Select>
bases::Estimate part(spring::Sample const& events, Select const& select) {
  double sum = 0, squares = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (!select(i)) continue;
    sum += events.weights[i];
    squares += events.weights[i] * events.weights[i];
  }
  double const trials = std::accumulate(events.trials.begin(), events.trials.end(), 0.0);
  double spread = 0;
  for (auto const own : events.trials) spread += std::pow(own - trials / events.size(), 2);
  return {sum / trials, std::sqrt(squares + std::pow(sum / trials, 2) * spread) / trials};
}

}  // namespace wellspring::test
