#pragma once

#include "wellspring/core/math.hpp"

namespace wellspring::shower {

/// A one-loop coupling, 1 / (slope ln(t / pole)), that is nowhere below the shower's own.
struct CouplingBound {
  double slope = 0;
  double log_pole = 0;

  /// The one that meets `alpha_s` at the cutoff and falls as fast as it may, over a `range` of
  /// ln t. A coupling that stops falling somewhere gets a higher one. Without a `slope` if there
  /// is none.
  template <class Function>
  static CouplingBound fit(Function const& alpha_s, double log_cutoff, double range) {
    constexpr double margin = 1 - 1e-4;  // for what lies between the points tried
    constexpr int points = 300;
    auto const step = [&](int i) { return range * 1e-6 * std::pow(10, 6.0 * i / points); };
    double at_cutoff = 1 / alpha_s(log_cutoff);
    double slope = infinity;
    for (int i = 0; i <= points; ++i) {
      slope = smaller(slope, (1 / alpha_s(log_cutoff + step(i)) - at_cutoff) / step(i));
    }
    if (double const least = at_cutoff / (4 * range); slope < least) {
      slope = least;
      for (int i = 0; i <= points; ++i) {
        at_cutoff = smaller(at_cutoff, 0.99 / alpha_s(log_cutoff + step(i)) - slope * step(i));
      }
    }
    if (!(at_cutoff > 0 && at_cutoff < infinity)) return {};
    return {margin * slope, log_cutoff - at_cutoff / slope};
  }

  WS_INLINE double inverse(double log_t) const { return slope * (log_t - log_pole); }

  /// If trials have the density alpha_s / (2 pi) `rate` dt / t, each has this share of the last
  /// one's distance in ln t from the pole.
  WS_INLINE double share(double rate, double uniform) const {
    return std::exp(2 * pi * slope / rate * std::log(uniform));
  }
  WS_INLINE double next(double log_t, double share) const {
    return log_pole + (log_t - log_pole) * share;
  }
};

}  // namespace wellspring::shower
