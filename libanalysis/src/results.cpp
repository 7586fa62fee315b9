#include "wellspring/analysis/results.hpp"

#include <cmath>
#include <utility>

#include "wellspring/core/math.hpp"

namespace wellspring::analysis {
namespace {

/// Whether the noise of the sample's total is too small to matter in a bin's error. Signs may cost
/// more than sizes, since they are spread over all bins alike.
bool is_unweighted(Results const& results) {
  auto const events = static_cast<double>(results.events);
  return square(results.sum_abs_w) >= 0.9 * events * results.weights.front().sum_w2 &&
         results.effective_events() >= 0.5 * events;
}

/// The statistical error of the ratio of two sums over the same events (Cochran, Sampling
/// Techniques, eq. 6.9), with the effective number of events in Bessel's correction.
double error_of_ratio(WeightResults const& weight, Results const& results) {
  WeightResults const& nominal = results.weights.front();
  if (nominal.sum_w == 0) return 0;
  double const ratio = weight.sum_w / nominal.sum_w;
  double const residuals =
      weight.sum_w2 - 2 * ratio * weight.sum_w_nominal + square(ratio) * nominal.sum_w2;
  double const events = larger(results.effective_events(), 1.1);
  return std::sqrt(larger(residuals, 0.0) * events / (events - 1)) / std::abs(nominal.sum_w);
}

}  // namespace

void add_scaled(HistogramCell& sum, HistogramCell const& cell, double factor) {
  sum.sum_w += cell.sum_w * factor;
  sum.sum_w2 += cell.sum_w2 * factor * factor;
  sum.sum_wx += cell.sum_wx * factor;
  sum.sum_wx2 += cell.sum_wx2 * factor;
  sum.entries += cell.entries;
}

double Profile::mean(std::size_t cell) const { return y.cell(cell).sum_wx / y.cell(cell).sum_w; }

double Profile::error(std::size_t cell) const {
  HistogramCell const& sums = y.cell(cell);
  double const entries = square(sums.sum_w) / sums.sum_w2;
  if (sums.entries < 2 || !(entries > 1)) return std::nan("");
  return std::sqrt(std::abs(sums.sum_wx2 / sums.sum_w - square(mean(cell))) / (entries - 1));
}

std::vector<Histogram> WeightResults::shares() const {
  double const factor = share_per_weight();
  std::vector<Histogram> scaled = histograms;
  for (auto& histogram : scaled) {
    for (auto& cell : histogram.cells) add_scaled(cell, std::exchange(cell, {}), factor);
  }
  return scaled;
}

double Results::effective_events() const {
  WeightResults const& nominal = weights.at(0);
  return nominal.sum_w2 > 0 ? square(nominal.sum_w) / nominal.sum_w2 : 0;
}

void Results::set_cross_section(double cross_section_pb, double error_pb) {
  double const own = weights.at(0).cross_section_pb;
  bool const scales_to_total = is_unweighted(*this);
  double const analysed_trials = static_cast<double>(trials) * static_cast<double>(events) /
                                 larger(static_cast<double>(events + failed_events), 1.0);
  for (auto& weight : weights) {
    if (&weight == &weights.front()) {
      weight.cross_section_pb = cross_section_pb;
      weight.error_pb = error_pb;
    } else if (own != 0) {
      double const ratio = weight.cross_section_pb / own;
      weight.cross_section_pb = ratio * cross_section_pb;
      weight.error_pb =
          std::hypot(ratio * error_pb, cross_section_pb * error_of_ratio(weight, *this));
    }
    weight.total_weight =
        scales_to_total ? weight.sum_w : analysed_trials * weight.cross_section_pb;
  }
}

}  // namespace wellspring::analysis
