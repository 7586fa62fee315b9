#pragma once

#include <cstdint>

#include "wellspring/core/detail/compaction.hpp"
#include "wellspring/physics/event.hpp"

namespace wellspring::run {

/// The candidates for event k are the hard events k, k + 2^51, k + 2 * 2^51 and so on. No run's
/// event numbers reach 2^51.
inline constexpr int attempt_shift = 51;
/// The numbers after the last attempt's are those that measure a chain's survival rate.
inline constexpr std::uint64_t max_attempts = (std::uint64_t{1} << (64 - attempt_shift)) - 1;

/// Removes vetoed events from a batch. The others keep their order and their places in the pool.
class VetoFilter {
 public:
  explicit VetoFilter(Device const& device);
  void apply(physics::EventBatch& events);

 private:
  Compaction compaction_;
  Buffer<std::uint8_t> flags_;
  Buffer<physics::EventHeader> headers_;
  Buffer<double> weights_;
};

/// Gathers one surviving candidate for each event of a batch, as spring gathers accepted trials.
class Refill {
 public:
  explicit Refill(Device const& device);

  /// For the events with the numbers from `first`, all of which are then open.
  void start(std::uint64_t first, std::size_t count);
  /// Counts the trials of candidates for the `open` events, or at attempt 0 for all. Each gets its
  /// event's number, and a random key of its own.
  void enter(physics::EventBatch& candidates, std::uint64_t attempt,
             Span<std::uint32_t const> open);
  /// Closes the events of these candidates. Each gets the trials of its vetoed ones too.
  void accept(physics::EventBatch const& survivors);
  /// The numbers, less `first`, of the events that still lack a survivor.
  Span<std::uint32_t const> open() { return compaction_.keep(is_open_.span()); }

  physics::EventBatch& events() { return events_; }

 private:
  std::uint64_t first_ = 0;
  physics::EventBatch events_;
  Compaction compaction_;
  Buffer<std::uint8_t> is_open_;
  Buffer<std::uint64_t> trials_;
  Buffer<std::uint32_t> pool_size_;
};

void scale_weights(physics::EventBatch& events, double factor);

}  // namespace wellspring::run
