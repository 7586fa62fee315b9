#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "wellspring/bases/points.hpp"

namespace wellspring::bases::detail {

/// The first of two stages of unweighting (Danziger, Janssen, Schumann and Siegert,
/// arXiv:2109.11964). A trial goes on to the integrand with a chance that follows a guess of its
/// weight, and its weight is then divided by that chance. So a poor guess costs time, but biases
/// nothing.
struct ScreenView {
  /// However small the guess. It bounds what a wrong one can do to a weight.
  static constexpr double least_chance = 1.0 / 256;

  /// As Maxima::screen_coefficients; null if there is no screen.
  double const* coefficients = nullptr;
  int features = 0;

  /// The guess is of the weight over the maximum, times a safety factor. It may be NaN.
  static WS_INLINE double chance_of(double guess) {
    return guess < 1 - least_chance ? least_chance + guess : 1;
  }

  /// The linear guess at the logarithm of the integrand's size, likewise.
  WS_INLINE double log_guess(std::uint32_t component, FeaturesView const& described,
                             std::size_t slot) const {
    double const* const own = coefficients + std::size_t{component} * (features + 1);
    double logarithm = own[0];
    for (int i = 0; i < features; ++i) logarithm += own[i + 1] * described.feature(slot, i);
    return logarithm;
  }
};

}  // namespace wellspring::bases::detail
