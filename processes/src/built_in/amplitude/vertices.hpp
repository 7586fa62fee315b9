#pragma once

#include <type_traits>
#include <utility>

#include "wellspring/core/portability.hpp"

// The algebra of currents. Real is double or float, or on the CPU a vector of them with one event
// in each element.
namespace wellspring::processes {

template <class Real>
struct ScalarOf {
  using Type = std::remove_cvref_t<decltype(std::declval<Real>()[0])>;
};
template <class Real>
  requires std::is_floating_point_v<Real>
struct ScalarOf<Real> {
  using Type = Real;
};
/// The type of one event's number.
template <class Real>
using Scalar = typename ScalarOf<Real>::Type;

/// One slot: a vector (t, x, y, z), or a spinor (re, im of the upper component; re, im of the
/// lower).
template <class Real>
struct Quad {
  Real v[4];

  WS_INLINE Real& operator[](int i) { return v[i]; }
  WS_INLINE Real const& operator[](int i) const { return v[i]; }
};

template <class Real>
WS_INLINE Real minkowski(Quad<Real> const& a, Quad<Real> const& b) {
  return a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3];
}

template <class Real>
WS_INLINE Quad<Real> times_i(Quad<Real> const& spinor) {
  return {{-spinor[1], spinor[0], -spinor[3], spinor[2]}};
}

/// The spinor times the complex number re + i im.
template <class Real>
WS_INLINE Quad<Real> times(Quad<Real> const& u, Real const& re, Real const& im) {
  return {
      {re * u[0] - im * u[1], re * u[1] + im * u[0], re * u[2] - im * u[3], re * u[3] + im * u[2]}};
}

/// sum += k [(a.b)(pa - pb) + 2 (pb.a) b - 2 (pa.b) a], which uses that currents are conserved.
template <class Real>
WS_INLINE void add_three_gluon(Quad<Real>& sum, Scalar<Real> k, Quad<Real> const& a,
                               Quad<Real> const& b, Quad<Real> const& pa, Quad<Real> const& pb) {
  Real const of_p = k * minkowski(a, b);
  Real const of_b = 2 * k * minkowski(pb, a);
  Real const of_a = 2 * k * minkowski(pa, b);
  WS_UNROLL
  for (int i = 0; i < 4; ++i) sum[i] = sum[i] + of_p * (pa[i] - pb[i]) + of_b * b[i] - of_a * a[i];
}

/// sum += k [(a.b) c - 2 (a.c) b + (b.c) a]
template <class Real>
WS_INLINE void add_four_gluon(Quad<Real>& sum, Scalar<Real> k, Quad<Real> const& a,
                              Quad<Real> const& b, Quad<Real> const& c) {
  Real const of_c = k * minkowski(a, b);
  Real const of_b = 2 * k * minkowski(a, c);
  Real const of_a = k * minkowski(b, c);
  WS_UNROLL
  for (int i = 0; i < 4; ++i) sum[i] = sum[i] + of_c * c[i] - of_b * b[i] + of_a * a[i];
}

/// sum += (t + x sigma_x + y sigma_y + z sigma_z) spinor
template <class Real>
WS_INLINE void add_slashed(Quad<Real>& sum, Quad<Real> const& vector, Quad<Real> const& spinor) {
  Real const plus = vector[0] + vector[3];
  Real const minus = vector[0] - vector[3];
  Real const x = vector[1];
  Real const y = vector[2];
  sum[0] = sum[0] + plus * spinor[0] + x * spinor[2] + y * spinor[3];
  sum[1] = sum[1] + plus * spinor[1] + x * spinor[3] - y * spinor[2];
  sum[2] = sum[2] + minus * spinor[2] + x * spinor[0] - y * spinor[1];
  sum[3] = sum[3] + minus * spinor[3] + x * spinor[1] + y * spinor[0];
}

/// The real part of barred (1, sigma) spinor. For the imaginary part, pass -i times the spinor.
template <class Real>
WS_INLINE Quad<Real> real_pair_current(Quad<Real> const& a, Quad<Real> const& b) {
  Real const upper = a[0] * b[0] - a[1] * b[1];
  Real const lower = a[2] * b[2] - a[3] * b[3];
  return {{upper + lower, a[0] * b[2] - a[1] * b[3] + a[2] * b[0] - a[3] * b[1],
           a[0] * b[3] + a[1] * b[2] - a[2] * b[1] - a[3] * b[0], upper - lower}};
}

/// sum += k times the real or imaginary part of the vector current of two spinors.
template <class Real>
WS_INLINE void add_pair_current(Quad<Real>& sum, Scalar<Real> k, bool right, bool imaginary,
                                Quad<Real> const& barred, Quad<Real> const& given) {
  Quad<Real> spinor = given;
  if (imaginary) {
    spinor = times_i(spinor);
    k = -k;
  }
  Quad<Real> const current = real_pair_current(barred, spinor);
  Scalar<Real> const k_space = right ? k : -k;
  sum[0] = sum[0] + k * current[0];
  WS_UNROLL
  for (int i = 1; i < 4; ++i) sum[i] = sum[i] + k_space * current[i];
}

}  // namespace wellspring::processes
