#include "clusters/fragmentation.hpp"
#include "clusters/light_clusters.hpp"
#include "clusters/passes.hpp"
#include "clusters/reconnection.hpp"
#include "wellspring/core/detail/partition.hpp"
#include "wellspring/core/detail/sector_store.hpp"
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

struct ClearKeys {
  Span<std::uint32_t> keys;

  WS_HOST_DEVICE void operator()(std::size_t slot) const { keys[slot] = Partition::dropped; }
};

struct FormClusters {
  [[maybe_unused]] static constexpr int max_threads = 64, min_blocks = 10;
  /// An event whose light clusters find no partner starts again, with other random numbers.
  static constexpr std::uint32_t most_attempts = 10;

  HadronisationView view;
  Span<std::uint32_t const> order;
  int lanes;
  Span<std::uint32_t> keys;

  WS_HOST_DEVICE void operator()(std::size_t thread) const {
    EventThreads const group{lanes > 1};
    std::size_t const event = order.empty() ? thread / lanes : order[thread / lanes];
    physics::EventHeader const& header = view.partons.headers[event];
    std::size_t const first = header.first_particle;
    std::int32_t* const scratch = view.scratch + 2 * first;
    ClusterFormation formation{group, view.partons.particles(event), view.clusters + first,
                               scratch};
    Failure failure = Failure::none;
    for (std::uint32_t attempt = 0; attempt < most_attempts && !header.failed; ++attempt) {
      Rng rng{view.seed, formation_stream, header.random_key(), attempt};
      failure = formation.run(view.model, rng);
      if (failure != Failure::none) break;
      if (view.model.reconnection_probability > 0) {
        double* const columns = view.columns + Reconnection::column_count * first;
        Reconnection{group, formation.clusters(), columns, scratch}.run(
            view.model.reconnection_probability, rng);
      }
      if (settle_light_clusters(view.model, group, formation.clusters(), rng)) break;
      failure = Failure::too_light;
    }
    int const clusters =
        failure == Failure::none ? static_cast<int>(formation.clusters().size()) : 0;
    for (int i = group.rank(); i < clusters; i += group.size()) {
      view.owners[first + i] = static_cast<std::uint32_t>(event);
      keys[first + i] = order.empty() ? 0 : mass_class(view.clusters[first + i]);
    }
    if (group.rank() > 0) return;
    view.events[event] = {static_cast<std::int16_t>(clusters),
                          static_cast<std::int16_t>(formation.partons()), failure};
  }

  /// The last two are for clusters that decay at once, and for single hadrons.
  WS_INLINE std::uint32_t mass_class(Cluster const& cluster) const {
    constexpr std::uint32_t last = mass_classes - 1;
    if (cluster.hadron != 0) return last;
    double const limit =
        view.model.pair(cluster.ends[0].flavour, cluster.ends[1].flavour).fission_limit;
    if (!(cluster.mass > limit)) return last - 1;
    auto const steps = static_cast<std::uint32_t>(4 * std::log(cluster.mass / limit));
    return last - 2 - smaller(steps, last - 2);
  }
};

/// A thread takes a cluster. Counting and writing are one kernel, so that no compiler can round
/// their fissions differently.
struct Fragment {
  [[maybe_unused]] static constexpr int max_threads = 128, min_blocks = 4;

  HadronisationView view;
  Span<std::uint32_t const> slots;
  /// Null while counting.
  Particle* pool;

  WS_HOST_DEVICE void operator()(std::size_t thread) const {
    std::uint32_t const slot = slots[thread], event = view.owners[slot];
    physics::EventHeader const& header = view.partons.headers[event];
    ClusterEvent const found = view.events[event];
    if (found.failure != Failure::none) return;
    bool const writes = pool != nullptr;
    Cluster const& cluster = view.clusters[slot];
    Rng fission_rng{view.seed, fission_stream, header.random_key(), slot - header.first_particle};
    Rng decay_rng{view.seed, cluster_decay_stream, header.random_key(),
                  slot - header.first_particle};
    Particle line{.mother1 = static_cast<std::int16_t>(header.particle_count - found.partons + 1),
                  .mother2 = static_cast<std::int16_t>(header.particle_count)};
    Particle* const target = writes ? pool + view.lines[event] + view.hadrons[slot] : nullptr;
    ClusterFrame const frame = writes ? ClusterFrame{cluster} : ClusterFrame{};
    std::uint32_t count = 0;
    Fission fission;
    for (fission.start(cluster); !fission.is_done();) {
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
          store_by_sectors(target[count + i], line);
        }
      }
      count += piece.hadron_count();
    }
    if (!writes) view.hadrons[slot] = count;
  }
};

