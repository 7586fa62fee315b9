#pragma once

#include "table.hpp"
#include "wave_functions.hpp"
#include "wellspring/core/math.hpp"
#include "workspace.hpp"

namespace wellspring::processes {

WS_INLINE Quad<double> inflowing_momentum(StagedMomenta const& momenta, unsigned mask) {
  physics::FourVector sum{};
  for (int leg = 0; mask != 0; ++leg, mask >>= 1) {
    if ((mask & 1) != 0) sum += (leg < 2 ? 1.0 : -1.0) * momenta[leg];
  }
  return {{sum.e, sum.x, sum.y, sum.z}};
}

WS_INLINE Quad<double> top_propagator_leaf(Leaf const& leaf, PlanShape const& shape,
                                           Quad<double> const& p) {
  double const off_shell = minkowski(p, p) - square(shape.top_mass);
  bool const is_exchanged = (leaf.mask & 1) != (leaf.mask >> 1 & 1);
  double const damping =
      is_exchanged && !shape.spacelike_widths ? 0 : shape.top_mass * shape.top_width;
  double const inverse = 1 / std::sqrt(square(off_shell) + square(damping));
  if (leaf.kind == Leaf::Kind::top_propagator) return times(p, inverse, 0.0);
  return {{shape.top_mass * inverse, off_shell * inverse, -damping * inverse, 0}};
}

/// The propagator of the W or Z at p^2 = s.
struct BosonPropagator {
  double off_shell, damping;

  WS_INLINE BosonPropagator(PlanShape const& shape, double s)
      : off_shell{s - square(shape.mass)},
        damping{s < 0 && !shape.spacelike_widths
                    ? 0
                    : (shape.running_width ? s / shape.mass : shape.mass) * shape.width} {}

  WS_INLINE double inverse_norm() const { return square(off_shell) + square(damping); }

