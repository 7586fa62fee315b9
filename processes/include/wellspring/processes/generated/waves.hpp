#pragma once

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

template <class A, class B, class C, class D>
WS_INLINE auto make_wave(A a, B b, C c, D d) {
  if constexpr (std::is_same_v<A, B> && std::is_same_v<A, C> && std::is_same_v<A, D>) {
    return Wave<A>{{a, b, c, d}};
  } else {
    return Wave<Complex>{{Complex(a), Complex(b), Complex(c), Complex(d)}};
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
WS_INLINE Wave<double> polarisation(FourVector const& p, double mass, int state) {
  double const transverse = physics::pt(p);
  double const length = physics::norm3(p);
  double const cos_phi = transverse > 0 ? p.x / transverse : 1;
  double const sin_phi = transverse > 0 ? p.y / transverse : 0;
  double const cos_theta = length > 0 ? p.z / length : 1;
  double const sin_theta = length > 0 ? transverse / length : 0;
  if (mass != 0 && state == 2) {
    double const gamma = p.e / mass;
    return {{length / mass, gamma * sin_theta * cos_phi, gamma * sin_theta * sin_phi,
             gamma * cos_theta}};
  }
  if (state == 1) return {{0, -sin_phi, cos_phi, 0}};
  return {{0, cos_theta * cos_phi, cos_theta * sin_phi, -sin_theta}};
}

/// (left chi, right chi), where the two-spinor chi has the helicity + or - along p.
WS_INLINE Wave<Complex> helicity_spinor(FourVector const& p, bool is_plus, double left,
                                        double right) {
  double const length = physics::norm3(p);
  double const forward = p.z >= 0 ? length + p.z : physics::pt2(p) / (length - p.z);
  double cos_half = length > 0 ? 0 : 1;
  Complex sin_half{1 - cos_half};
  if (forward > 0) {
    double const norm = 1 / std::sqrt(2 * length * forward);
    cos_half = forward * norm;
    sin_half = {p.x * norm, p.y * norm};
  }
  Complex const up = is_plus ? Complex{cos_half} : -conj(sin_half);
  Complex const down = is_plus ? sin_half : Complex{cos_half};
  return {{left * up, left * down, right * up, right * down}};
}

/// State 0 has the helicity -, and 1 has +. The phases are those of K. Hagiwara and D. Zeppenfeld,
/// Nucl. Phys. B274 (1986) 1, in which u and v are charge conjugates, as Majorana fermions need.
/// The mass may be negative; if it is 0, two components are exactly 0.
WS_INLINE Wave<Complex> u_spinor(FourVector const& p, double mass, int state) {
  double const large = std::sqrt(p.e + physics::norm3(p));
  double const small = mass / large;
  bool const is_plus = state == 1;
  return helicity_spinor(p, is_plus, is_plus ? small : large, is_plus ? large : small);
}

WS_INLINE Wave<Complex> v_spinor(FourVector const& p, double mass, int state) {
  double const large = std::sqrt(p.e + physics::norm3(p));
  double const small = mass / large;
  bool const is_plus = state == 1;
  return helicity_spinor(p, !is_plus, is_plus ? -large : small, is_plus ? small : -large);
}

WS_INLINE Wave<Complex> barred(Wave<Complex> const& w) {
  return {{conj(w.c[2]), conj(w.c[3]), conj(w.c[0]), conj(w.c[1])}};
}

/// 1 / (p^2 - m^2)
WS_INLINE double propagator(FourVector const& p, auto mass) {
  return 1 / (physics::mass2(p) - mass * mass);
}

/// 1 / (p^2 - m^2 + i |m| width)
WS_INLINE Complex propagator(FourVector const& p, auto mass, double width) {
  double const off_shell = physics::mass2(p) - mass * mass;
  double const damping = std::abs(static_cast<double>(mass)) * width;
  return 1 / (square(off_shell) + square(damping)) * Complex{off_shell, -damping};
}

}  // namespace wellspring::processes::generated
