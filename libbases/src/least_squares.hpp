#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace wellspring::bases::detail {

/// A weighted linear fit, y = c[0] + sum of c[i + 1] x[i]. A small ridge keeps it defined where
/// some of the x are constant, or depend on the others.
class LeastSquares {
 public:
  explicit LeastSquares(std::size_t variables);

  void add(std::span<float const> x, double y, double weight);
  /// Needs a point of positive weight.
  std::vector<double> solve() const;

 private:
  std::size_t size_;
  /// The lower triangle of the sums of products of 1, the x and y.
  std::vector<double> products_;
  std::vector<double> row_;
};

}  // namespace wellspring::bases::detail
