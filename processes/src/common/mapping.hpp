#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "built_in/process_line.hpp"
#include "line_shape.hpp"
#include "wellspring/bases/integrand.hpp"
#include "wellspring/physics/four_vector.hpp"

// What the phase-space mappings share. Each fills a group's momenta in the centre-of-mass frame of
// the beams, with leg 0 along +z, and returns the density's inverse, or 0 outside phase space.
// That is of dx1 dx2 dPhi (with ee beams, of dPhi), divided by the symmetry factor.
namespace wellspring::processes {

/// The jets in some order.
using JetOrder = std::array<std::uint8_t, max_jets>;

/// What a mapping knows of a group of subprocesses.
struct Channel {
  int jets = 0;
  int colourless = 0;
  LineShape boson;
  /// The orders that the mapping chooses among.
  JetOrder const* orders = nullptr;
  int order_count = 0;
  int symmetry_factor = 1;
};

/// A point's coordinates, one after another. Those that matter most come first, as the first axes
/// are the ones that are cut into hypercubes.
class Coordinates {
 public:
  WS_INLINE Coordinates(bases::PointsView const& points, std::size_t slot)
      : next_{points.coordinates + slot}, stride_{points.stride} {}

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

/// The coordinates of a boson's mass and decay; a stable one has none.
struct BosonDraw {
  double mass = 0;
  double cos_theta = 0;
  double phi = 0;
  /// The inverse density of dm^2 dPhi_2 / (2 pi).
  double weight = 1;

  static int dimension(Channel const& channel) { return channel.colourless == 2 ? 3 : 0; }

  WS_INLINE BosonDraw(Channel const& channel, Coordinates& coordinates) : mass{channel.boson.mass} {
    if (channel.colourless != 2) return;
    cos_theta = 2 * coordinates.next() - 1;
    phi = 2 * pi * coordinates.next();
    double const s = larger(channel.boson.draw(coordinates.next()), 0.0);
    mass = std::sqrt(s);
    weight = s > 0 ? 1 / (16 * pi * pi * channel.boson.density(s)) : 0;
  }

  /// Writes the boson, or its leptons. The angles are those of the Collins-Soper frame if the
  /// boson has no rapidity.
  WS_INLINE void place(Channel const& channel, physics::FourVector const& boson,
                       physics::FourVector* colourless) const {
    if (channel.colourless == 1) colourless[0] = boson;
    if (channel.colourless != 2) return;
    double const azimuth = phi + physics::azimuth(boson);
    double const energy = mass / 2;
    double const across = energy * std::sqrt((1 - cos_theta) * (1 + cos_theta));
    physics::FourVector const lepton{energy, across * std::cos(azimuth), across * std::sin(azimuth),
                                     energy * cos_theta};
    colourless[0] = physics::boost_from_rest(lepton, boson, mass);
    colourless[1] =
        physics::boost_from_rest({energy, -lepton.x, -lepton.y, -lepton.z}, boson, mass);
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
