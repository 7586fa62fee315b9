#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/physics/event.hpp"

namespace wellspring::physics {

/// A batch of events with an array for each field, in the memory of the batch's device, as array
/// libraries want them. The particles of event i are the rows from offsets[i] to offsets[i + 1].
struct EventColumns {
  enum class Particles {
    all,
    /// Those that are outgoing. Their mothers are 0, since those are not there.
    final,
  };

  /// Of the batch's first `count` events. It waits for the device.
  EventColumns(EventBatch const& events, std::size_t count, Particles kept = Particles::all);

  Buffer<std::uint64_t> offsets;
  /// A row an event; `weights` has a column for each weight.
  Buffer<std::int64_t> numbers, trials;
  Buffer<std::int32_t> processes;
  Buffer<std::uint8_t> failed;
  Buffer<double> scales, weights;
  /// A row a particle. `momenta` has the columns E, px, py and pz; `colours` and `mothers` have
  /// two.
  Buffer<double> momenta, masses;
  Buffer<float> lifetimes;
  Buffer<std::int32_t> ids, statuses, colours, mothers;
};

}  // namespace wellspring::physics
