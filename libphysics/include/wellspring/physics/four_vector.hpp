#pragma once

#include "wellspring/core/math.hpp"

namespace wellspring::physics {

/// A four-momentum in GeV, with the metric (+, -, -, -). Beam 1 moves along +z. The alignment lets
/// a GPU move two components at once.
struct alignas(16) FourVector {
  double e, x, y, z;
};

WS_INLINE FourVector operator+(FourVector const& a, FourVector const& b) {
  return {a.e + b.e, a.x + b.x, a.y + b.y, a.z + b.z};
}
WS_INLINE FourVector operator-(FourVector const& a, FourVector const& b) {
  return {a.e - b.e, a.x - b.x, a.y - b.y, a.z - b.z};
}
WS_INLINE FourVector operator-(FourVector const& a) { return {-a.e, -a.x, -a.y, -a.z}; }
WS_INLINE FourVector operator*(double factor, FourVector const& a) {
  return {factor * a.e, factor * a.x, factor * a.y, factor * a.z};
}
WS_INLINE FourVector& operator+=(FourVector& a, FourVector const& b) { return a = a + b; }
WS_INLINE FourVector& operator-=(FourVector& a, FourVector const& b) { return a = a - b; }

WS_INLINE double dot(FourVector const& a, FourVector const& b) {
  return a.e * b.e - a.x * b.x - a.y * b.y - a.z * b.z;
}
/// The product of the spatial parts.
WS_INLINE double dot3(FourVector const& a, FourVector const& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

WS_INLINE double mass2(FourVector const& p) { return dot(p, p); }
/// 0 where rounding has made the square negative.
WS_INLINE double mass(FourVector const& p) { return std::sqrt(larger(mass2(p), 0.0)); }
WS_INLINE double norm3(FourVector const& p) { return std::sqrt(dot3(p, p)); }
WS_INLINE double pt2(FourVector const& p) { return p.x * p.x + p.y * p.y; }
WS_INLINE double pt(FourVector const& p) { return std::sqrt(pt2(p)); }
/// In [-pi, pi].
WS_INLINE double azimuth(FourVector const& p) { return std::atan2(p.y, p.x); }
WS_INLINE double rapidity(FourVector const& p) { return std::log((p.e + p.z) / (p.e - p.z)) / 2; }
/// Infinite along the beams.
WS_INLINE double pseudorapidity(FourVector const& p) { return std::asinh(p.z / pt(p)); }

/// The angle between two azimuths that are each in [-pi, pi].
WS_INLINE double azimuth_distance(double a, double b) {
  double const difference = std::abs(a - b);
  return difference > pi ? 2 * pi - difference : difference;
}

/// Takes `p` from the rest frame of `frame`, whose mass is given, to where `frame` is measured.
WS_INLINE FourVector boost_from_rest(FourVector const& p, FourVector const& frame,
                                     double frame_mass) {
  double const energy = (p.e * frame.e + dot3(p, frame)) / frame_mass;
  double const along = (p.e + energy) / (frame.e + frame_mass);
  return {energy, p.x + along * frame.x, p.y + along * frame.y, p.z + along * frame.z};
}

/// The inverse of boost_from_rest.
WS_INLINE FourVector boost_to_rest(FourVector const& p, FourVector const& frame,
                                   double frame_mass) {
  return boost_from_rest(p, {frame.e, -frame.x, -frame.y, -frame.z}, frame_mass);
}

}  // namespace wellspring::physics
