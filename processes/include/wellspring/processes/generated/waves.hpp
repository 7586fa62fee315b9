#pragma once

#include <cstddef>
#include <type_traits>

#include "wellspring/physics/four_vector.hpp"
#include "wellspring/processes/generated/numbers.hpp"

#ifdef __CUDA_ARCH__
#define WS_VERTEX WS_INLINE
#else
/// Marks a generated vertex. A CPU gains little from inlining it, and the build would be long.
#define WS_VERTEX WS_NOINLINE
#endif

// The waves of external particles, and propagators. Spinors are in the chiral basis, with the
// left-handed components first.
namespace wellspring::processes::generated {

using physics::FourVector;

/// A spinor or a vector. A scalar's wave is a plain number.
template <class Number>
struct Wave {
  Number c[4];
};

/// In what follows, a momentum is a FourVector, or has a vector for each of its components.
template <class Momentum>
using ComponentOf = decltype(Momentum::e);

template <Real R>
WS_INLINE R root(R x) {
  if constexpr (std::is_same_v<R, double>) {
    return std::sqrt(x);
  } else {
    for (std::size_t lane = 0; lane < sizeof(R) / sizeof(double); ++lane)
      x[lane] = std::sqrt(x[lane]);
    return x;
  }
}

WS_INLINE auto transverse2(auto const& p) { return p.x * p.x + p.y * p.y; }
WS_INLINE auto length_of(auto const& p) { return root(transverse2(p) + p.z * p.z); }
WS_INLINE auto off_shell(auto const& p, auto mass) {
  return p.e * p.e - p.x * p.x - p.y * p.y - p.z * p.z - mass * mass;
}

template <class A, class B, class C, class D>
WS_INLINE auto make_wave(A a, B b, C c, D d) {
  if constexpr (std::is_same_v<A, B> && std::is_same_v<A, C> && std::is_same_v<A, D>) {
    return Wave<A>{{a, b, c, d}};
  } else {
    using Common = ComplexOf<decltype(typename PartOf<A>::Type{} + typename PartOf<B>::Type{} +
                                      typename PartOf<C>::Type{} + typename PartOf<D>::Type{})>;
    return Wave<Common>{{Common(a), Common(b), Common(c), Common(d)}};
  }
}

template <class Factor, class Number>
WS_INLINE auto operator*(Factor factor, Wave<Number> const& w) {
  return make_wave(factor * w.c[0], factor * w.c[1], factor * w.c[2], factor * w.c[3]);
}

template <class A, class B>
WS_INLINE auto operator+(Wave<A> const& a, Wave<B> const& b) {
  return make_wave(a.c[0] + b.c[0], a.c[1] + b.c[1], a.c[2] + b.c[2], a.c[3] + b.c[3]);
}

/// Linear polarisations: 0 in the plane of p and the z axis, 1 across it, and 2 longitudinal. They
/// are real, and their sum is that over helicities.
template <class Momentum, class R = ComponentOf<Momentum>>
WS_INLINE Wave<R> polarisation(Momentum const& p, double mass, int state) {
  R const zero{}, one = widened<R>(1.0);
  R const transverse = root(transverse2(p));
  R const cos_phi = transverse > 0 ? p.x / transverse : one;
  R const sin_phi = transverse > 0 ? p.y / transverse : zero;
  if (state == 1) return {{zero, -sin_phi, cos_phi, zero}};
  R const length = length_of(p);
  R const cos_theta = length > 0 ? p.z / length : one;
  R const sin_theta = length > 0 ? transverse / length : zero;
  if (mass != 0 && state == 2) {
    R const gamma = p.e / mass;
    return {{length / mass, gamma * sin_theta * cos_phi, gamma * sin_theta * sin_phi,
             gamma * cos_theta}};
  }
  return {{zero, cos_theta * cos_phi, cos_theta * sin_phi, -sin_theta}};
}

/// (left chi, right chi), where the two-spinor chi has the helicity + or - along p.
template <class Momentum, class R>
WS_INLINE Wave<ComplexOf<R>> helicity_spinor(Momentum const& p, bool is_plus, R left, R right) {
  R const zero{}, one = widened<R>(1.0);
  R const length = length_of(p);
  R const forward = p.z >= 0 ? length + p.z : transverse2(p) / (length - p.z);
  R const norm = 1 / root(2 * length * forward);
  R const at_rest = length > 0 ? zero : one;
  ComplexOf<R> const cos_half{forward > 0 ? forward * norm : at_rest};
  ComplexOf<R> const sin_half{forward > 0 ? p.x * norm : one - at_rest,
                              forward > 0 ? p.y * norm : zero};
  ComplexOf<R> const up = is_plus ? cos_half : -conj(sin_half);
  ComplexOf<R> const down = is_plus ? sin_half : cos_half;
  return {{left * up, left * down, right * up, right * down}};
}

/// State 0 has the helicity -, and 1 has +. The phases are those of K. Hagiwara and D. Zeppenfeld,
/// Nucl. Phys. B274 (1986) 1, in which u and v are charge conjugates, as Majorana fermions need.
/// The mass may be negative; if it is 0, two components are exactly 0.
WS_INLINE auto u_spinor(auto const& p, double mass, int state) {
  auto const large = root(p.e + length_of(p));
  auto const small = mass / large;
  bool const is_plus = state == 1;
  return helicity_spinor(p, is_plus, is_plus ? small : large, is_plus ? large : small);
}

WS_INLINE auto v_spinor(auto const& p, double mass, int state) {
  auto const large = root(p.e + length_of(p));
  auto const small = mass / large;
  bool const is_plus = state == 1;
  return helicity_spinor(p, !is_plus, is_plus ? -large : small, is_plus ? small : -large);
}

template <class Number>
WS_INLINE Wave<Number> barred(Wave<Number> const& w) {
  return {{conj(w.c[2]), conj(w.c[3]), conj(w.c[0]), conj(w.c[1])}};
}

/// 1 / (p^2 - m^2)
WS_INLINE auto propagator(auto const& p, auto mass) { return 1 / off_shell(p, mass); }

/// 1 / (p^2 - m^2 + i |m| width)
WS_INLINE auto propagator(auto const& p, auto mass, double width) {
  auto const real = off_shell(p, mass);
  double const damping = std::abs(static_cast<double>(mass)) * width;
  return 1 / (real * real + square(damping)) * complex(real, -damping);
}

}  // namespace wellspring::processes::generated