  /// The spinor times the sum of both bosons' exchanges. `photon` is over s already.
  WS_INLINE Quad<double> exchange(Quad<double> const& spinor, Leaf const& leaf, double massive,
                                  double photon) const {
    double const norm = 1 / inverse_norm();
    double re = massive * norm * off_shell + photon, im = -massive * norm * damping;
    if (leaf.mirror == Leaf::Mirror::conjugate) im = -im;
    if (leaf.mirror == Leaf::Mirror::both) {
      double const other = leaf.massive_right * norm;
      re = std::sqrt(square(re) + square(im) + square(other * off_shell + photon) +
                     square(other * damping));
      im = 0;
    }
    return times(spinor, re, im);
  }
};

/// Summed over the products' spins, the square of t > b W is nslash P_R for some vector n: the
/// decay acts as a right-handed spinor of that momentum. With massless products, n is along the
/// analyser (M. Jezabek and J. H. Kuehn, Nucl. Phys. B320 (1989) 20), and there is one state.
WS_INLINE physics::FourVector spin_analyser(Leaf const& leaf, PlanShape const& shape,
                                            physics::FourVector const& w,
                                            physics::FourVector const& b,
                                            physics::FourVector const& analyser) {
  double const w_mass2 = square(shape.mass);
  if (leaf.mask == (1 << leaf.leg | 1 << leaf.other_leg)) {
    return leaf.massive * (b + 2 * dot(w, b) / w_mass2 * w);
  }
  physics::FourVector const partner = w - analyser;
  physics::FourVector n = 8 * dot(b, partner) * analyser;
  if (leaf.has_tau) {
    // The q q / mW^2 part of the W's propagator meets a current that is not conserved.
    double const ratio = square(shape.tau_mass) / w_mass2;
    n += -4 * ratio * (dot(partner, b) * w + dot(b, w) * partner - dot(partner, w) * b);
    n += 2 * ratio * dot(partner, analyser) / w_mass2 * (2 * dot(w, b) * w - mass2(w) * b);
  }
  return square(leaf.massive) / BosonPropagator{shape, mass2(w)}.inverse_norm() * n;
}

WS_INLINE Quad<double> top_decay_leaf(Leaf const& leaf, PlanShape const& shape,
                                      StagedMomenta const& momenta) {
  Quad<double> const inflow = inflowing_momentum(momenta, leaf.mask);
  physics::FourVector const top{-inflow[0], -inflow[1], -inflow[2], -inflow[3]};
  physics::FourVector const b = momenta[leaf.leg];
  physics::FourVector const n = spin_analyser(leaf, shape, top - b, b, momenta[leaf.other_leg]);
  bool const plus = leaf.state != 0;
  double const weight = larger(n.e + (plus ? 1 : -1) * physics::norm3(n), 0.0);
  double const denominator =
      square(mass2(top) - square(shape.top_mass)) + square(shape.top_mass * shape.top_width);
  Quad<double> const decay = helicity_state(n, plus, std::sqrt(weight / denominator));
  Quad<double> half{};
  if (leaf.right) {
    half = times(decay, leaf.barred ? shape.top_mass : -shape.top_mass, 0.0);
  } else {
    add_slashed(half, {{top.e, -top.x, -top.y, -top.z}}, decay);
  }
  return leaf.barred ? conjugate(half) : half;
}

/// The quarks' current is conserved, so the bosons' propagators need no q q / m^2.
template <Kinds kinds, class Store>
WS_INLINE void store_lepton_current(Leaf const& leaf, PlanShape const& shape,
                                    StagedMomenta const& momenta, Store const& store) {
  physics::FourVector const p = momenta[leaf.leg], q = momenta[leaf.other_leg];
  bool const has_taus = kinds == Kinds::all && leaf.kind == Leaf::Kind::tau_current;
  double const p_mass =
      kinds == Kinds::all && (leaf.mask >> leaf.leg & 1) != 0 ? shape.tau_mass : 0;
  double const q_mass =
      kinds == Kinds::all && (leaf.mask >> leaf.other_leg & 1) != 0 ? shape.tau_mass : 0;
  double const s = ((leaf.leg < 2) == (leaf.other_leg < 2) ? 2 : -2) * physics::dot(p, q) +
                   square(p_mass) + square(q_mass);
  BosonPropagator const boson{shape, s};
  double const photon = leaf.photon != 0 ? leaf.photon / s : 0;
  Quad<double> re{}, im{};
  for (int chirality = 0; chirality < (has_taus ? 2 : 1); ++chirality) {
    bool const right = (has_taus ? chirality : leaf.state) != 0;
    Quad<double> const barred = has_taus
                                    ? massive_spinor(p, p_mass, (leaf.state & 1) != 0, right, true)
                                    : weyl_spinor(p, right, true);
    Quad<double> const spinor =
        boson.exchange(has_taus ? massive_spinor(q, q_mass, (leaf.state & 2) != 0, right, false)
                                : weyl_spinor(q, right, false),
                       leaf, chirality == 0 ? leaf.massive : leaf.massive_right, photon);
    add_pair_current(re, 1, right, false, barred, spinor);
    add_pair_current(im, 1, right, true, barred, spinor);
  }
  store(leaf.slot, re);
  store(leaf.slot + 1, im);
}

/// Calls `store(slot, value)` for the one or two slots of a leaf.
template <Kinds kinds, class Store>
WS_INLINE void compute_leaf(Leaf const& leaf, PlanShape const& shape, StagedMomenta const& momenta,
                            Store const& store) {
  using enum Leaf::Kind;
  constexpr bool all = kinds == Kinds::all;
  if (leaf.kind <= top_mass) {
    Quad<double> sum = inflowing_momentum(momenta, leaf.mask);
    if (all && leaf.kind >= top_propagator) {
      sum = top_propagator_leaf(leaf, shape, sum);
    } else if (leaf.kind != momentum) {
      double const inverse = 1 / minkowski(sum, sum);
      if (leaf.kind == gluon_propagator) sum = {{1, 0, 0, 0}};
      for (double& component : sum.v) component *= inverse;
    }
    return store(leaf.slot, sum);
  }
  if (all && leaf.kind == unit) return store(leaf.slot, Quad<double>{{1, 0, 0, 0}});
  if (all && leaf.kind == top_decay) {
    return store(leaf.slot, top_decay_leaf(leaf, shape, momenta));
  }
  if (leaf.kind == lepton_current || (all && leaf.kind == tau_current)) {
    return store_lepton_current<kinds>(leaf, shape, momenta, store);
  }
  physics::FourVector const p = momenta[leaf.leg];
  if (leaf.kind == spinor || leaf.kind == barred_spinor) {
    return store(leaf.slot, weyl_spinor(p, leaf.state != 0, leaf.kind == barred_spinor));
  }
  if (all && leaf.kind == top_spinor) {
    return store(leaf.slot,
                 massive_spinor(p, shape.top_mass, leaf.state != 0, leaf.right, leaf.barred));
  }
  Quad<double> vector = processes::polarisation(p, leaf.state, shape.mass);
  if (leaf.kind == stable_boson) {
    for (double& component : vector.v) component *= leaf.massive;
    store(leaf.slot + 1, Quad<double>{});
  }
  store(leaf.slot, vector);
}

}  // namespace wellspring::processes
