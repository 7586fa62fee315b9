#pragma once

#include <cstddef>

#include "wellspring/core/histogram_set.hpp"
#include "wellspring/physics/clustering.hpp"
#include "wellspring/physics/detail/event_objects.hpp"
#include "wellspring/physics/event.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::analysis {

/// The value of an observable that an event lacks. It goes to the underflow.
using physics::undefined;

/// One event, as an analysis sees it inside a kernel.
struct ObservedEvent {
  /// The whole event, which starts with the two incoming particles.
  Span<physics::Particle const> entries;
  /// All entries after those two.
  Span<physics::Particle const> particles;
  Span<double const> weights;
  /// Working space, with a place for each of `particles`, or as many as the analysis asks for.
  Span<physics::Cluster> clusters;
  HistogramSetView const& histograms;
  /// Its place in the batch.
  std::size_t index = 0;

  /// Copies the outgoing partons' momenta into the working space, replacing what was there.
  WS_INLINE Span<physics::Cluster> load_partons() const {
    std::size_t count = 0;
    for (auto const& particle : particles) {
      if (particle.status == physics::Status::outgoing && physics::pdg::is_parton(particle.id)) {
        clusters[count++].momentum = particle.momentum;
      }
    }
    return clusters.subspan(0, count);
  }

  /// Adds `fraction` of each of the event's weights to a histogram. An analysis may fill each
  /// histogram up to once for each particle of the event.
  WS_INLINE void fill(std::size_t histogram, double value, double fraction = 1) const {
    fill_cell(histograms.locate(histogram, value), value, fraction);
  }
  WS_INLINE void fill_cell(std::size_t cell, double value, double fraction) const {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      histograms.fill_cell(cell, value, fraction * weights[i], i);
    }
  }
};

}  // namespace wellspring::analysis
