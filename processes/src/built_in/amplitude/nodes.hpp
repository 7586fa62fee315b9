#pragma once

#include "workspace.hpp"

// The kinds of node, each computed for one lane from the slots of earlier steps.
namespace wellspring::processes {

template <class Real>
WS_INLINE Quad<Real> vector_node(Workspace<Real> const& work, int lane, Node node,
                                 Term const* terms) {
  Quad<Real> sum{};
  for (int i = 0; i < node.term_count; ++i) {
    Term const term = terms[i];
    Quad<Real> const a = work.load(term.a, lane);
    Quad<Real> const b = work.load(term.b, lane);
    if (term.kind == Term::Kind::three_gluon) {
      add_three_gluon(sum, term.coefficient, a, b, work.load(term.c & 0xFF, lane),
                      work.load(term.c >> 8, lane));
    } else if (term.kind == Term::Kind::four_gluon) {
      add_four_gluon(sum, term.coefficient, a, b, work.load(term.c, lane));
    } else {
      add_pair_current(sum, term.coefficient, term.right != 0,
                       term.kind == Term::Kind::pair_imaginary, a, b);
    }
  }
  Real const propagator = work.load(node.propagator_slot, lane)[0];
  return {{sum[0] * propagator, sum[1] * propagator, sum[2] * propagator, sum[3] * propagator}};
}

/// sum += the term's vector, slashed as t + sign sigma.v, times its spinor.
template <class Real>
WS_INLINE void add_quark_gluon(Quad<Real>& sum, Workspace<Real> const& work, int lane, Term term,
                               Scalar<Real> sign, Scalar<Real> sign_y) {
  Quad<Real> spinor = work.load(term.a, lane);
  if (term.kind == Term::Kind::quark_gluon_i) spinor = times_i(spinor);
  Quad<Real> const v = work.load(term.b, lane);
  Scalar<Real> const k = term.coefficient;
  add_slashed(sum, {{k * v[0], k * sign * v[1], k * sign_y * v[2], k * sign * v[3]}}, spinor);
}

/// A vertex slashes its vector as t -+ sigma.v for a right- or left-handed line, and the
/// propagator with the other sign. A barred spinor takes the transpose, which flips sigma_y.
template <class Real>
WS_INLINE Quad<Real> spinor_node(Workspace<Real> const& work, int lane, Node node,
                                 Term const* terms) {
  bool const right = node.kind == Node::Kind::right || node.kind == Node::Kind::barred_right;
  Scalar<Real> const sign = right ? -1 : 1;
  Scalar<Real> const sign_y = node.kind >= Node::Kind::barred_left ? -sign : sign;
  Quad<Real> sum{};
  for (int i = 0; i < node.term_count; ++i)
    add_quark_gluon(sum, work, lane, terms[i], sign, sign_y);
  Quad<Real> const p = work.load(node.propagator_slot, lane);
  Quad<Real> propagated{};
  add_slashed(propagated, {{p[0], -sign * p[1], -sign_y * p[2], -sign * p[3]}}, sum);
  return propagated;
}

template <class Real>
WS_INLINE Quad<Real> reflected(Quad<Real> const& v) {
  return {{v[0], -v[1], -v[2], -v[3]}};
}

/// An antitop's current without its propagator.
template <class Real>
struct AmputatedAntitop {
  Quad<Real> left{}, right{};

  WS_INLINE AmputatedAntitop(Workspace<Real> const& work, int lane, Node node, Term const* terms) {
    for (int i = 0; i < node.term_count; ++i) {
      Term const term = terms[i];
      Quad<Real> v = work.load(term.b, lane);
      Scalar<Real> const k = term.coefficient;
      v = {{k * v[0], k * v[1], k * v[2], k * v[3]}};
      bool const is_turned = term.kind == Term::Kind::quark_gluon_i;
      Quad<Real> half = work.load(term.a, lane);
      add_slashed(left, v, is_turned ? times_i(half) : half);
      half = work.load(term.a + 1, lane);
      add_slashed(right, reflected(v), is_turned ? times_i(half) : half);
    }
  }
};

/// One half of (pslash + m) / D times a spinor, from the leaves top_propagator and top_mass.
template <class Real>
WS_INLINE Quad<Real> propagated_half(Quad<Real> const& p, Quad<Real> const& mass,
                                     Quad<Real> const& same, Quad<Real> const& other) {
  Quad<Real> half{{mass[0] * other[0], mass[0] * other[1], mass[0] * other[2], mass[0] * other[3]}};
  add_slashed(half, p, same);
  return times(half, mass[1], mass[2]);
}

template <class Real>
WS_INLINE void store_antitop_node(Workspace<Real> const& work, int lane, Node node,
                                  Term const* terms, int slot) {
  AmputatedAntitop<Real> const sum{work, lane, node, terms};
  Quad<Real> const p = work.load(node.propagator_slot, lane);
  Quad<Real> const mass = work.load(terms[0].c, lane);
  work.store(slot, lane, propagated_half(reflected(p), mass, sum.left, sum.right));
  work.store(slot + 1, lane, propagated_half(p, mass, sum.right, sum.left));
}

/// amplitude += barred times spinor
template <class Real>
WS_INLINE void add_product(Pair<Real>& amplitude, Quad<Real> const& u, Quad<Real> const& v) {
  amplitude.first = amplitude.first + u[0] * v[0] - u[1] * v[1] + u[2] * v[2] - u[3] * v[3];
  amplitude.second = amplitude.second + u[0] * v[1] + u[1] * v[0] + u[2] * v[3] + u[3] * v[2];
}

/// Where a node's amplitudes go: those of one state lie `stride` after those of the last.
struct AmplitudePlaces {
  int first, stride, states;

