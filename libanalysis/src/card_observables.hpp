#pragma once

#include <cmath>

#include "fill_list.hpp"
#include "wellspring/analysis/observed_event.hpp"
#include "wellspring/physics/detail/instruction.hpp"

namespace wellspring::analysis {

/// A plan on the device.
struct CardObservables {
  physics::ObjectDefinitions objects;
  Span<physics::Instruction const> program;
  std::size_t first_profile;
};

/// Fills the histograms with the outputs of a plan's program.
struct FillOutputs {
  ObservedEvent const& event;
  std::size_t first_profile;
  /// It takes the event's fills while it has room.
  FillListView list = {};
  mutable std::uint32_t listed = 0;

  WS_INLINE void operator()(std::size_t histogram, double value, double weight,
                            double averaged) const {
    bool const is_profile = histogram >= first_profile;
    if (!std::isfinite(weight)) return;
    if (is_profile && (std::isnan(value) || !std::isfinite(averaged))) return;
    // A profile's second histogram has the bins of the first, and the moments of the average.
    std::size_t const last = histogram + (is_profile ? 1 : 0);
    for (double moment = value; histogram <= last; ++histogram, moment = averaged) {
      std::size_t const cell = event.histograms.locate(histogram, value);
      if (listed == list.places) {
        event.fill_cell(cell, moment, weight);
      } else {
        std::size_t const place = event.index * list.places + listed++;
        list.fills[place] = {moment, weight};
        list.cells[place] = cell;
      }
    }
  }
};

}  // namespace wellspring::analysis
