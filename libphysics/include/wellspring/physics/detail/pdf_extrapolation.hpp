#pragma once

#include <cmath>

#include "wellspring/core/portability.hpp"
#include "wellspring/physics/pdf_grid.hpp"

namespace wellspring::physics {

/// What LHAPDF calls the set's `Extrapolator`.
enum class PdfExtrapolation { continuation, nearest };

namespace detail {

/// The straight line through (0, first) and (1, second) at t; of the logarithms where both
/// values are safely positive.
WS_HOST_DEVICE inline double continue_line(double t, double first, double second) {
  if (first > 1e-3 && second > 1e-3) return first * std::exp(t * std::log(second / first));
  return first + t * (second - first);
}

/// For x inside the grid, and a scale inside or above it.
WS_HOST_DEVICE inline double continue_upwards(PdfGrid const& grid, int slot, PdfX const& x,
                                              PdfScale const& scale) {
  if (scale.interval >= 0) return grid.interpolate(slot, x, scale);
  int const last = grid.scale_index.last_interval;
  double const t = (grid.log_q2_back - scale.log_q2) * grid.scale_knots[last].inverse_width;
  return continue_line(t, grid.interpolate(slot, x, {{0, 0, 1, 0}, 0, last}),
                       grid.interpolate(slot, x, {{0, 1, 0, 0}, 0, last}));
}

/// For x inside or below the grid, and a scale inside or above it.
WS_HOST_DEVICE inline double continue_to_small_x(PdfGrid const& grid, int slot, PdfX const& x,
                                                 PdfScale const& scale) {
  bool const inside = x.interval >= 0;
  double const first = continue_upwards(grid, slot, inside ? x : PdfX{0, 0}, scale);
  return inside ? first
                : continue_line(x.t, first, continue_upwards(grid, slot, PdfX{0, 1}, scale));
}

/// The value outside the grid. The continuation is that of MSTW (arXiv:0901.0002), as LHAPDF
/// has it. This is rare, so it is kept out of line; and it takes copies, so that the caller's
/// objects can stay in registers.
WS_NOINLINE double extrapolate(PdfGrid grid, PdfExtrapolation method, int slot, PdfX x,
                               PdfScale scale) {
  if (x.interval == PdfX::above) return 0;
  if (std::isnan(x.t) || std::isnan(scale.log_q2)) return x.t + scale.log_q2;
  if (method == PdfExtrapolation::nearest) {
    if (scale.interval < 0) {
      scale = grid.locate_q2(scale.interval == PdfScale::above ? grid.q2_back : grid.q2_front);
    }
    return grid.interpolate(slot, x.interval < 0 ? PdfX{0, 0} : x, scale);
  }
  if (scale.interval != PdfScale::below) return continue_to_small_x(grid, slot, x, scale);
  // Below the grid, the power of Q^2 goes from the anomalous dimension at its edge to 1 at Q = 0.
  constexpr double step = 0.01;
  double const edge = continue_to_small_x(grid, slot, x, grid.locate_q2(grid.q2_front));
  double const inner = continue_to_small_x(grid, slot, x, grid.locate_q2(grid.q2_front * 1.01));
  double const dimension =
      std::fabs(edge) < 1e-5 ? 1 : std::fmax(-2.5, (inner - edge) / (edge * step));
  double const log_ratio = scale.log_q2 - grid.scale_index.log_front;
  return edge * std::exp(log_ratio * (1 + (dimension - 1) * std::exp(log_ratio)));
}

}  // namespace detail
}  // namespace wellspring::physics
