#pragma once

#include "vertices.hpp"
#include "wellspring/physics/four_vector.hpp"

// Their phases are arbitrary, as each is in every diagram of its helicity.
namespace wellspring::processes {

WS_INLINE Quad<double> conjugate(Quad<double> const& spinor) {
  return {{spinor[0], -spinor[1], spinor[2], -spinor[3]}};
}

/// The helicity eigenstate of a massless momentum, with norm 2 |E|.
WS_INLINE Quad<double> weyl_spinor(physics::FourVector p, bool right, bool barred) {
  if (p.e < 0) p = -p;  // a crossed leg
  // Of E + pz and E - pz, the one that cannot cancel.
  double const root = std::sqrt(p.e + std::abs(p.z));
  double const inverse = 1 / root;
  Quad<double> u = p.z >= 0 ? Quad<double>{{root, 0, p.x * inverse, p.y * inverse}}
                            : Quad<double>{{p.x * inverse, -p.y * inverse, root, 0}};
  if (!right) u = {{-u[2], u[3], u[0], -u[1]}};
  return barred ? conjugate(u) : u;
}

/// States 0 and 1 are linear and transverse; state 2 is longitudinal.
WS_INLINE Quad<double> polarisation(physics::FourVector const& p, int state, double mass) {
  double const transverse = physics::pt(p);
  double const cos_phi = transverse > 0 ? p.x / transverse : 1;
  double const sin_phi = transverse > 0 ? p.y / transverse : 0;
  if (state == 0) return {{0, -sin_phi, cos_phi, 0}};
  double const length = physics::norm3(p);
  double const cos_theta = length > 0 ? p.z / length : 1;
  double const sin_theta = length > 0 ? transverse / length : 0;
  if (state == 1) return {{0, cos_theta * cos_phi, cos_theta * sin_phi, -sin_theta}};
  double const gamma = p.e / mass;
  return {
      {length / mass, gamma * sin_theta * cos_phi, gamma * sin_theta * sin_phi, gamma * cos_theta}};
}

/// The two-spinor of unit norm whose spin is along or against p, times `factor`.
WS_INLINE Quad<double> helicity_state(physics::FourVector const& p, bool plus, double factor) {
  double const length = physics::norm3(p);
  physics::FourVector axis{0.5, 0, 0, 0.5};
  if (length > 0) axis = 0.5 / length * physics::FourVector{length, p.x, p.y, p.z};
  return times(weyl_spinor(axis, plus, false), factor, 0.0);
}

/// One Weyl half of the barred spinor of an outgoing fermion, or of the spinor of an outgoing
/// antifermion, whose helicity is then the opposite of `plus`.
WS_INLINE Quad<double> massive_spinor(physics::FourVector const& p, double mass, bool plus,
                                      bool right, bool barred) {
  double const large = std::sqrt(p.e + physics::norm3(p));
  double const size = plus == right ? large : mass / large;
  Quad<double> const half = helicity_state(p, plus, right && !barred ? -size : size);
  return barred ? conjugate(half) : half;
}

}  // namespace wellspring::processes
