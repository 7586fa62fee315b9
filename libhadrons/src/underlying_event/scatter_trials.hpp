#pragma once

#include "owner.hpp"
#include "underlying_event/scatter_table.hpp"
#include "wellspring/core/detail/hash.hpp"
#include "wellspring/core/detail/partition.hpp"

// The kernels that draw each event's further scatters, as small events of their own.
namespace wellspring::hadrons {

inline constexpr Stage overlap_stream{43}, scatter_stream{44};

/// Whether a further scatter could be the same process, with only light partons and photons.
WS_INLINE bool is_like_a_scatter(Span<physics::Particle const> lines) {
  namespace pdg = physics::pdg;
  bool is_like = true;
  for (physics::Particle const& line : lines) {
    is_like = is_like && (line.id == pdg::gluon || line.id == pdg::photon ||
                          pdg::magnitude(line.id) <= pdg::bottom);
  }
  return is_like;
}

/// A hard event picks its impact parameter b in proportion to an overlap exp(-b), which is then the
/// product of two uniform numbers. Further scatters have the overlap exp(-`overlap_shape` b).
struct CountTrials {
  physics::ConstEventsView events;
  /// Averaged over the impact parameter.
  double mean_trials;
  double overlap_shape;
  std::uint64_t seed;
  /// One for each event, and a last 0.
  Span<std::uint32_t> counts;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    counts[event] = 0;
    if (event == events.size() || events.headers[event].failed) return;
    Rng rng{seed, overlap_stream, events.headers[event].random_key()};
    double const first = rng.uniform(), overlap = first * rng.uniform();
    double rest = mean_trials * square(1 + overlap_shape) * std::pow(overlap, overlap_shape);
    while ((rest += std::log(rng.uniform())) > 0) ++counts[event];
  }
};

struct ScatterTrial {
  static constexpr std::uint32_t rejected = UINT32_MAX;

  /// The index of its random streams.
  std::uint64_t number = 0;
  double pt = 0;
  /// Its place among the batch's accepted trials.
  std::uint32_t scatter = rejected;
};

/// Writes the lines of each accepted trial, and gives it a key for a Partition.
struct DrawScatters {
  static constexpr int max_threads = 128, lines = 4;
  static constexpr std::uint32_t pt_classes = 32;

  physics::ConstEventsView events;
  /// Each event's first trial, and last their number.
  Span<std::uint32_t const> first_trials;
  ScatterModel model;
  ScatterBoundView bound;
  std::uint64_t seed;
  Span<ScatterTrial> trials;
  Span<std::uint32_t> keys;
  Span<physics::Particle> pool;

  WS_HOST_DEVICE void operator()(std::size_t trial) const {
    std::size_t const event = owner_of(first_trials, static_cast<std::uint32_t>(trial));
    physics::EventHeader const& hard = events.headers[event];
    std::uint64_t const number =
        mix_bits(mix_bits(hard.random_key()) + trial - first_trials[event]);
    Rng rng{seed, scatter_stream, number};
    double point[3];
    double const limit = bound.draw(point, rng);
    Scatter const scatter{model, point[0], point[1], point[2]};
    bool const is_rejected =
        rng.uniform() * limit >= scatter.density() ||
        (scatter.pt() > hard.scale && is_like_a_scatter(events.particles(event)));
    trials[trial] = {number, scatter.pt()};
    keys[trial] = is_rejected ? Partition::dropped : pt_class(scatter.pt());
    if (!is_rejected) scatter.write(&pool[trial * lines], rng);
  }

  /// It falls with pT, so that the shower's threads have like work, and end with the least.
  WS_INLINE static std::uint32_t pt_class(double pt) {
    auto const steps = static_cast<std::uint32_t>(6 * std::log(larger(pt, 1.0)));
    return pt_classes - 1 - smaller(steps, pt_classes - 1);
  }
};

/// Makes an event of each accepted trial.
struct ListScatters {
  Span<std::uint32_t const> accepted;
  Span<ScatterTrial> trials;
  physics::EventsView scatters;

  WS_HOST_DEVICE void operator()(std::size_t scatter) const {
    ScatterTrial& trial = trials[accepted[scatter]];
    trial.scatter = static_cast<std::uint32_t>(scatter);
    scatters.headers[scatter] = {.number = trial.number,
                                 .first_particle = accepted[scatter] * DrawScatters::lines,
                                 .particle_count = DrawScatters::lines,
                                 .scale = trial.pt};
    scatters.all_weights[scatter] = 1;
  }
};

}  // namespace wellspring::hadrons
