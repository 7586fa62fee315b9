#pragma once

#include <cstdint>

#include "clusters/formation.hpp"
#include "clusters/model_view.hpp"
#include "wellspring/core/detail/count_array_view.hpp"
#include "wellspring/physics/event.hpp"

// The launches of hadronisation, each with a thread an event.
namespace wellspring::hadrons {

/// What the passes know of an event.
struct ClusterEvent {
  std::int16_t clusters = 0;
  Failure failure = Failure::none;
};

/// The places of the counters. Those of the failures come first.
enum HadronCounter { cluster_counter = failure_count, hadron_counter, hadron_counter_count };

struct HadronisationView {
  ClusterModelView model;
  std::uint64_t seed = 0;
  physics::ConstEventsView partons;
  /// These two have a place for each one in the partons' pool.
  Cluster* clusters = nullptr;
  std::int32_t* tags = nullptr;
  ClusterEvent* events = nullptr;
  /// For each event, the lines that it will have; and after their prefix sum, where they start.
  std::uint64_t* lines = nullptr;
  /// The event of each thread; if empty, that of its index.
  Span<std::uint32_t const> order = {};

  WS_INLINE std::size_t event_of(std::size_t thread) const {
    return order.empty() ? thread : order[thread];
  }
};

inline constexpr std::uint32_t size_classes = 512;

/// For each event a key below `size_classes`, which falls with the length of its record.
void classify_by_size(Device const& device, physics::ConstEventsView events, std::uint32_t* keys);
/// Forms and reconnects the clusters, and settles the light ones.
void form_clusters(Device const& device, HadronisationView const& view);
/// Runs the fission, and keeps only the number of lines.
void count_hadrons(Device const& device, HadronisationView const& view);
/// Repeats the fission, and writes the headers and the lines.
void write_hadrons(Device const& device, HadronisationView const& view, physics::EventsView out,
                   CountArrayView counters);

}  // namespace wellspring::hadrons
