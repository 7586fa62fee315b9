#pragma once

#include "table.hpp"
#include "vertices.hpp"
#include "wellspring/physics/four_vector.hpp"
#include "workspace.hpp"

// Wave functions. Their phases are arbitrary, as each is in every diagram of its helicity.
namespace wellspring::processes {

/// The helicity eigenstate of a massless momentum, with norm 2 |E|.
WS_INLINE Quad<double> weyl_spinor(physics::FourVector p, bool right, bool barred) {
  if (p.e < 0) p = -p;  // a crossed leg
  // Of E + pz and E - pz, the one that cannot cancel.
  double const root = std::sqrt(p.e + std::abs(p.z));
  double const inverse = 1 / root;
  Quad<double> u = p.z >= 0 ? Quad<double>{{root, 0, p.x * inverse, p.y * inverse}}
                            : Quad<double>{{p.x * inverse, -p.y * inverse, root, 0}};
  if (!right) u = {{-u[2], u[3], u[0], -u[1]}};
  return barred ? Quad<double>{{u[0], -u[1], u[2], -u[3]}} : u;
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

WS_INLINE Quad<double> inflowing_momentum(StagedMomenta const& momenta, unsigned mask) {
  physics::FourVector sum{};
  for (int leg = 0; mask != 0; ++leg, mask >>= 1) {
    if ((mask & 1) != 0) sum += (leg < 2 ? 1.0 : -1.0) * momenta[leg];
  }
  return {{sum.e, sum.x, sum.y, sum.z}};
}

/// Calls `store(slot, value)` for the one or two slots of a leaf.
template <class Store>
WS_INLINE void compute_leaf(Leaf const& leaf, PlanShape const& shape, StagedMomenta const& momenta,
                            Store const& store) {
  using enum Leaf::Kind;
  if (leaf.kind <= quark_propagator) {
    Quad<double> sum = inflowing_momentum(momenta, leaf.mask);
    if (leaf.kind != momentum) {
      double const inverse = 1 / minkowski(sum, sum);
      if (leaf.kind == gluon_propagator) sum = {{1, 0, 0, 0}};
      for (double& component : sum.v) component *= inverse;
    }
    return store(leaf.slot, sum);
  }
  physics::FourVector const p = momenta[leaf.leg];
  if (leaf.kind == spinor || leaf.kind == barred_spinor) {
    return store(leaf.slot, weyl_spinor(p, leaf.state != 0, leaf.kind == barred_spinor));
  }
  if (leaf.kind != lepton_current) {
    Quad<double> vector = processes::polarisation(p, leaf.state, shape.mass);
    if (leaf.kind == stable_boson) {
      for (double& component : vector.v) component *= leaf.massive;
      store(leaf.slot + 1, Quad<double>{});
    }
    return store(leaf.slot, vector);
  }

  physics::FourVector const q = momenta[leaf.other_leg];
  bool const right = leaf.state != 0;
  double const s = ((leaf.leg < 2) == (leaf.other_leg < 2) ? 2 : -2) * physics::dot(p, q);
  double const off_shell = s - square(shape.mass);
  double const damping = (shape.running_width ? s / shape.mass : shape.mass) * shape.width;
  double const resonance = leaf.massive / (square(off_shell) + square(damping));
  double const re = resonance * off_shell + (leaf.photon != 0 ? leaf.photon / s : 0);
  double const im = -resonance * damping;
  Quad<double> const u = weyl_spinor(q, right, false);
  Quad<double> const scaled{
      {re * u[0] - im * u[1], re * u[1] + im * u[0], re * u[2] - im * u[3], re * u[3] + im * u[2]}};
  Quad<double> const barred = weyl_spinor(p, right, true);
  for (int part = 0; part < 2; ++part) {
    Quad<double> current{};
    add_pair_current(current, 1, right, part == 1, barred, scaled);
    store(leaf.slot + part, current);
  }
}

}  // namespace wellspring::processes
