#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "wellspring/core/buffer.hpp"
#include "wellspring/physics/four_vector.hpp"

namespace wellspring::physics {

/// As in the Les Houches accord (hep-ph/0109068).
enum class Status : std::int16_t { incoming = -1, outgoing = 1, resonance = 2 };

/// The accord's SPINUP, a helicity or the cosine of an angle, to four decimals in two bytes.
class Spin {
 public:
  Spin() = default;
  // NOLINTNEXTLINE(google-explicit-constructor)
  WS_HOST_DEVICE constexpr Spin(double value) {
    if (value >= -largest && value <= largest) {
      steps_ = static_cast<std::int16_t>(value * steps_a_unit + (value < 0 ? -0.5 : 0.5));
    }
  }
  // NOLINTNEXTLINE(google-explicit-constructor)
  WS_HOST_DEVICE constexpr operator double() const {
    return steps_ == INT16_MAX ? 9 : steps_ / steps_a_unit;
  }

 private:
  static constexpr double largest = 3, steps_a_unit = 1e4;
  std::int16_t steps_ = INT16_MAX;
};

/// One entry of an event: 64 bytes, so that a thread reads whole memory sectors.
struct alignas(16) Particle {
  FourVector momentum{};
  double mass = 0;
  std::int32_t id = 0;
  /// Tags of colour lines; 0 for none. A sextet has a negative one for its second line.
  std::int32_t colour = 0;
  std::int32_t anticolour = 0;
  Status status = Status::outgoing;
  /// Entries of this event, counted from 1; 0 for none.
  std::int16_t mother1 = 0;
  std::int16_t mother2 = 0;
  /// 9 means unknown.
  Spin spin{};
  /// The proper lifetime c tau, in mm.
  float lifetime = 0;
};
static_assert(sizeof(Particle) == 64);

struct alignas(16) EventHeader {
  /// The event's place in its whole sample.
  std::uint64_t number = 0;
  /// A hash of another generator's event, since the numbers of its files all start at 0; or what
  /// tells the candidates for one of our events apart, where stages veto.
  std::uint64_t salt = 0;
  std::uint64_t trials = 1;
  /// Where its entries are in the batch's pool of particles. The first two are the incoming ones.
  std::uint32_t first_particle = 0;
  std::uint32_t particle_count = 0;
  /// Which process line of the sample, counted from 1.
  std::int32_t process = 1;
  /// Whether a stage could not finish it. It then stays as it was before that stage.
  bool failed = false;
  /// Set by a stage that discards the event. The chain removes it before the next stage, so no file
  /// holds one.
  bool vetoed = false;
  /// The shower starts at its square. This and the other scales are in GeV.
  double scale = 0;
  double factorisation_scale = 0;
  double renormalisation_scale = 0;
  double alpha_qed = 0;
  double alpha_qcd = 0;
  /// What entered the hard process, once a shower has replaced it: the particle numbers, which are
  /// 0 if they are not known, and the momenta along z.
  std::int32_t hard_id[2] = {};
  float hard_pz[2] = {};

  /// The index of the event's random streams.
  WS_INLINE std::uint64_t random_key() const { return number ^ salt; }

  WS_INLINE void remember_hard_partons(Span<Particle const> hard_event) {
    for (int i = 0; i < 2; ++i) {
      hard_id[i] = hard_event[i].id;
      hard_pz[i] = static_cast<float>(hard_event[i].momentum.z);
    }
  }
};

/// A batch of events as kernels see it.
template <class Header, class Line, class Weight>
struct BasicEventsView {
  Span<Header> headers;
  Span<Line> pool;
  Span<Weight> all_weights;
  std::size_t weight_count = 1;

  WS_INLINE std::size_t size() const { return headers.size(); }
  WS_INLINE Span<Line> particles(std::size_t event) const {
    return pool.subspan(headers[event].first_particle, headers[event].particle_count);
  }
  /// In pb, the nominal one first. A cross section is the sum of weights over the sum of trials.
  WS_INLINE Span<Weight> weights(std::size_t event) const {
    return all_weights.subspan(event * weight_count, weight_count);
  }
};
using EventsView = BasicEventsView<EventHeader, Particle, double>;
using ConstEventsView = BasicEventsView<EventHeader const, Particle const, double const>;

/// A batch of events on the host.
struct HostEvents {
  std::vector<EventHeader> headers;
  std::vector<Particle> pool;
  std::vector<double> weights;
  std::size_t weight_count = 1;
  /// Empty, or for each event the Les Houches markup that another generator gave it: a first line
  /// with the attributes of <event>, and then its further elements and comments.
  std::vector<std::string> tags = {};

  std::size_t size() const { return headers.size(); }

  /// Copies one event of a batch with as many weights.
  void append(HostEvents const& from, std::size_t event) {
    auto const lines = from.view().particles(event);
    auto const its_weights = from.view().weights(event);
    if (!from.tags.empty() || !tags.empty()) {
      tags.resize(size());
      tags.push_back(from.tags.empty() ? "" : from.tags[event]);
    }
    headers.push_back(from.headers[event]);
    headers.back().first_particle = static_cast<std::uint32_t>(pool.size());
    pool.insert(pool.end(), lines.begin(), lines.end());
    weights.insert(weights.end(), its_weights.begin(), its_weights.end());
  }

  /// For host code to read.
  ConstEventsView view() const {
    return {{headers.data(), headers.size()},
            {pool.data(), pool.size()},
            {weights.data(), weights.size()},
            weight_count};
  }
};

/// A batch of events on a device. Headers are in the order of the sample; the pool holds their
/// particles in any order, and may have gaps.
struct EventBatch {
  Buffer<EventHeader> headers;
  Buffer<Particle> pool;
  Buffer<double> weights;
  std::size_t weight_count = 1;
  /// As in HostEvents. They stay on the host.
  std::vector<std::string> tags;

  explicit EventBatch(Device const& device) : headers{device}, pool{device}, weights{device} {}

  std::size_t size() const { return headers.size(); }

  /// Makes room, and leaves the contents undefined.
  void resize(std::size_t events, std::size_t particles, std::size_t weights_an_event) {
    if (particles > UINT32_MAX) throw InputError("a batch has over 2^32 particles; use a smaller");
    headers.resize(events);
    pool.resize(particles);
    weights.resize(events * weights_an_event);
    weight_count = weights_an_event;
  }

  EventsView view() { return {headers.span(), pool.span(), weights.span(), weight_count}; }
  ConstEventsView view() const {
    return {headers.span(), pool.span(), weights.span(), weight_count};
  }

  void assign(HostEvents const& events) {
    headers.assign(events.headers);
    pool.assign(events.pool);
    weights.assign(events.weights);
    weight_count = events.weight_count;
    tags = events.tags;
  }
  HostEvents to_host() const {
    return {headers.to_host(), pool.to_host(), weights.to_host(), weight_count, tags};
  }
};

}  // namespace wellspring::physics
