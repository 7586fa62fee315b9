#pragma once

#include <cstdint>

#include "wellspring/core/portability.hpp"

namespace wellspring::physics {

/// Finds the interval of a table that holds a value, in about one step. Equal bins in the
/// value's logarithm give an interval at or just below the wanted one.
struct KnotIndex {
  std::uint16_t const* first_interval = nullptr;  ///< One for each bin.
  double log_front = 0;
  double bins_per_log = 0;
  int last_bin = 0;
  int last_interval = 0;

  /// The last interval whose lower knot is at most `value`, which must lie inside the table.
  /// `lower_knot(i)` is in the terms of `value`: both are logarithms, or neither.
  template <class LowerKnot>
  WS_HOST_DEVICE int find(double value, double log_value, LowerKnot lower_knot) const {
    int const bin = static_cast<int>((log_value - log_front) * bins_per_log);
    int interval = first_interval[bin < 0 ? 0 : bin > last_bin ? last_bin : bin];
    while (interval < last_interval && value >= lower_knot(interval + 1)) ++interval;
    return interval;
  }
};

/// c0 + c1 t + c2 t^2 + c3 t^3. The alignment lets a GPU load two coefficients at once.
struct alignas(16) Cubic {
  double c0 = 0, c1 = 0, c2 = 0, c3 = 0;

  WS_HOST_DEVICE double operator()(double t) const { return c0 + t * (c1 + t * (c2 + t * c3)); }
};

}  // namespace wellspring::physics
