#pragma once

#include <cmath>

#include "wellspring/core/portability.hpp"
#include "wellspring/physics/detail/knot_index.hpp"

namespace wellspring::physics {

/// Five antiquarks, the gluon and five quarks.
inline constexpr int pdf_flavour_count = 11;

/// Where a momentum fraction lies in a grid. It serves any flavour and scale of that grid.
struct PdfX {
  static constexpr int below = -1, above = -2;

  double t = 0;  ///< The fraction of the interval in ln x. Below the grid: of the first one.
  int interval = above;
};

/// Where a scale lies in a grid. It serves any flavour and x of that grid.
struct PdfScale {
  static constexpr int below = -1, above = -2;

  double weights[4] = {};  ///< Of the four knots around the interval.
  double log_q2 = 0;
  int interval = below;
};

/// The table of x f(x, Q^2), with the log-bicubic interpolation of LHAPDF 6 (arXiv:1412.7420).
/// `PdfView` adds what lies outside it.
struct PdfGrid {
  struct XKnot {
    double log_x = 0, inverse_width = 0;
  };

  /// A knot is repeated where two subgrids meet.
  struct ScaleKnot {
    double q2 = 0, log_q2 = 0, inverse_width = 0;
    /// Half this interval's width over that of its neighbour; 0 where the subgrid has none.
    double below = 0, above = 0;
  };

  /// Cubics in ln x, as [x interval][flavour][scale knot], with a zero before and after.
  Cubic const* cubics = nullptr;
  XKnot const* x_knots = nullptr;
  ScaleKnot const* scale_knots = nullptr;
  KnotIndex x_index, scale_index;
  double log_x_back = 0;
  double q2_front = 0, q2_back = 0, log_q2_back = 0;

  WS_HOST_DEVICE PdfX locate_x(double x) const { return locate_log_x(std::log(x)); }

  WS_HOST_DEVICE PdfX locate_log_x(double log_x) const {
    XKnot const* const knots = x_knots;
    if (log_x > log_x_back) return {0, PdfX::above};
    if (!(log_x >= x_index.log_front)) {
      return {(log_x - x_index.log_front) * knots[0].inverse_width, PdfX::below};
    }
    int const i = x_index.find(log_x, log_x, [knots](int k) { return knots[k].log_x; });
    return {(log_x - knots[i].log_x) * knots[i].inverse_width, i};
  }

  /// A scale exactly on the boundary of two subgrids belongs to the upper one.
  WS_HOST_DEVICE PdfScale locate_q2(double q2) const { return locate_q2(q2, std::log(q2)); }

  WS_HOST_DEVICE PdfScale locate_q2(double q2, double log_q2) const {
    ScaleKnot const* const knots = scale_knots;
    if (!(q2 >= q2_front && q2 <= q2_back)) {
      return {{}, log_q2, q2 > q2_back ? PdfScale::above : PdfScale::below};
    }
    int const i = scale_index.find(q2, log_q2, [knots](int k) { return knots[k].q2; });
    // A GPU's logarithm may differ from the table's in the last bit, and a heavy quark at its
    // threshold must come out as exactly zero.
    return weigh(i, q2 == knots[i].q2 ? knots[i].log_q2 : log_q2);
  }

  /// Within rounding of a subgrid boundary, this may choose either side.
  WS_HOST_DEVICE PdfScale locate_log_q2(double log_q2) const {
    ScaleKnot const* const knots = scale_knots;
    if (!(log_q2 >= scale_index.log_front && log_q2 <= log_q2_back)) {
      return {{}, log_q2, log_q2 > log_q2_back ? PdfScale::above : PdfScale::below};
    }
    return weigh(scale_index.find(log_q2, log_q2, [knots](int k) { return knots[k].log_q2; }),
                 log_q2);
  }

  /// For a point inside the grid. `slot` is 5 plus the PDG id, taking 0 for the gluon.
  WS_HOST_DEVICE double interpolate(int slot, PdfX const& x, PdfScale const& scale) const {
    int const knot_count = scale_index.last_interval + 2;
    Cubic const* const at =
        cubics + ((x.interval * pdf_flavour_count + slot) * knot_count + scale.interval);
    double sum = 0;
    WS_UNROLL
    for (int k = 0; k < 4; ++k) {
      Cubic const cubic = at[k];
      sum += scale.weights[k] * cubic(x.t);
    }
    return sum;
  }

 private:
  /// A Hermite cubic whose slope at a knot is the mean of the secants on its two sides, or the
  /// only secant at the end of a subgrid. That is linear in the four values, so the weights
  /// are shared by all flavours and all x.
  WS_HOST_DEVICE PdfScale weigh(int interval, double log_q2) const {
    ScaleKnot const& knot = scale_knots[interval];
    double const t = (log_q2 - knot.log_q2) * knot.inverse_width;
    double const low_slope = t * (1 - t) * (1 - t);
    double const high_slope = t * t * (t - 1);
    double const rise = t * t * (3 - 2 * t) + low_slope * (knot.below > 0 ? 0.5 : 1) +
                        high_slope * (knot.above > 0 ? 0.5 : 1);
    double const before = low_slope * knot.below;
    double const after = high_slope * knot.above;
    return {{-before, 1 - rise + before, rise - after, after}, log_q2, interval};
  }
};

}  // namespace wellspring::physics
