#pragma once

#include <cstdint>

#include "clusters/formation.hpp"
#include "clusters/model_view.hpp"
#include "wellspring/core/detail/count_array_view.hpp"
#include "wellspring/physics/event.hpp"

// The launches of hadronisation. A cluster lies in a slot: a place in the partons' pool.
namespace wellspring::hadrons {

/// What the passes know of an event.
struct ClusterEvent {
  std::int16_t clusters = 0, partons = 0;
  Failure failure = Failure::none;
};

/// The places of the counters. Those of the failures come first.
enum HadronCounter { cluster_counter = failure_count, hadron_counter, hadron_counter_count };

struct HadronisationView {
  ClusterModelView model;
  std::uint64_t seed = 0;
  physics::ConstEventsView partons;
  /// These have one element for each slot. `hadrons` has a cluster's number of hadrons, and after
  /// `count_hadrons` the line of its first one.
  Cluster* clusters = nullptr;
  std::uint32_t *owners = nullptr, *hadrons = nullptr;
  /// Two for each slot.
  std::int32_t* scratch = nullptr;
  /// Those of Reconnection.
  double* columns = nullptr;
  ClusterEvent* events = nullptr;
  /// For each event, the lines that it will have; and after their prefix sum, where they start.
  std::uint64_t* lines = nullptr;
};

inline constexpr std::uint32_t size_classes = 512, mass_classes = 32;

/// For each event a key below `size_classes`, which falls with the length of its record.
void classify_by_size(Device const& device, physics::ConstEventsView events, std::uint32_t* keys);
/// Forms and reconnects the clusters, and settles the light ones, with 1 or a Warp's `lanes` an
/// event. The events are taken in the given order, unless that is empty. Each slot gets a key for a
/// Partition. On a GPU it falls with the cluster's mass, so that a warp's clusters have like work.
void form_clusters(Device const& device, HadronisationView const& view,
                   Span<std::uint32_t const> order, int lanes, Span<std::uint32_t> keys);
/// Runs the fission of the clusters in these slots, and keeps only the number of lines.
void count_hadrons(Device const& device, HadronisationView const& view,
                   Span<std::uint32_t const> slots);
/// Repeats the fission, and writes the headers and the lines.
void write_hadrons(Device const& device, HadronisationView const& view,
                   Span<std::uint32_t const> slots, physics::EventsView out,
                   CountArrayView counters);

}  // namespace wellspring::hadrons
