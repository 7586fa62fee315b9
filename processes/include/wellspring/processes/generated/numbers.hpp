#pragma once

#include <type_traits>

#include "wellspring/core/portability.hpp"

#ifndef __CUDACC__
// Functions that take vectors are called only from files with the same flags.
#pragma GCC diagnostic ignored "-Wpsabi"
#endif

// Numbers whose type says which of their parts vanish. A compiler may not drop a product with 0.0,
// so this is what spares the arithmetic on those parts.
namespace wellspring::processes::generated {

/// A double, or on a CPU a vector of them with one for each of several points.
template <class T>
concept Real = !std::is_class_v<T>;

/// A vector gets the value in all its lanes.
template <Real To, Real From>
WS_INLINE To widened(From x) {
  if constexpr (std::is_same_v<To, From>) {
    return x;
  } else {
    return x - To{};
  }
}

struct Zero {
  WS_INLINE explicit operator double() const { return 0; }
};

template <Real R>
struct ImaginaryOf {
  R im;
};

template <Real R>
struct alignas(alignof(R) > 16 ? alignof(R) : 16) ComplexOf {
  R re, im;

  ComplexOf() = default;
  WS_INLINE ComplexOf(R real, R imaginary) : re{real}, im{imaginary} {}
  template <Real A>
  WS_INLINE explicit ComplexOf(A real) : re{widened<R>(real)}, im{} {}
  template <Real A>
  WS_INLINE explicit ComplexOf(ImaginaryOf<A> x) : re{}, im{widened<R>(x.im)} {}
  template <Real A>
  WS_INLINE explicit ComplexOf(ComplexOf<A> x) : re{widened<R>(x.re)}, im{widened<R>(x.im)} {}
  WS_INLINE explicit ComplexOf(Zero) : re{}, im{} {}
};

using Imaginary = ImaginaryOf<double>;
using Complex = ComplexOf<double>;

/// The type of a number's parts.
template <class Number>
struct PartOf {
  using Type = std::conditional_t<Real<Number>, Number, double>;
};
template <Real R>
struct PartOf<ImaginaryOf<R>> {
  using Type = R;
};
template <Real R>
struct PartOf<ComplexOf<R>> {
  using Type = R;
};

template <Real R>
WS_INLINE ImaginaryOf<R> imaginary(R im) {
  return {im};
}
WS_INLINE auto complex(Real auto re, Real auto im) {
  using R = decltype(re + im);
  return ComplexOf<R>{widened<R>(re), widened<R>(im)};
}

WS_INLINE Zero operator+(Zero a) { return a; }
WS_INLINE Zero operator-(Zero a) { return a; }
template <Real A>
WS_INLINE auto operator+(ImaginaryOf<A> a) {
  return a;
}
template <Real A>
WS_INLINE auto operator+(ComplexOf<A> a) {
  return a;
}
template <Real A>
WS_INLINE auto operator-(ImaginaryOf<A> a) {
  return imaginary(-a.im);
}
template <Real A>
WS_INLINE auto operator-(ComplexOf<A> a) {
  return complex(-a.re, -a.im);
}

template <Real A, Real B>
WS_INLINE auto operator+(A a, ImaginaryOf<B> b) {
  return complex(a, b.im);
}
template <Real A, Real B>
WS_INLINE auto operator+(A a, ComplexOf<B> b) {
  return complex(a + b.re, b.im);
}
template <Real A, Real B>
WS_INLINE auto operator+(ImaginaryOf<A> a, B b) {
  return complex(b, a.im);
}
template <Real A, Real B>
WS_INLINE auto operator+(ImaginaryOf<A> a, ImaginaryOf<B> b) {
  return imaginary(a.im + b.im);
}
template <Real A, Real B>
WS_INLINE auto operator+(ImaginaryOf<A> a, ComplexOf<B> b) {
  return complex(b.re, a.im + b.im);
}
template <Real A, Real B>
WS_INLINE auto operator+(ComplexOf<A> a, B b) {
  return complex(a.re + b, a.im);
}
template <Real A, Real B>
WS_INLINE auto operator+(ComplexOf<A> a, ImaginaryOf<B> b) {
  return complex(a.re, a.im + b.im);
}
template <Real A, Real B>
WS_INLINE auto operator+(ComplexOf<A> a, ComplexOf<B> b) {
  return complex(a.re + b.re, a.im + b.im);
}

template <Real A, Real B>
WS_INLINE auto operator-(A a, ImaginaryOf<B> b) {
  return complex(a, -b.im);
}
template <Real A, Real B>
WS_INLINE auto operator-(A a, ComplexOf<B> b) {
  return complex(a - b.re, -b.im);
}
template <Real A, Real B>
WS_INLINE auto operator-(ImaginaryOf<A> a, B b) {
  return complex(-b, a.im);
}
template <Real A, Real B>
WS_INLINE auto operator-(ImaginaryOf<A> a, ImaginaryOf<B> b) {
  return imaginary(a.im - b.im);
}
template <Real A, Real B>
WS_INLINE auto operator-(ImaginaryOf<A> a, ComplexOf<B> b) {
  return complex(-b.re, a.im - b.im);
}
template <Real A, Real B>
WS_INLINE auto operator-(ComplexOf<A> a, B b) {
  return complex(a.re - b, a.im);
}
template <Real A, Real B>
WS_INLINE auto operator-(ComplexOf<A> a, ImaginaryOf<B> b) {
  return complex(a.re, a.im - b.im);
}
template <Real A, Real B>
WS_INLINE auto operator-(ComplexOf<A> a, ComplexOf<B> b) {
  return complex(a.re - b.re, a.im - b.im);
}

template <Real A, Real B>
WS_INLINE auto operator*(A a, ImaginaryOf<B> b) {
  return imaginary(a * b.im);
}
template <Real A, Real B>
WS_INLINE auto operator*(A a, ComplexOf<B> b) {
  return complex(a * b.re, a * b.im);
}
template <Real A, Real B>
WS_INLINE auto operator*(ImaginaryOf<A> a, B b) {
  return imaginary(a.im * b);
}
template <Real A, Real B>
WS_INLINE auto operator*(ImaginaryOf<A> a, ImaginaryOf<B> b) {
  return -a.im * b.im;
}
template <Real A, Real B>
WS_INLINE auto operator*(ImaginaryOf<A> a, ComplexOf<B> b) {
  return complex(-a.im * b.im, a.im * b.re);
}
template <Real A, Real B>
WS_INLINE auto operator*(ComplexOf<A> a, B b) {
  return complex(a.re * b, a.im * b);
}
template <Real A, Real B>
WS_INLINE auto operator*(ComplexOf<A> a, ImaginaryOf<B> b) {
  return complex(-a.im * b.im, a.re * b.im);
}
template <Real A, Real B>
WS_INLINE auto operator*(ComplexOf<A> a, ComplexOf<B> b) {
  return complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

template <Real A, Real B>
WS_INLINE ComplexOf<A>& operator+=(ComplexOf<A>& a, ComplexOf<B> b) {
  return a = a + b;
}

WS_INLINE Zero operator+(Zero, Zero) { return {}; }
WS_INLINE auto operator+(Zero, auto b) { return b; }
WS_INLINE auto operator+(auto a, Zero) { return a; }
WS_INLINE Zero operator-(Zero, Zero) { return {}; }
WS_INLINE auto operator-(Zero, auto b) { return -b; }
WS_INLINE auto operator-(auto a, Zero) { return a; }
WS_INLINE Zero operator*(Zero, Zero) { return {}; }
WS_INLINE Zero operator*(Zero, auto) { return {}; }
WS_INLINE Zero operator*(auto, Zero) { return {}; }

template <Real R>
WS_INLINE ComplexOf<R> conj(ComplexOf<R> a) {
  return {a.re, -a.im};
}
/// The real part of conj(a) b.
WS_INLINE double real_product(Complex a, Complex b) { return a.re * b.re + a.im * b.im; }

}  // namespace wellspring::processes::generated
