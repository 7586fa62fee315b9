#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "line_shape.hpp"
#include "wellspring/bases/integrand.hpp"
#include "wellspring/physics/four_vector.hpp"

// What the phase-space mappings share. Each fills a group's momenta in the centre-of-mass frame of
// the beams, with leg 0 along +z, and returns the density's inverse, or 0 outside phase space.
// That is of dx1 dx2 dPhi (with ee beams, of dPhi), divided by the symmetry factor.
namespace wellspring::processes {

/// Of a built-in process.
inline constexpr int max_jets = 5;

/// The jets in some order.
using JetOrder = std::array<std::uint8_t, max_jets>;

/// Where a top goes among a group's legs, and how it decays.
struct TopChannel {
  /// Its own if it is stable, and else its b quark's.
  int leg = 0;
  /// The legs of its W's two products; or of the W, and 0. Both are 0 for a stable top.
  int analyser = 0, partner = 0;
  double analyser_mass = 0;
  LineShape top, w;

  WS_INLINE bool decays() const { return analyser > 0; }
};

/// What a mapping knows of a group of subprocesses.
struct Channel {
  int jets = 0;
  int colourless = 0;
  /// What the jets recoil against: 2 for a pair of leptons or tops, 1 for a stable boson or a
  /// scattered lepton, and 0 for nothing but one another. They follow the jets among the legs.
  int recoilers = 0;
  double recoiler_masses[2] = {};
  /// Of their squared mass; in deep inelastic scattering, of Q^2.
  LineShape boson;
  bool is_dis = false;
  TopChannel tops[2] = {};
  /// The orders that the mapping chooses among.
  JetOrder const* orders = nullptr;
  int order_count = 0;
  /// Identical jets are neighbours. This is the first leg of each flavour, and last their count.
  std::uint8_t first_of_flavour[max_jets + 1] = {};
  int flavours = 0;
  int symmetry_factor = 1;
};

/// A point's coordinates, one after another. Those that matter most come first, as the first axes
/// are the ones that are cut into hypercubes.
class Coordinates {
 public:
  WS_INLINE Coordinates(bases::PointsView const& points, std::size_t slot)
      : next_{points.coordinates + slot}, stride_{points.stride} {}

  /// Those that follow the next `count`.
  WS_INLINE Coordinates after(int count) const {
    Coordinates rest = *this;
    rest.next_ += count * stride_;
    return rest;
  }

  WS_INLINE double next() {
    double const value = *next_;
    next_ += stride_;
    return value;
  }

 private:
  double const* next_;
  std::size_t stride_;
};

/// Which of `count` equal parts of (0, 1) holds u.
WS_INLINE int choose_part(double u, int count) {
  return smaller(static_cast<int>(u * count), count - 1);
}

/// The momentum of each of two particles in their rest frame; 0 below their threshold.
WS_INLINE double pair_momentum(double whole, double first, double second) {
  if (first + second == 0) return whole / 2;
  double const above = (whole - first - second) * (whole + first + second);
  double const apart = (whole - first + second) * (whole + first - second);
  return above > 0 ? std::sqrt(above * apart) / (2 * whole) : 0;
}

WS_INLINE double energy_of(double momentum, double mass) {
  return mass == 0 ? momentum : std::sqrt(square(momentum) + square(mass));
}

/// The coordinates of the mass and decay of a boson or a top pair. A stable boson has none.
struct BosonDraw {
  double mass = 0;
  double cos_theta = 0;
  double phi = 0;
  /// The inverse density of dm^2 dPhi_2 / (2 pi), and of dm^2 / (2 pi) for each top that decays.
  double weight = 1;
  double masses[2] = {};

  WS_INLINE static int dimension(Channel const& channel) {
    return (channel.recoilers == 2 ? 3 : 0) + (channel.tops[0].decays() ? 1 : 0) +
           (channel.tops[1].decays() ? 1 : 0);
  }

  WS_INLINE BosonDraw(Channel const& channel, Coordinates& coordinates)
      : BosonDraw{channel, coordinates, coordinates} {}

  /// With the two angles from elsewhere.
  WS_INLINE BosonDraw(Channel const& channel, Coordinates& angles, Coordinates& coordinates)
      : mass{channel.boson.mass} {
    if (channel.recoilers != 2) return;
    cos_theta = 2 * angles.next() - 1;
    phi = 2 * pi * angles.next();
    double const s = larger(channel.boson.draw(coordinates.next()), 0.0);
    mass = std::sqrt(s);
    weight = s > 0 ? 1 / (16 * pi * pi * channel.boson.density(s)) : 0;
    WS_UNROLL
    for (int i = 0; i < 2; ++i) {
      masses[i] = channel.recoiler_masses[i];
      if (!channel.tops[i].decays()) continue;
      double const mass2 = larger(channel.tops[i].top.draw(coordinates.next()), 0.0);
      masses[i] = std::sqrt(mass2);
      weight /= 2 * pi * channel.tops[i].top.density(mass2);
    }
    if (s > 0) weight *= pair_momentum(mass, masses[0], masses[1]) / (mass / 2);
  }

  /// Writes the boson, or the pair. The angles are those of the Collins-Soper frame if the boson
  /// has no rapidity.
  WS_INLINE void place(Channel const& channel, physics::FourVector const& boson,
                       physics::FourVector* recoilers) const {
    if (channel.recoilers == 1) recoilers[0] = boson;
    if (channel.recoilers != 2) return;
    double const azimuth = phi + physics::azimuth(boson);
    double const momentum = pair_momentum(mass, masses[0], masses[1]);
    double const across = momentum * std::sqrt((1 - cos_theta) * (1 + cos_theta));
    physics::FourVector const first{energy_of(momentum, masses[0]), across * std::cos(azimuth),
                                    across * std::sin(azimuth), momentum * cos_theta};
    recoilers[0] = physics::boost_from_rest(first, boson, mass);
    recoilers[1] = physics::boost_from_rest(
        {energy_of(momentum, masses[1]), -first.x, -first.y, -first.z}, boson, mass);
  }
};

/// The light-like vector of unit energy at these angles from an axis.
WS_INLINE physics::FourVector turned(physics::FourVector const& axis, double cos_theta,
                                     double sin_theta, double phi) {
  double const transverse = physics::pt(axis);
  double const length = physics::norm3(axis);
  double const cos_a = transverse > 0 ? axis.x / transverse : 1;
  double const sin_a = transverse > 0 ? axis.y / transverse : 0;
  double const across = sin_theta * std::cos(phi);
  double const sideways = sin_theta * std::sin(phi);
  double const outwards = (cos_theta * transverse + across * axis.z) / length;
  return {1, outwards * cos_a - sideways * sin_a, outwards * sin_a + sideways * cos_a,
          (cos_theta * axis.z - across * transverse) / length};
}

/// Exchanges the beams by a rotation: a mirror would change helicities.
WS_INLINE physics::FourVector upside_down(physics::FourVector const& p) {
  return {p.e, p.x, -p.y, -p.z};
}

/// A boost along z that adds ln(factor) to every rapidity.
WS_INLINE physics::FourVector boost_along_z(physics::FourVector const& p, double factor) {
  double const plus = (p.e + p.z) * factor;
  double const minus = (p.e - p.z) / factor;
  return {(plus + minus) / 2, p.x, p.y, (plus - minus) / 2};
}

}  // namespace wellspring::processes
