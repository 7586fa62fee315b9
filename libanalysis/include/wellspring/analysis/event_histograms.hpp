#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "wellspring/analysis/observed_event.hpp"
#include "wellspring/analysis/results.hpp"
#include "wellspring/core/detail/partition.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::analysis {
namespace detail {

/// Events are grouped by the clusters that they need, so that neighbouring threads do equal work.
/// The first groups get their clusters from a pool: a block's fast memory would hold too few.
inline constexpr std::uint32_t size_groups = 64, pooled_groups = 32;
inline constexpr std::uint32_t clusters_a_block = 448, most_events_a_block = 128;

/// An analysis may give a warp to each event of this many entries or more. Those events have groups
/// of their own, after the others.
inline constexpr std::uint32_t large_event = 48, large_groups = 32;

WS_INLINE std::uint32_t observed_lines(physics::EventHeader const& header) {
  return larger(header.particle_count, 2U) - 2;
}

/// The largest events start first, so that they do not finish long after the rest.
WS_INLINE std::uint32_t size_group(std::uint32_t clusters) {
  return size_groups - 1 - smaller(clusters, size_groups - 1);
}

/// Odd, so that neighbouring threads use different banks.
WS_INLINE std::uint32_t clusters_an_event(std::uint32_t group) {
  return (size_groups - 1 - group) | 1;
}

WS_INLINE std::uint32_t events_a_block(std::uint32_t group) {
  if (group < pooled_groups) return most_events_a_block;
  return smaller(clusters_a_block / clusters_an_event(group), most_events_a_block);
}

/// A batch, made ready for an analysis.
struct ObservedBatch {
  physics::ConstEventsView events;
  /// The events that did not fail, by group.
  Span<std::uint32_t const> order;
  /// Where each group begins in `order` and among the blocks, and last their totals.
  std::uint32_t first_event[size_groups + 1] = {}, first_block[size_groups + 1] = {};
  Span<std::uint32_t const> first_in_pool;
  Span<physics::Cluster> pool;
  HistogramSetView histograms;
  std::uint32_t clusters_a_particle = 1;
  /// The events that are left to warps, and the most entries that one has.
  Span<std::uint32_t const> large = {};
  std::uint32_t most_entries = 0;
};

template <class Observables>
struct ObserveExecutor {
  static constexpr int max_threads = most_events_a_block;

  ObservedBatch batch;
  Observables observe;

  WS_HOST_DEVICE void operator()(Block const& block) const {
    std::uint32_t group = size_groups - 1;
    while (batch.first_block[group] > block.index()) --group;
    std::uint32_t const first = batch.first_event[group] +
                                (block.index() - batch.first_block[group]) * events_a_block(group);
    std::uint32_t const end = smaller(first + events_a_block(group), batch.first_event[group + 1]);
    for (std::uint32_t slot = first + block.rank(); slot < end; slot += block.size()) {
      std::uint32_t const event = batch.order[slot];
      auto const lines = batch.events.particles(event);
      std::uint32_t const count = observed_lines(batch.events.headers[event]);
      physics::Cluster* const clusters =
          group < pooled_groups
              ? batch.pool.data() + batch.first_in_pool[event]
              : block.shared<physics::Cluster>() + block.rank() * clusters_an_event(group);
      observe(ObservedEvent{.entries = lines,
                            .particles = lines.subspan(lines.size() - count, count),
                            .weights = batch.events.weights(event),
                            .clusters = {clusters, count * batch.clusters_a_particle},
                            .histograms = batch.histograms,
                            .index = event});
    }
  }
};

}  // namespace detail

/// Histograms of events, on a device, for every weight. The sums are exact, so they do not depend
/// on how the events are split into batches or threads.
class EventHistograms {
 public:
  /// The histograms have one dimension, and YODA paths as their names. There is a name for each
  /// weight of the events, the nominal one first.
  EventHistograms(Device const& device, std::vector<HistogramSpec> specs,
                  std::vector<std::string> weight_names);

  /// Calls `observe(ObservedEvent const&)`, on the device, for each event that has not failed.
  /// The calling source file launches a kernel: see wellspring_kernel_sources.
  template <class Observables>
  void fill(physics::EventBatch const& events, Observables const& observe,
            std::uint32_t clusters_a_particle = 1) {
    fill(prepare(events, clusters_a_particle, false), observe);
  }

  /// The first half of `fill`, which adds the events to the totals. With `sets_large_apart`, the
  /// caller has to observe the batch's `large` events.
  detail::ObservedBatch prepare(physics::EventBatch const& events,
                                std::uint32_t clusters_a_particle, bool sets_large_apart);

  template <class Observables>
  void fill(detail::ObservedBatch const& batch, Observables const& observe) {
    if (batch.order.empty()) return;
    // Idle threads hold registers too, which would leave room for fewer blocks.
    std::size_t const blocks = batch.first_block[detail::size_groups];
    constexpr int half = detail::most_events_a_block / 2;
    int const threads = batch.order.size() > blocks * half ? 2 * half : half;
    launch_blocks(device_, {blocks, threads, detail::clusters_a_block * sizeof(physics::Cluster)},
                  detail::ObserveExecutor<Observables>{batch, observe});
  }

  /// Throws InputError if a weight was not finite.
  Results results() const;
  void visit_totals(TotalsVisitor const& visit) {
    histograms_.visit_totals(visit);
    totals_.visit_totals(visit);
    trials_.visit_totals(visit);
  }

 private:
  Device device_;
  std::vector<std::string> weight_names_;
  HistogramSet histograms_;
  HistogramSet totals_;
  CountArray trials_;
  Buffer<std::uint32_t> size_keys_;
  Partition by_size_;
  /// The clusters in the pool, and the most entries of a large event.
  Buffer<std::uint32_t> needs_;
  Buffer<std::uint32_t> first_in_pool_;
  Buffer<physics::Cluster> pool_;
};

}  // namespace wellspring::analysis
