#pragma once

#include <cstdint>

#include "clusters/flavours.hpp"
#include "wellspring/core/random.hpp"
#include "wellspring/physics/four_vector.hpp"

namespace wellspring::hadrons {

/// The random streams of hadronisation.
inline constexpr Stage formation_stream{32}, fission_stream{33}, cluster_decay_stream{34};

/// Where a constituent comes from.
enum class Origin : std::uint8_t {
  /// Gluon splitting or fission.
  soft,
  /// The hard process or a shower. Its hadron remembers its direction.
  perturbative,
  remnant,
};

struct End {
  Flavour flavour = down;
  Origin origin = Origin::soft;
  /// The line of its parton, which the two halves of a gluon share.
  std::int16_t line = 0;
};

/// A colour singlet of two constituents.
struct Cluster {
  physics::FourVector momentum{};
  /// The momentum of end 0. Its direction in the rest frame is the cluster's axis.
  physics::FourVector first{};
  double mass = 0;
  End ends[2] = {};
  /// The PDG number of the one hadron that a light cluster becomes, whose mass it then has; else 0.
  std::int32_t hadron = 0;
};

/// The momentum of either product of a two-body decay at rest; 0 below the threshold.
WS_INLINE double breakup_momentum(double parent, double a, double b) {
  double const product = (parent - a - b) * (parent + a + b) * (parent - a + b) * (parent + a - b);
  return parent > a + b ? std::sqrt(product) / (2 * parent) : 0;
}

/// A unit vector in the spatial part, with that angle to the z axis and a uniform azimuth.
WS_INLINE physics::FourVector direction_around_z(double cosine, Rng& rng) {
  double const sine = std::sqrt(larger(1 - square(cosine), 0.0)), azimuth = 2 * pi * rng.uniform();
  return {0, sine * std::cos(azimuth), sine * std::sin(azimuth), cosine};
}

/// A particle of that mass with the spatial part of `p`.
WS_INLINE physics::FourVector on_shell(physics::FourVector const& p, double mass) {
  return {std::sqrt(dot3(p, p) + square(mass)), p.x, p.y, p.z};
}

}  // namespace wellspring::hadrons
