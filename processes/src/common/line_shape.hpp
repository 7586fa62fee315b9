#pragma once

#include "wellspring/core/math.hpp"

namespace wellspring::processes {

/// A particle that a process line makes decay is within so many widths of its mass. That is
/// MadEvent's default.
inline constexpr double decay_window = 15;

/// Draws the squared mass of a lepton pair from a Breit-Wigner and a 1/s continuum. The continuum
/// is the photon's, and that of a boson far off its shell, which a hard cut on a lepton selects.
struct LineShape {
  double mass = 0;
  double width = 0;
  double angle_min = 0;
  double angle_range = 0;
  double continuum_share = 0;
  double continuum_min = 0;
  double continuum_log_range = 0;

  static LineShape stable(double mass) { return {.mass = mass}; }

  static LineShape resonance(double mass, double width, double s_min, double s_max,
                             double continuum_share) {
    auto const angle = [&](double s) { return std::atan((s - mass * mass) / (mass * width)); };
    // 1/s cannot start at 0, and without a photon it need not.
    double const continuum_min = s_min > 0 ? s_min : smaller(mass * mass, s_max) / 16;
    return {mass,
            width,
            angle(s_min),
            angle(s_max) - angle(s_min),
            continuum_share,
            continuum_min,
            std::log(s_max / continuum_min)};
  }

  WS_INLINE double draw(double u) const {
    if (u < continuum_share)
      return continuum_min * std::exp(u / continuum_share * continuum_log_range);
    double const angle = angle_min + (u - continuum_share) / (1 - continuum_share) * angle_range;
    return mass * (mass + width * std::tan(angle));
  }

  WS_INLINE double density(double s) const {
    double const damping = mass * width;
    double const peak = damping / ((square(s - mass * mass) + square(damping)) * angle_range);
    return (1 - continuum_share) * peak +
           (s >= continuum_min ? continuum_share / (s * continuum_log_range) : 0);
  }
};

}  // namespace wellspring::processes
