#pragma once

#include <complex>
#include <numbers>

// What the formulas of a model's parameters use, on the host.
namespace wellspring::processes::generated {

using Value = std::complex<double>;
using std::numbers::pi;

/// g_s at alpha_s = 1.
inline constexpr double unit_g_s = 2 / std::numbers::inv_sqrtpi;

/// Throws InputError if the value is not a finite real number.
Value real_parameter(char const* name, Value value);

/// A real number keeps +0 as its imaginary part, and so its side of a branch cut.
inline Value conjugate(Value x) { return {x.real(), 0 - x.imag()}; }

inline Value whole_power(Value x, int exponent) {
  Value product = 1;
  for (int i = 0; i < std::abs(exponent); ++i) product *= x;
  return exponent < 0 ? 1.0 / product : product;
}

/// 0 for a mass of 0, which leaves a vector's propagator in the Feynman gauge.
inline Value inverse_square(Value mass) { return mass == 0.0 ? Value{} : 1.0 / (mass * mass); }

}  // namespace wellspring::processes::generated
