#include "clusters/fragmentation.hpp"
#include "clusters/light_clusters.hpp"
#include "clusters/passes.hpp"
#include "clusters/reconnection.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::hadrons {
namespace {

using physics::Particle;

struct ClassifyBySize {
  physics::ConstEventsView events;
  std::uint32_t* keys;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    constexpr std::uint32_t last = size_classes - 1;
    keys[event] = last - smaller(events.headers[event].particle_count, last);
  }
};

struct FormClusters {
  [[maybe_unused]] static constexpr int max_threads = 128, min_blocks = 4;
  /// An event whose light clusters find no partner starts again, with other random numbers.
  static constexpr std::uint32_t most_attempts = 10;

  HadronisationView view;

  WS_HOST_DEVICE void operator()(std::size_t thread) const {
    std::size_t const event = view.event_of(thread);
    physics::EventHeader const& header = view.partons.headers[event];
    ClusterFormation formation{view.partons.particles(event), view.clusters + header.first_particle,
                               view.tags + header.first_particle};
    Failure failure = Failure::none;
    for (std::uint32_t attempt = 0; attempt < most_attempts && !header.failed; ++attempt) {
      Rng rng{view.seed, formation_stream, header.random_key(), attempt};
      failure = formation.run(view.model, rng);
      if (failure != Failure::none) break;
      if (view.model.reconnection_probability > 0) {
        reconnect(formation.clusters(), view.model.reconnection_probability, rng);
      }
      if (settle_light_clusters(view.model, formation.clusters(), rng)) break;
      failure = Failure::too_light;
    }
    std::size_t const clusters = failure == Failure::none ? formation.clusters().size() : 0;
    view.events[event] = {static_cast<std::int16_t>(clusters), failure};
  }
};

/// Copies an event with its final partons last, and returns the first one's line, counted from 1.
WS_INLINE int copy_partons(Span<Particle const> from, Particle* to, std::int32_t* new_lines) {
  int const size = static_cast<int>(from.size());
  int others = 0;
  for (int i = 0; i < size; ++i) others += is_final_parton(from[i]) ? 0 : 1;
  for (int i = 0, next_other = 0, next_parton = others; i < size; ++i) {
    Particle line = from[i];
    bool const is_parton = is_final_parton(line);
    if (is_parton) line.status = physics::Status::resonance;
    if (line.mother1 > 0) line.mother1 = static_cast<std::int16_t>(new_lines[line.mother1 - 1]);
    if (line.mother2 > 0) line.mother2 = static_cast<std::int16_t>(new_lines[line.mother2 - 1]);
    new_lines[i] = is_parton ? ++next_parton : ++next_other;
    to[new_lines[i] - 1] = line;
  }
  return others + 1;
}

/// Counting and writing are one kernel, so that no compiler can round their fissions differently.
struct Fragment {
  [[maybe_unused]] static constexpr int max_threads = 128, min_blocks = 4;

  HadronisationView view;
  bool writes;
  physics::EventsView out = {};
  CountArrayView counters = {};

  WS_HOST_DEVICE void operator()(std::size_t thread) const {
    std::size_t const event = view.event_of(thread);
    physics::EventHeader const& header = view.partons.headers[event];
    Span<Particle const> const lines = view.partons.particles(event);
    ClusterEvent const found = view.events[event];
    Particle* const target = writes ? out.pool.data() + view.lines[event] : nullptr;
    Particle primary;
    if (writes && found.clusters == 0) {
      for (std::size_t i = 0; i < lines.size(); ++i) target[i] = lines[i];
    } else if (writes) {
      primary.mother1 =
          static_cast<std::int16_t>(copy_partons(lines, target, view.tags + header.first_particle));
      primary.mother2 = static_cast<std::int16_t>(lines.size());
    }
    std::size_t const size = lines.size() + make_hadrons(header, found.clusters, primary,
                                                         writes ? target + lines.size() : nullptr);
    if (!writes) {
      bool const fits = size <= INT16_MAX;
      if (!fits) view.events[event] = {0, Failure::too_long};
      view.lines[event] = fits ? size : lines.size();
      return;
    }
    physics::EventHeader& result = out.headers[event] = header;
    result.first_particle = static_cast<std::uint32_t>(view.lines[event]);
    result.particle_count = static_cast<std::uint32_t>(size);
    result.failed = header.failed || found.failure != Failure::none;
    counters.add(static_cast<std::size_t>(found.failure), 1);
    counters.add(cluster_counter, found.clusters);
    counters.add(hadron_counter, size - lines.size());
  }

  /// One loop over the pieces of all clusters keeps the threads of a warp together.
  WS_INLINE std::size_t make_hadrons(physics::EventHeader const& header, int clusters,
                                     Particle line, Particle* target) const {
    Rng fission_rng{view.seed, fission_stream, header.random_key()};
    Rng decay_rng{view.seed, cluster_decay_stream, header.random_key()};
    Fission fission;
    ClusterFrame frame;
    std::size_t count = 0;
    for (int next = 0; next < clusters || !fission.is_done();) {
      if (fission.is_done()) {
        Cluster const& cluster = view.clusters[header.first_particle + next++];
        fission.start(cluster);
        if (writes) frame = ClusterFrame{cluster};
      }
      Piece const piece = fission.next(view.model, fission_rng);
      if (writes) {
        Hadron hadrons[2];
        decay_piece(view.model, piece, decay_rng, hadrons);
        WS_UNROLL
        for (int i = 0; i < 2; ++i) {
          if (i == piece.hadron_count()) break;
          line.momentum = frame(hadrons[i].momentum);
          line.mass = hadrons[i].mass;
          line.id = hadrons[i].id;
          target[count + i] = line;
        }
      }
      count += piece.hadron_count();
    }
    return count;
  }
};

}  // namespace

void classify_by_size(Device const& device, physics::ConstEventsView events, std::uint32_t* keys) {
  launch(device, events.size(), ClassifyBySize{events, keys});
}

void form_clusters(Device const& device, HadronisationView const& view) {
  launch(device, view.partons.size(), FormClusters{view});
}

void count_hadrons(Device const& device, HadronisationView const& view) {
  launch(device, view.partons.size(), Fragment{view, false});
}

void write_hadrons(Device const& device, HadronisationView const& view, physics::EventsView out,
                   CountArrayView counters) {
  launch(device, view.partons.size(), Fragment{view, true, out, counters});
}

}  // namespace wellspring::hadrons
