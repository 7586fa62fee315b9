#include "mixture.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "wellspring/core/math.hpp"

namespace wellspring::bases::detail {
namespace {

/// The mean chance of a point's likeliest peak, for peaks that lie well apart.
constexpr double least_purity = 0.96;
/// By which one more peak must raise the mean logarithm of the density.
constexpr double least_gain = 0.05;
/// The same for all of them, over the product of their densities along the axes.
constexpr double least_gain_over_vegas = 0.5;

/// Expectation maximisation (Dempster, Laird and Rubin, J. R. Stat. Soc. B 39 (1977) 1).
class Mixture {
 public:
  Mixture(std::vector<double> const& points, int dimension)
      : points_{&points},
        dimension_(dimension),
        count_{points.size() / dimension},
        chances_(1, std::vector<double>(count_, 1)) {
    fit(1);
  }

  std::vector<Peak> const& peaks() const { return peaks_; }
  double log_likelihood() const { return log_likelihood_; }
  std::vector<double> const& shares() const { return shares_; }
  double purity() const { return purity_; }

  /// Cuts a peak in two, across its principal axis, which a power iteration finds.
  void split(std::size_t peak) {
    Peak const old = peaks_[peak];
    std::vector<double> direction(dimension_);
    auto const along = [&](std::size_t i) {
      double sum = 0;
      for (std::size_t k = 0; k < dimension_; ++k) sum += offset(old, i, k) * direction[k];
      return sum;
    };
    for (std::size_t k = 0; k < dimension_; ++k) direction[k] = offset(old, count_ / 2, k);
    for (int step = 0; step < 6; ++step) {
      std::vector<double> next(dimension_);
      for (std::size_t i = 0; i < count_; ++i) {
        double const factor = chances_[peak][i] * along(i) / static_cast<double>(count_);
        for (std::size_t k = 0; k < dimension_; ++k) next[k] += factor * offset(old, i, k);
      }
      direction = std::move(next);
    }
    chances_.emplace_back(count_);
    for (std::size_t i = 0; i < count_; ++i) {
      if (along(i) > 0) std::swap(chances_[peak][i], chances_.back()[i]);
    }
    fit(5);
  }

  /// Over the same for the product of the mixture's densities along each axis.
  double gain_over_product() const {
    double sum = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      for (std::size_t k = 0; k < dimension_; ++k) {
        double density = 1e-300;
        for (std::size_t j = 0; j < peaks_.size(); ++j)
          density += shares_[j] * peaks_[j].scales[k] * std::exp(-square(offset(peaks_[j], i, k)));
        sum += std::log(density);
      }
    }
    return log_likelihood_ - sum / static_cast<double>(count_);
  }

 private:
  double const* point(std::size_t i) const { return points_->data() + i * dimension_; }
  double offset(Peak const& peak, std::size_t i, std::size_t axis) const {
    return (point(i)[axis] - peak.centres[axis]) * peak.scales[axis];
  }

  void fit(int steps) {
    peaks_.resize(chances_.size());
    shares_.resize(chances_.size());
    for (int step = 0; step < steps; ++step) {
      for (std::size_t j = 0; j < peaks_.size(); ++j) place(j);
      share_out();
    }
  }

  void place(std::size_t index) {
    std::vector<double> const& chances = chances_[index];
    std::vector<double> centres(dimension_), variances(dimension_);
    double sum = 1e-9;
    for (std::size_t i = 0; i < count_; ++i) {
      sum += chances[i];
      for (std::size_t k = 0; k < dimension_; ++k) centres[k] += chances[i] * point(i)[k];
    }
    for (double& centre : centres) centre /= sum;
    for (std::size_t i = 0; i < count_; ++i) {
      for (std::size_t k = 0; k < dimension_; ++k)
        variances[k] += chances[i] * square(point(i)[k] - centres[k]);
    }
    shares_[index] = sum / static_cast<double>(count_);
    Peak& peak = peaks_[index] = {std::log(shares_[index]), centres, {}};
    for (double const variance : variances) {
      peak.log_height +=
          std::log(peak.scales.emplace_back(std::sqrt(sum / (2 * variance + 1e-200))));
    }
  }

  void share_out() {
    log_likelihood_ = purity_ = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      double top = -infinity, sum = 0;
      for (std::size_t j = 0; j < peaks_.size(); ++j)
        top = std::max(top, chances_[j][i] = peaks_[j].log_density(point(i)));
      for (auto& chances : chances_) sum += chances[i] = std::exp(chances[i] - top);
      for (auto& chances : chances_) chances[i] /= sum;
      log_likelihood_ += (top + std::log(sum)) / static_cast<double>(count_);
      purity_ += 1 / sum / static_cast<double>(count_);
    }
  }

  std::vector<double> const* points_;
  std::size_t dimension_, count_;
  /// By peak, then by point.
  std::vector<std::vector<double>> chances_;
  std::vector<Peak> peaks_;
  std::vector<double> shares_;
  double log_likelihood_ = 0, purity_ = 1;
};

}  // namespace

double Peak::log_density(double const* x) const {
  double sum = log_height;
  for (std::size_t k = 0; k < centres.size(); ++k) sum -= square((x[k] - centres[k]) * scales[k]);
  return sum;
}

std::vector<Peak> find_peaks(std::vector<double> const& points, int dimension) {
  Mixture best{points, dimension};
  for (std::size_t peak = 0; peak < best.peaks().size() && best.peaks().size() < max_peaks;) {
    Mixture finer = best;
    finer.split(peak);
    // A peak that has shrunk onto a few points would be the likeliest of all.
    auto const is_sound = [](double share) { return share > 0.01; };
    if (finer.log_likelihood() > best.log_likelihood() + least_gain &&
        finer.purity() > least_purity && std::ranges::all_of(finer.shares(), is_sound)) {
      best = std::move(finer);
    } else {
      ++peak;
    }
  }
  return best.gain_over_product() > least_gain_over_vegas ? best.peaks() : std::vector<Peak>{};
}

}  // namespace wellspring::bases::detail
