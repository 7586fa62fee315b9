#pragma once

#include "common/mapping.hpp"

namespace wellspring::processes::generated {

/// A Breit-Wigner in the squared mass.
struct Peak {
  double mass2;
  /// The mass times the width.
  double damping;

  /// Far outside a range, its tail would be lost in rounding.
  WS_INLINE bool is_near(double low, double high) const {
    constexpr double reach = 100;
    return mass2 > low - reach * damping && mass2 < high + reach * damping;
  }
  WS_INLINE double angle(double x) const { return std::atan((x - mass2) / damping); }
};

/// How an invariant x is drawn within a range: from 1 / (x + offset), and from some peaks. Each
/// has a fixed part of the coordinate, so that VEGAS can learn their shares.
struct Spectrum {
  static constexpr double continuum_share = 0.25;

  double offset = 0;
  int first_peak = 0;
  int peak_count = 0;

  WS_HOST_DEVICE double draw(Peak const* peaks, double low, double high, double u) const {
    if (peak_count > 0 && u >= continuum_share) {
      u = (u - continuum_share) / (1 - continuum_share);
      int const part = choose_part(u, peak_count);
      u = u * peak_count - part;
      Peak const peak = peaks[first_peak + part];
      if (peak.is_near(low, high)) {
        double const angle = (1 - u) * peak.angle(low) + u * peak.angle(high);
        return smaller(larger(peak.mass2 + peak.damping * std::tan(angle), low), high);
      }
    } else if (peak_count > 0) {
      u /= continuum_share;
    }
    return smaller(low + (low + offset) * std::expm1(u * log_range(low, high)), high);
  }

  WS_HOST_DEVICE double density(Peak const* peaks, double low, double high, double x) const {
    double const continuum = 1 / ((larger(x, low) + offset) * log_range(low, high));
    if (peak_count == 0) return continuum;
    double sum = 0;
    for (int i = 0; i < peak_count; ++i) {
      Peak const peak = peaks[first_peak + i];
      sum += !peak.is_near(low, high)
                 ? continuum
                 : peak.damping / ((square(x - peak.mass2) + square(peak.damping)) *
                                   (peak.angle(high) - peak.angle(low)));
    }
    return continuum_share * continuum + (1 - continuum_share) * sum / peak_count;
  }

 private:
  WS_INLINE double log_range(double low, double high) const {
    return std::log1p((high - low) / (low + offset));
  }
};

}  // namespace wellspring::processes::generated
