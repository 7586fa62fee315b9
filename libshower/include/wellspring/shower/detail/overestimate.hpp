#pragma once

#include <cstdint>

#include "wellspring/core/detail/bits.hpp"
#include "wellspring/physics/dipole_kernels.hpp"
#include "wellspring/shower/detail/record.hpp"

namespace wellspring::shower {

// Overestimates are rounded to 9 significant bits. So the last bits of the momenta, in which CPU
// and GPU differ, almost never reach the trials, and differences do not grow along a shower.
inline constexpr std::uint64_t dropped_bits = (std::uint64_t{1} << 44) - 1;

WS_INLINE float round_down(double positive) {
  return static_cast<float>(from_bits(to_bits(positive) & ~dropped_bits));
}
WS_INLINE float round_up(double positive) {
  return static_cast<float>(from_bits((to_bits(positive) + dropped_bits) & ~dropped_bits));
}

/// The three shapes in z of a physics::KernelBound, for one dipole end.
class Overestimate {
 public:
  struct Sample {
    double zbar;     ///< 1 - z
    double density;  ///< The bound's value there.
    double spare;    ///< What is left of the choice: uniform in [0, 1).
  };

  /// The integral of the soft shape over 0 < z < 1.
  static WS_INLINE double soft_integral(double regulator) {
    return std::log(1 + 1 / regulator) / 2;
  }

  /// An incoming emitter has z > eta.
  WS_INLINE Overestimate(physics::DipoleType type, ColourLine const& line, double eta,
                         double log_eta)
      : regulator_{line.regulator},
        soft_{line.soft_integral},
        zbar_max_{has_incoming_emitter(type) ? 1 - eta : 1},
        flat_{type == physics::DipoleType::if_ ? 2 * std::sqrt(zbar_max_) : zbar_max_},
        small_z_{-log_eta},
        has_root_{type == physics::DipoleType::if_} {}

  WS_INLINE double integral(physics::KernelBound const& bound) const {
    return bound.soft * soft_ + bound.flat * flat_ + bound.small_z * small_z_;
  }

  /// Draws z from the bound. `choice`, uniform below its integral, picks the shape.
  WS_INLINE Sample sample(physics::KernelBound const& bound, double choice, double uniform) const {
    double const soft = bound.soft * soft_;
    double const flat = bound.flat * flat_;
    bool const is_soft = choice < soft;
    bool const is_flat = !is_soft && choice < soft + flat;
    // Outside the branches, so that a warp makes one call.
    double const power = std::exp(uniform * (is_soft ? 2 * soft_ : -small_z_));
    double zbar = 1 - power;
    double passed = soft + flat, width = bound.small_z * small_z_;
    if (is_soft) {
      zbar = std::sqrt(regulator_ * (power - 1));
      passed = 0, width = soft;
    } else if (is_flat) {
      zbar = zbar_max_ * (has_root_ ? uniform * uniform : uniform);
      passed = soft, width = flat;
    }
    return {zbar, density(bound, zbar), (choice - passed) / width};
  }

  WS_INLINE double density(physics::KernelBound const& bound, double zbar) const {
    double sum = bound.soft * (zbar / (zbar * zbar + regulator_));
    if (bound.flat > 0) sum += has_root_ ? bound.flat / std::sqrt(zbar) : bound.flat;
    if (bound.small_z > 0) sum += bound.small_z / (1 - zbar);
    return sum;
  }

 private:
  double regulator_, soft_, zbar_max_, flat_, small_z_;
  bool has_root_;
};

}  // namespace wellspring::shower
