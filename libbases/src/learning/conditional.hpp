#pragma once

#include <cmath>

#include "tile.hpp"

// What a step of the learned map is told of the last axis, and what it says of the next.
namespace wellspring::bases::detail {

/// For a step that has no axis before it.
WS_INLINE void encode_nothing(Column inputs) {
  for (int i = 0; i < step_inputs; ++i) inputs[i] = i == 0 ? 1 : 0;
}

WS_INLINE int choice_of(float y, int choices) {
  return smaller(static_cast<int>(y * static_cast<float>(choices)), choices - 1);
}

/// An input for each alternative; or else Legendre polynomials, and two logarithms for the tails.
/// Each has about unit variance.
WS_INLINE void encode(Column inputs, float y, int choices) {
  encode_nothing(inputs);
  if (choices > 0) {
    inputs[1 + choice_of(y, choices)] = 2;
    return;
  }
  float const t = 2 * y - 1, t2 = t * t;
  inputs[1] = 1.732F * t;
  inputs[2] = 1.118F * (3 * t2 - 1);
  inputs[3] = 1.323F * t * (5 * t2 - 3);
  inputs[4] = 0.375F * ((35 * t2 - 30) * t2 + 3);
  inputs[5] = 0.415F * t * ((63 * t2 - 70) * t2 + 15);
  inputs[6] = 1 + std::log(y + 1e-3F);
  inputs[7] = 1 + std::log(1 - y + 1e-3F);
}

/// With the triangle that peaks there and ends at its neighbours.
struct Knot {
  double place, area;
  float rise, fall;
};

/// They are three times as dense at the ends, where densities change fastest.
struct Knots {
  Knot list[step_outputs] = {};

  WS_INLINE constexpr Knots() {
    for (int i = 0; i < step_outputs; ++i) {
      double const before = place(i) - place(i - 1), after = place(i + 1) - place(i);
      list[i] = {place(i), (before + after) / 2, static_cast<float>(before > 0 ? 1 / before : 0),
                 static_cast<float>(after > 0 ? 1 / after : 0)};
    }
  }
  WS_INLINE static constexpr double place(int i) {
    double const t = smaller(larger(i, 0), step_outputs - 1) / (step_outputs - 1.0);
    return t * (0.3 + 0.7 * t * (3 - 2 * t));
  }
};

WS_INLINE Knot knot(int i) {
#ifdef __CUDA_ARCH__
  constexpr Knots knots;  // nvcc 13.0 leaves a static one as zeros
#else
  static constexpr Knots knots;
#endif
  return knots.list[i];
}

/// The density of one axis: linear between knots, or constant within each alternative. The outputs
/// only choose the heights. All else is in double precision, so the Jacobian is exact for the
/// points that are drawn, however the network rounds.
class Conditional {
 public:
  struct Draw {
    double y, density;
  };

  WS_INLINE Conditional(Column outputs, int choices, int axes)
      : choices_{choices}, floor_{0.08F / static_cast<float>(axes)} {
    WS_UNROLL
    for (int i = 0; i < knots; ++i) {
      // exp(8 asinh(x / 8)): an exponential that needs no library and cannot overflow.
      float const x = scaled(outputs[i]);
      heights_[i] = square(square(square(x + std::sqrt(1 + x * x))));
      total_ += area(i) * heights_[i];
    }
  }

  /// The inverse of the cumulative distribution.
  WS_INLINE Draw draw(double z) const {
    double const lift = floor_ * total_, target = z * (total_ + lift);
    int const intervals = choices_ > 0 ? choices_ : knots - 1;
    double before = 0, rest = 0, lower = 0, width = 1, left = 1, right = 1;
    WS_UNROLL
    for (int i = 0; i + 1 < knots; ++i) {
      double const own_width = choices_ > 0 ? part_ : knot(i + 1).place - knot(i).place;
      double const first = heights_[i] + lift;
      double const second = choices_ > 0 ? first : heights_[i + 1] + lift;
      if (i < intervals && before <= target) {
        rest = target - before;
        lower = choices_ > 0 ? i * part_ : knot(i).place;
        width = own_width;
        left = first;
        right = second;
      }
      before += own_width * (first + second) / 2;
    }
    rest /= width;
    double const height =
        std::sqrt(larger(square(left) + 2 * (right - left) * rest, square(smaller(left, right))));
    return {smaller(lower + width * 2 * rest / (left + height), 1.0), height / (total_ + lift)};
  }

  /// Returns the logarithm of the density at y, and replaces the outputs by minus its derivatives.
  WS_INLINE float judge(float y, Column outputs) const {
    float hats[knots];
    double height = floor_ * total_;
    WS_UNROLL
    for (int i = 0; i < knots; ++i) {
      hats[i] = hat(i, y);
      height += hats[i] * heights_[i];
    }
    double const over_total = 1 / total_, over_height = 1 / height;
    WS_UNROLL
    for (int i = 0; i < knots; ++i) {
      double const slope = area(i) * over_total - (hats[i] + floor_ * area(i)) * over_height;
      outputs[i] =
          static_cast<float>(slope * heights_[i]) / std::sqrt(1 + square(scaled(outputs[i])));
    }
    return std::log(static_cast<float>(height * over_total / (1 + floor_)));
  }

 private:
  static constexpr int knots = step_outputs;

  /// NaN becomes the lower bound.
  WS_INLINE static float scaled(float output) { return smaller(20.0F, larger(-20.0F, output / 8)); }

  /// The function that a height multiplies, and its integral.
  WS_INLINE float hat(int i, float y) const {
    if (choices_ > 0) return i == choice_of(y, choices_) ? 1 : 0;
    Knot const own = knot(i);
    float const offset = y - static_cast<float>(own.place);
    return larger(0.0F, 1 + smaller(offset, 0.0F) * own.rise - larger(offset, 0.0F) * own.fall);
  }
  WS_INLINE double area(int i) const {
    return choices_ == 0 ? knot(i).area : i < choices_ ? part_ : 0;
  }

  int choices_;
  /// This part is spread evenly, which bounds the weights where the network is wrong.
  double floor_;
  double part_ = choices_ > 0 ? 1.0 / choices_ : 0;
  float heights_[knots];
  double total_ = 0;
};

}  // namespace wellspring::bases::detail
