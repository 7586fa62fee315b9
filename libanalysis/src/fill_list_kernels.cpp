#include "fill_list.hpp"

#include "cell_sums.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::analysis {
namespace {

constexpr std::size_t fills_a_run = 64;

struct ClearCells {
  std::uint32_t* cells;

  WS_HOST_DEVICE void operator()(std::size_t i) const { cells[i] = Partition::dropped; }
};

/// A thread takes one weight of a run of fills.
struct AddUpFills {
  FillListView list;
  Span<std::uint32_t const> order;
  physics::ConstEventsView events;
  HistogramSetView histograms;

  WS_HOST_DEVICE void operator()(std::size_t item) const {
    std::size_t const layer = item % events.weight_count;
    std::size_t next = item / events.weight_count * fills_a_run;
    std::size_t const end = smaller(next + fills_a_run, order.size());
    std::uint32_t const last_cell = list.cells[order[end - 1]];
    while (next < end) {
      std::uint32_t const cell = list.cells[order[next]];
      CellSums sums{histograms, cell, layer};
      for (; next < end && (cell == last_cell || list.cells[order[next]] == cell); ++next) {
        Fill const fill = list.fills[order[next]];
        sums.fill(fill.x, fill.fraction * events.weights(order[next] / list.places)[layer]);
      }
      sums.hand_in();
    }
  }
};

}  // namespace

FillListView FillList::begin(physics::EventBatch const& events,
                             HistogramSetView const& histograms) {
  constexpr std::size_t most_places = 24;
  bool const pays = events.weight_count > 1 && histograms.cells_a_layer <= Partition::max_keys;
  places_ = pays ? smaller(histograms.layouts.size(), most_places) : 0;
  fills_.resize(events.size() * places_);
  cells_.resize(fills_.size());
  launch(device_, cells_.size(), ClearCells{cells_.data()});
  return {fills_.data(), cells_.data(), places_};
}

void FillList::add_up(physics::EventBatch const& events, HistogramSetView const& histograms) {
  if (places_ == 0) return;
  by_cell_.group(cells_.span(), histograms.cells_a_layer);
  launch(device_, divide_up(by_cell_.slots().size(), fills_a_run) * events.weight_count,
         AddUpFills{
             {fills_.data(), cells_.data(), places_}, by_cell_.slots(), events.view(), histograms});
}

}  // namespace wellspring::analysis
