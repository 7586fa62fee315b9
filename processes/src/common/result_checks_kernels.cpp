#include "flavour_choice.hpp"
#include "result_checks.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::processes {
namespace {

struct ClampScales {
  ProcessView process;
  BatchView batch;
  Span<std::uint32_t const> live_slots;
  ScaleRange range;
  bases::ResultsView results;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    std::size_t const slot = live_slots[index];
    HardScales scales = LivePoint{process, batch, slot}.scales;
    if (!range.clamp(scales)) return;
    results.value(slot, 1) = 1;
    batch.hard.scales[slot] = {scales.renormalisation / process.scale_factors.renormalisation,
                               scales.factorisation / process.scale_factors.factorisation};
  }
};

struct KeepMarked {
  bases::ResultsView results;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    results.value(slot, 0) = std::abs(results.value(slot, 0));
    results.value(slot, 1) *= results.value(slot, 0);
  }
};

struct KeepDifference {
  bases::ResultsView results;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    results.value(slot, 1) = std::abs(results.value(slot, 0) - results.value(slot, 1));
    results.value(slot, 0) = std::abs(results.value(slot, 0));
  }
};

}  // namespace

void clamp_scales(Device const& device, ProcessView const& process, BatchView const& batch,
                  Span<std::uint32_t const> live_slots, ScaleRange const& range,
                  bases::ResultsView const& results) {
  launch(device, live_slots.size(), ClampScales{process, batch, live_slots, range, results});
}

void keep_marked(Device const& device, std::size_t size, bases::ResultsView const& results) {
  launch(device, size, KeepMarked{results});
}

void keep_difference(Device const& device, std::size_t size, bases::ResultsView const& results) {
  launch(device, size, KeepDifference{results});
}

}  // namespace wellspring::processes
