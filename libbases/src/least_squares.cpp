#include "least_squares.hpp"

#include <algorithm>

namespace wellspring::bases::detail {

LeastSquares::LeastSquares(std::size_t variables)
    : size_{variables + 2}, products_(size_ * size_), row_(size_, 1) {}

void LeastSquares::add(std::span<float const> x, double y, double weight) {
  std::ranges::copy(x, row_.begin() + 1);
  row_.back() = y;
  for (std::size_t i = 0; i < size_; ++i) {
    double const factor = weight * row_[i];
    for (std::size_t j = 0; j <= i; ++j) products_[i * size_ + j] += factor * row_[j];
  }
}

/// By an L D L^T factorisation. That of the last row, y's, is the forward substitution.
std::vector<double> LeastSquares::solve() const {
  constexpr double ridge = 1e-5;
  std::vector<double> matrix = products_;
  auto const at = [&](std::size_t i, std::size_t j) -> double& { return matrix[i * size_ + j]; };
  std::size_t const last = size_ - 1;
  for (std::size_t i = 1; i < last; ++i) at(i, i) += ridge * at(0, 0);
  for (std::size_t k = 0; k < last; ++k) {
    for (std::size_t i = last; i > k; --i) {
      double const factor = at(i, k) / at(k, k);
      for (std::size_t j = k + 1; j <= i; ++j) at(i, j) -= factor * at(j, k);
      at(i, k) = factor;
    }
  }
  std::vector<double> coefficients(last);
  for (std::size_t k = last; k-- > 0;) {
    coefficients[k] = at(last, k);
    for (std::size_t i = k + 1; i < last; ++i) coefficients[k] -= at(i, k) * coefficients[i];
  }
  return coefficients;
}

}  // namespace wellspring::bases::detail
