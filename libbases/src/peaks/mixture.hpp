#pragma once

#include <vector>

namespace wellspring::bases::detail {

/// A Gaussian whose axes are those of the box.
struct Peak {
  /// With this, the logarithm of its part of a mixture is log_height - sum of ((x - centre)
  /// scale)^2.
  double log_height = 0;
  std::vector<double> centres, scales;

  double log_density(double const* x) const;
  void transfer(auto& state) { state(log_height, centres, scales); }
};

inline constexpr int max_peaks = 8;

/// The peaks of a sample, which has `dimension` numbers a point. There are none unless it has
/// several that lie well apart, and along more than one axis: a VEGAS map follows the others.
std::vector<Peak> find_peaks(std::vector<double> const& points, int dimension);

}  // namespace wellspring::bases::detail
