#include "wellspring/core/histogram.hpp"

#include <cmath>
#include <utility>

#include "wellspring/core/histogram_set.hpp"

namespace wellspring {
namespace {

void check_edges(Axis const& axis, std::string const& name) {
  bool rising = axis.edges.size() >= 2;
  for (std::size_t i = 1; i < axis.edges.size(); ++i) rising &= axis.edges[i - 1] < axis.edges[i];
  if (!rising) throw InputError("histogram '" + name + "' needs two or more rising bin edges");
}

std::size_t count_cells(std::vector<HistogramSpec> const& specs, std::size_t layers) {
  std::size_t cells = 0;
  for (auto const& spec : specs) {
    check_edges(spec.x, spec.name);
    if (!spec.y.edges.empty()) check_edges(spec.y, spec.name);
    cells += spec.cells();
  }
  if (layers > 0 && cells > HistogramSet::max_cells / layers) {
    throw InputError("the histograms have " + std::to_string(cells) + " cells for each of " +
                     std::to_string(layers) + " weights; the limit is " +
                     std::to_string(HistogramSet::max_cells) + " in all");
  }
  return cells;
}

}  // namespace

Axis Axis::linear(int bins, double low, double high) {
  if (bins < 1 || std::cmp_greater(bins, HistogramSet::max_cells)) {
    throw InputError("an axis has " + std::to_string(bins) + " bins; it needs from 1 to " +
                     std::to_string(HistogramSet::max_cells));
  }
  Axis axis;
  for (int i = 0; i < bins; ++i) axis.edges.push_back(low + (high - low) * i / bins);
  axis.edges.push_back(high);
  return axis;
}

Axis Axis::logarithmic(int bins, double low, double high) {
  Axis axis = linear(bins, std::log(low), std::log(high));
  for (double& edge : axis.edges) edge = std::exp(edge);
  axis.edges.front() = low;
  axis.edges.back() = high;
  return axis;
}

HistogramSet::HistogramSet(Device const& device, std::vector<HistogramSpec> specs,
                           std::size_t layers, Moments moments)
    : specs_{std::move(specs)},
      layers_{layers},
      cells_a_layer_{count_cells(specs_, layers)},
      sums_a_cell_{moments == Moments::with_x ? 4 : 2},
      layouts_{device},
      edges_{device},
      copies_{copies_against_contention(device, layers * cells_a_layer_ * sums_a_cell_ *
                                                    SumArrayView::words * sizeof(std::int64_t))},
      entries_{device, layers * cells_a_layer_, copies_},
      sums_{device, layers * cells_a_layer_ * sums_a_cell_, copies_} {
  std::vector<HistogramSetView::Layout> layouts;
  std::vector<double> edges;
  std::uint32_t first_cell = 0;
  for (auto const& spec : specs_) {
    layouts.push_back({static_cast<std::uint32_t>(edges.size()),
                       static_cast<std::uint32_t>(spec.x.edges.size()),
                       static_cast<std::uint32_t>(spec.y.edges.size()), first_cell});
    edges.insert(edges.end(), spec.x.edges.begin(), spec.x.edges.end());
    edges.insert(edges.end(), spec.y.edges.begin(), spec.y.edges.end());
    first_cell += spec.cells();
  }
  layouts_.assign(layouts);
  edges_.assign(edges);
}

void HistogramSet::reset() {
  entries_.reset();
  sums_.reset();
}

void HistogramSet::visit_totals(TotalsVisitor const& visit) {
  entries_.visit_totals(visit);
  sums_.visit_totals(visit);
}

HistogramSetView HistogramSet::view(std::size_t fills) {
  return {layouts_.span(), edges_.span(),  sums_.view(fills),
          entries_.view(), cells_a_layer_, sums_a_cell_};
}

std::vector<std::vector<Histogram>> HistogramSet::to_host() const {
  auto const entries = entries_.totals();
  auto const sums = sums_.totals();
  bool const with_x = sums_a_cell_ > 2;
  std::vector<std::vector<Histogram>> layers(layers_);
  std::size_t index = 0;
  for (auto& layer : layers) {
    for (auto const& spec : specs_) {
      layer.push_back({spec, std::vector<HistogramCell>(spec.cells())});
      for (auto& cell : layer.back().cells) {
        double const* const sum = &sums[index * sums_a_cell_];
        cell = {sum[0], sum[1], with_x ? sum[2] : 0, with_x ? sum[3] : 0, entries[index++]};
      }
    }
  }
  return layers;
}

}  // namespace wellspring
