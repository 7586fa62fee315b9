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
template <Kinds kinds, class Real>
WS_INLINE void add_quark_gluon(Quad<Real>& sum, Workspace<Real> const& work, int lane, Term term,
                               Scalar<Real> sign, Scalar<Real> sign_y) {
  Quad<Real> spinor = work.load(term.a, lane);
  if (term.kind == Term::Kind::quark_gluon_i ||
      (kinds == Kinds::all && term.kind == Term::Kind::mass_flip_i)) {
    spinor = times_i(spinor);
  }
  Quad<Real> const v = work.load(term.b, lane);
  Scalar<Real> const k = term.coefficient;
  add_slashed(sum, {{k * v[0], k * sign * v[1], k * sign_y * v[2], k * sign * v[3]}}, spinor);
}

/// A vertex slashes its vector as t -+ sigma.v for a right- or left-handed line, and the
/// propagator with the other sign. A barred spinor takes the transpose, which flips sigma_y.
template <Kinds kinds, class Real>
WS_INLINE Quad<Real> spinor_node(Workspace<Real> const& work, int lane, Node node,
                                 Term const* terms) {
  bool const right = node.kind == Node::Kind::right || node.kind == Node::Kind::barred_right;
  Scalar<Real> const sign = right ? -1 : 1;
  Scalar<Real> const sign_y = node.kind >= Node::Kind::barred_left ? -sign : sign;
  Quad<Real> sum{};
  int i = 0;
  for (; i < node.term_count && (kinds == Kinds::basic || terms[i].kind < Term::Kind::mass_flip);
       ++i) {
    add_quark_gluon<kinds>(sum, work, lane, terms[i], sign, sign_y);
  }
  Quad<Real> const p = work.load(node.propagator_slot, lane);
  Quad<Real> propagated{};
  add_slashed(propagated, {{p[0], -sign * p[1], -sign_y * p[2], -sign * p[3]}}, sum);
  if (kinds == Kinds::basic || i == node.term_count) return propagated;

  int const mass_slot = terms[i].c;
  sum = {};
  for (; i < node.term_count; ++i) {
    add_quark_gluon<kinds>(sum, work, lane, terms[i], -sign, -sign_y);
  }
  Quad<Real> const mass = work.load(mass_slot, lane);
  WS_UNROLL
  for (int part = 0; part < 4; ++part) propagated[part] = propagated[part] + mass[0] * sum[part];
  return times(propagated, mass[1], mass[2]);
}

template <class Real>
WS_INLINE Pair<Real> quark_amplitude_node(Workspace<Real> const& work, int lane, Node node,
                                          Term const* terms) {
  Pair<Real> amplitude{};
  // Terms that meet the same barred spinor are adjacent, and are summed before it.
  for (int i = 0; i < node.term_count;) {
    int const closing = terms[i].c;
    Scalar<Real> const sign = terms[i].right != 0 ? -1 : 1;
    Quad<Real> sum{};
    for (; i < node.term_count && terms[i].c == closing; ++i) {
      add_quark_gluon<Kinds::all>(sum, work, lane, terms[i], sign, sign);
    }
    Quad<Real> const u = work.load(closing, lane);
    amplitude.first =
        amplitude.first + u[0] * sum[0] - u[1] * sum[1] + u[2] * sum[2] - u[3] * sum[3];
    amplitude.second =
        amplitude.second + u[0] * sum[1] + u[1] * sum[0] + u[2] * sum[3] + u[3] * sum[2];
  }
  return amplitude;
}

/// It has one term, and is real.
template <class Real>
WS_INLINE Pair<Real> gluon_amplitude_node(Workspace<Real> const& work, int lane, Term term) {
  Scalar<Real> const k = term.coefficient;
  return {k * minkowski(work.load(term.a, lane), work.load(term.b, lane)), Real{}};
}

template <class Real>
WS_INLINE Pair<Real> amplitude_node(Workspace<Real> const& work, int lane, Node node,
                                    Term const* terms) {
  Pair<Real> amplitude{};
  // Terms that meet the same electroweak current are adjacent, and are summed before it.
  for (int i = 0; i < node.term_count;) {
    int const current = terms[i].c;
    Quad<Real> re{};
    Quad<Real> im{};
    for (; i < node.term_count && terms[i].c == current; ++i) {
      Term const term = terms[i];
      Quad<Real> const barred = work.load(term.a, lane);
      Quad<Real> const spinor = work.load(term.b, lane);
      add_pair_current(re, term.coefficient, term.right != 0, false, barred, spinor);
      add_pair_current(im, term.coefficient, term.right != 0, true, barred, spinor);
    }
    Quad<Real> const current_re = work.load(current, lane);
    Quad<Real> const current_im = work.load(current + 1, lane);
    amplitude.first = amplitude.first + minkowski(re, current_re) - minkowski(im, current_im);
    amplitude.second = amplitude.second + minkowski(re, current_im) + minkowski(im, current_re);
  }
  return amplitude;
}

}  // namespace wellspring::processes
