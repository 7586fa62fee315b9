#pragma once

#include "wellspring/core/portability.hpp"

// Numbers whose type says which of their parts vanish. A compiler may not drop a product with 0.0,
// so this is what spares the arithmetic on those parts.
namespace wellspring::processes::generated {

struct Zero {
  WS_INLINE explicit operator double() const { return 0; }
};

struct Imaginary {
  double im;
};

struct alignas(16) Complex {
  double re, im;

  Complex() = default;
  WS_INLINE Complex(double real, double imaginary) : re{real}, im{imaginary} {}
  WS_INLINE explicit Complex(double real) : re{real}, im{0} {}
  WS_INLINE explicit Complex(Imaginary x) : re{0}, im{x.im} {}
  WS_INLINE explicit Complex(Zero) : re{0}, im{0} {}
};

WS_INLINE Zero operator+(Zero a) { return a; }
WS_INLINE Imaginary operator+(Imaginary a) { return a; }
WS_INLINE Complex operator+(Complex a) { return a; }
WS_INLINE Zero operator-(Zero a) { return a; }
WS_INLINE Imaginary operator-(Imaginary a) { return {-a.im}; }
WS_INLINE Complex operator-(Complex a) { return {-a.re, -a.im}; }

WS_INLINE Complex operator+(double a, Imaginary b) { return {a, b.im}; }
WS_INLINE Complex operator+(double a, Complex b) { return {a + b.re, b.im}; }
WS_INLINE Complex operator+(Imaginary a, double b) { return {b, a.im}; }
WS_INLINE Imaginary operator+(Imaginary a, Imaginary b) { return {a.im + b.im}; }
WS_INLINE Complex operator+(Imaginary a, Complex b) { return {b.re, a.im + b.im}; }
WS_INLINE Complex operator+(Complex a, double b) { return {a.re + b, a.im}; }
WS_INLINE Complex operator+(Complex a, Imaginary b) { return {a.re, a.im + b.im}; }
WS_INLINE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
WS_INLINE Complex& operator+=(Complex& a, Complex b) { return a = a + b; }

WS_INLINE Complex operator-(double a, Imaginary b) { return {a, -b.im}; }
WS_INLINE Complex operator-(double a, Complex b) { return {a - b.re, -b.im}; }
WS_INLINE Complex operator-(Imaginary a, double b) { return {-b, a.im}; }
WS_INLINE Imaginary operator-(Imaginary a, Imaginary b) { return {a.im - b.im}; }
WS_INLINE Complex operator-(Imaginary a, Complex b) { return {-b.re, a.im - b.im}; }
WS_INLINE Complex operator-(Complex a, double b) { return {a.re - b, a.im}; }
WS_INLINE Complex operator-(Complex a, Imaginary b) { return {a.re, a.im - b.im}; }
WS_INLINE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }

WS_INLINE Imaginary operator*(double a, Imaginary b) { return {a * b.im}; }
WS_INLINE Complex operator*(double a, Complex b) { return {a * b.re, a * b.im}; }
WS_INLINE Imaginary operator*(Imaginary a, double b) { return {a.im * b}; }
WS_INLINE double operator*(Imaginary a, Imaginary b) { return -a.im * b.im; }
WS_INLINE Complex operator*(Imaginary a, Complex b) { return {-a.im * b.im, a.im * b.re}; }
WS_INLINE Complex operator*(Complex a, double b) { return {a.re * b, a.im * b}; }
WS_INLINE Complex operator*(Complex a, Imaginary b) { return {-a.im * b.im, a.re * b.im}; }
WS_INLINE Complex operator*(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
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

WS_INLINE Complex conj(Complex a) { return {a.re, -a.im}; }
/// The real part of conj(a) b.
WS_INLINE double real_product(Complex a, Complex b) { return a.re * b.re + a.im * b.im; }

}  // namespace wellspring::processes::generated
