#pragma once

#include <cmath>

#include "wellspring/core/math.hpp"
#include "wellspring/physics/detail/knot_index.hpp"

namespace wellspring::physics {

/// The strong coupling that belongs to a PDF set, as LHAPDF 6 computes it. Scales are in GeV^2.
struct PdfCoupling {
  enum class Kind { interpolated, analytic };

  /// An interval of the set's table: a cubic in the fraction of its width in ln Q^2.
  struct Interval {
    Cubic alpha_s;
    double q2 = 0, log_q2 = 0, inverse_width = 0;
  };

  /// A range of Q^2 with one number of flavours. With L = ln(Q^2 / Lambda^2) and l = ln L,
  /// alpha_s = (1 + terms[0](l) / L + terms[1](l) / L^2 + terms[2](l) / L^3) / (beta0 L).
  struct FlavourRange {
    Cubic terms[3];
    double threshold_q2 = 0, log_lambda2 = 0, beta0 = 0;
  };

  Kind kind = Kind::interpolated;
  int range_count = 0;
  FlavourRange const* ranges = nullptr;

  Interval const* intervals = nullptr;
  KnotIndex index;
  double q2_front = 0, q2_back = 0;
  double front_value = 0;
  double front_power = 0;  ///< Below the table alpha_s is this power of Q^2.
  double back_value = 0;   ///< Above the table it is frozen.

  WS_HOST_DEVICE double operator()(double q2) const { return (*this)(q2, std::log(q2)); }

  WS_HOST_DEVICE double operator()(double q2, double log_q2) const {
    return kind == Kind::interpolated ? interpolated(q2, log_q2) : analytic(q2, log_q2);
  }

 private:
  WS_HOST_DEVICE double interpolated(double q2, double log_q2) const {
    if (q2 > q2_back) return back_value;
    if (!(q2 >= q2_front)) {
      return front_value * std::exp(front_power * (log_q2 - index.log_front));
    }
    Interval const* const table = intervals;
    Interval const& in = table[index.find(q2, log_q2, [table](int i) { return table[i].q2; })];
    return in.alpha_s((log_q2 - in.log_q2) * in.inverse_width);
  }

  WS_HOST_DEVICE double analytic(double q2, double log_q2) const {
    int active = 0;
    for (int i = 1; i < range_count; ++i) {
      active = q2 > ranges[i].threshold_q2 ? i : active;
    }
    FlavourRange const& range = ranges[active];
    double const big_log = log_q2 - range.log_lambda2;
    if (big_log <= 0) return infinity;
    double const l = std::log(big_log);
    double const y = 1 / big_log;
    return y / range.beta0 *
           (1 + y * (range.terms[0](l) + y * (range.terms[1](l) + y * range.terms[2](l))));
  }
};

}  // namespace wellspring::physics