  WS_INLINE int operator[](int state) const { return first + state * stride; }
};

template <class Real>
WS_INLINE void store_top_amplitudes(Workspace<Real> const& work, int lane, Node node,
                                    Term const* terms, AmplitudePlaces places) {
  AmputatedAntitop<Real> const sum{work, lane, node, terms};
  int const top = node.term_count > 0 ? terms[0].c : 0;
  for (int state = 0; state < places.states; ++state) {
    Pair<Real> amplitude{};
    add_product(amplitude, work.load(top + 2 * state, lane), sum.left);
    add_product(amplitude, work.load(top + 2 * state + 1, lane), sum.right);
    work.amplitude(places[state], lane) = amplitude;
  }
}

template <class Real>
WS_INLINE Pair<Real> quark_amplitude_node(Workspace<Real> const& work, int lane, Node node,
                                          Term const* terms) {
  Pair<Real> amplitude{};
  if (node.term_count == 0) return amplitude;
  Scalar<Real> const sign = terms[0].right != 0 ? -1 : 1;
  Quad<Real> sum{};
  for (int i = 0; i < node.term_count; ++i) add_quark_gluon(sum, work, lane, terms[i], sign, sign);
  add_product(amplitude, work.load(terms[0].c, lane), sum);
  return amplitude;
}

/// Each is one term, and is real.
template <class Real>
WS_INLINE void store_gluon_amplitudes(Workspace<Real> const& work, int lane, Term term,
                                      AmplitudePlaces places) {
  Scalar<Real> const k = term.coefficient;
  Quad<Real> const rest = work.load(term.b, lane);
  for (int state = 0; state < places.states; ++state) {
    work.amplitude(places[state], lane) = {k * minkowski(work.load(term.a + state, lane), rest),
                                           Real{}};
  }
}

template <class Real>
WS_INLINE void store_amplitudes(Workspace<Real> const& work, int lane, Node node, Term const* terms,
                                AmplitudePlaces places) {
  if (node.term_count == 0) {
    for (int state = 0; state < places.states; ++state)
      work.amplitude(places[state], lane) = {Real{}, Real{}};
  }
  // Terms that meet the same electroweak currents are adjacent, and are summed before them.
  for (int i = 0; i < node.term_count;) {
    bool const is_first = i == 0;
    int const currents = terms[i].c;
    Quad<Real> re{};
    Quad<Real> im{};
    for (; i < node.term_count && terms[i].c == currents; ++i) {
      Term const term = terms[i];
      Quad<Real> const barred = work.load(term.a, lane);
      Quad<Real> const spinor = work.load(term.b, lane);
      add_pair_current(re, term.coefficient, term.right != 0, false, barred, spinor);
      add_pair_current(im, term.coefficient, term.right != 0, true, barred, spinor);
    }
    for (int state = 0; state < places.states; ++state) {
      Quad<Real> const current_re = work.load(currents + 2 * state, lane);
      Quad<Real> const current_im = work.load(currents + 2 * state + 1, lane);
      Pair<Real>& amplitude = work.amplitude(places[state], lane);
      Pair<Real> const before = is_first ? Pair<Real>{} : amplitude;
      amplitude = {before.first + minkowski(re, current_re) - minkowski(im, current_im),
                   before.second + minkowski(re, current_im) + minkowski(im, current_re)};
    }
  }
}

}  // namespace wellspring::processes