/// Turns each cluster's number of hadrons into the line of its first one.
struct PlaceHadrons {
  [[maybe_unused]] static constexpr int max_threads = 64;

  HadronisationView view;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    physics::EventHeader const& header = view.partons.headers[event];
    std::uint32_t* const hadrons = view.hadrons + header.first_particle;
    std::uint32_t size = header.particle_count;
    for (int i = 0, clusters = view.events[event].clusters; i < clusters; ++i) {
      std::uint32_t const count = hadrons[i];
      hadrons[i] = size;
      size += count;
    }
    bool const fits = size <= INT16_MAX;
    if (!fits) view.events[event] = {.failure = Failure::too_long};
    view.lines[event] = fits ? size : header.particle_count;
  }
};

/// Writes an event's header, and its lines before the hadrons, with the final partons last.
struct CopyPartons {
  [[maybe_unused]] static constexpr int max_threads = 64;

  HadronisationView view;
  physics::EventsView out;
  CountArrayView counters;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    physics::EventHeader header = view.partons.headers[event];
    Span<Particle const> const lines = view.partons.particles(event);
    ClusterEvent const found = view.events[event];
    Particle* const target = out.pool.data() + view.lines[event];
    std::int32_t* const new_lines = view.scratch + 2 * std::size_t{header.first_particle};
    int const size = static_cast<int>(lines.size());
    for (int i = 0, last_other = 0, last_parton = size - found.partons; i < size; ++i) {
      Particle line = lines[i];
      bool const is_parton = found.clusters > 0 && is_final_parton(line);
      if (is_parton) line.status = physics::Status::resonance;
      auto const renumber = [&](std::int16_t& mother) {
        if (mother > 0 && mother <= i) mother = static_cast<std::int16_t>(new_lines[mother - 1]);
      };
      renumber(line.mother1);
      renumber(line.mother2);
      int const place = new_lines[i] = is_parton ? ++last_parton : ++last_other;
      store_by_sectors(target[place - 1], line);
    }
    std::uint64_t const end = event + 1 < out.size() ? view.lines[event + 1] : out.pool.size();
    header.first_particle = static_cast<std::uint32_t>(view.lines[event]);
    header.particle_count = static_cast<std::uint32_t>(end - view.lines[event]);
    header.failed = header.failed || found.failure != Failure::none;
    out.headers[event] = header;
    counters.add(static_cast<std::size_t>(found.failure), 1);
    counters.add(cluster_counter, found.clusters);
    counters.add(hadron_counter, header.particle_count - lines.size());
  }
};

}  // namespace

void classify_by_size(Device const& device, physics::ConstEventsView events, std::uint32_t* keys) {
  launch(device, events.size(), ClassifyBySize{events, keys});
}

void form_clusters(Device const& device, HadronisationView const& view,
                   Span<std::uint32_t const> order, int lanes, Span<std::uint32_t> keys) {
  launch(device, keys.size(), ClearKeys{keys});
  launch(device, view.partons.size() * lanes, FormClusters{view, order, lanes, keys});
}

void count_hadrons(Device const& device, HadronisationView const& view,
                   Span<std::uint32_t const> slots) {
  launch(device, slots.size(), Fragment{view, slots, nullptr});
  launch(device, view.partons.size(), PlaceHadrons{view});
}

void write_hadrons(Device const& device, HadronisationView const& view,
                   Span<std::uint32_t const> slots, physics::EventsView out,
                   CountArrayView counters) {
  launch(device, view.partons.size(), CopyPartons{view, out, counters});
  launch(device, slots.size(), Fragment{view, slots, out.pool.data()});
}

}  // namespace wellspring::hadrons
