#include "wellspring/analysis/results.hpp"

#include <cmath>
#include <utility>

namespace wellspring::analysis {

void add_scaled(HistogramCell& sum, HistogramCell const& cell, double factor) {
  sum.sum_w += cell.sum_w * factor;
  sum.sum_w2 += cell.sum_w2 * factor * factor;
  sum.sum_wx += cell.sum_wx * factor;
  sum.sum_wx2 += cell.sum_wx2 * factor;
  sum.entries += cell.entries;
}

std::vector<Histogram> WeightResults::shares() const {
  double const factor = share_per_weight();
  std::vector<Histogram> scaled = histograms;
  for (auto& histogram : scaled) {
    for (auto& cell : histogram.cells) add_scaled(cell, std::exchange(cell, {}), factor);
  }
  return scaled;
}

void Results::set_cross_section(double cross_section_pb, double error_pb) {
  double const nominal = weights.at(0).cross_section_pb;
  for (auto& weight : weights) {
    bool const is_nominal = &weight == &weights.front();
    if (!is_nominal && nominal == 0) continue;
    double const ratio = is_nominal ? 1 : weight.cross_section_pb / nominal;
    weight.cross_section_pb = ratio * cross_section_pb;
    weight.error_pb = std::abs(ratio) * error_pb;
  }
}

}  // namespace wellspring::analysis
