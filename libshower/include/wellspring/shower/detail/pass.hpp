#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/core/device.hpp"
#include "wellspring/physics/event.hpp"
#include "wellspring/shower/detail/inspection.hpp"
#include "wellspring/shower/detail/parameters.hpp"
#include "wellspring/shower/detail/queues.hpp"
#include "wellspring/shower/statistics.hpp"

namespace wellspring::shower {

/// What the workers of a pass share, and change atomically.
struct Counters {
  std::uint64_t next_task = 0;
  /// The first free line of the output pool. It runs past the end if the pool is too small.
  std::uint64_t pool_used = 0;
  /// Events left for another pass, since the record or the pool was too small.
  std::uint64_t postponed = 0;
  /// Events left for the extended kernel.
  std::uint64_t with_tops = 0;
  Statistics statistics;
};

/// The records of all places, one after another.
struct Workspace {
  Slot* slots = nullptr;
  EndRates* rates = nullptr;
  Trial* accepted = nullptr;
  double* variation_factors = nullptr;
  int capacity = 0;
  /// Whether an event that outgrows such a record fails.
  bool is_largest = false;
};

/// The part of each place that lies in its block's fast memory: its progress, and some slots, legs
/// and rates. All records together are larger than a GPU's caches.
struct FastMemory {
  /// It begins with a count of emissions for each dipole type and splitting.
  static constexpr int tally_size = physics::dipole_type_count * physics::splitting_count;
  static constexpr int tally_bytes = divide_up(tally_size * sizeof(std::uint32_t), 16) * 16;

  /// The events that a block showers at a time.
  int places = 1;
  /// 2 where the incoming particles do not radiate.
  int first_slot = 0;
  int slots = 0, rates = 0, legs = 0;

  WS_INLINE int slots_offset() const { return sizeof(Progress); }
  WS_INLINE int legs_offset() const { return slots_offset() + slots * int{sizeof(Slot)}; }
  WS_INLINE int rates_offset() const { return legs_offset() + legs * int{sizeof(Leg)}; }
  /// An odd multiple of 16, so that the places are spread over all banks.
  WS_INLINE int bytes_a_place() const {
    return ((rates_offset() + rates * int{sizeof(EndRates)} + 15) / 16 | 1) * 16;
  }
  WS_INLINE int offset_of(int place) const {
    return tally_bytes + Queues::bytes(places) + place * bytes_a_place();
  }
};

/// How a kernel uses a GPU. A multiprocessor runs one block, whose warps then need the same code at
/// the same time.
struct PassShape {
  int threads, places;
  /// The slots of each record that lie in fast memory.
  int fast_slots;
};

/// The fastest on Hopper. The extended kernel needs more registers, and has longer records.
inline constexpr PassShape plain_shape{512, 700, 1}, extended_shape{384, 640, 0};

/// One launch: over a whole batch, or over the events that the launch before it left. The workspace
/// must have a record for each of its places.
struct Pass {
  physics::ConstEventsView hard;
  /// One an event of the batch.
  Inspection const* inspections = nullptr;
  physics::EventsView showered;
  /// The indices in the batch of the events to shower; null for all.
  std::uint32_t const* tasks = nullptr;
  std::size_t task_count = 0;
  /// How many a worker takes at once.
  int tasks_a_fetch = 1;
  std::uint32_t* postponed = nullptr;
  /// Null if the model has no masses.
  std::uint32_t* with_tops = nullptr;
  Workspace workspace;
  FastMemory fast;
  Counters* counters = nullptr;
  /// For trial showers, which end at their first emission, or else at these scales in GeV^2.
  double const* lowest_scales = nullptr;
};

}  // namespace wellspring::shower
