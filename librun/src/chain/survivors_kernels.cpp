#include <utility>

#include "survivors.hpp"
#include "wellspring/core/atomic.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::run {
namespace {

using physics::EventHeader;

struct FlagSurvivor {
  Span<EventHeader const> headers;
  Span<std::uint8_t> flags;

  WS_HOST_DEVICE void operator()(std::size_t event) const { flags[event] = !headers[event].vetoed; }
};

struct GatherSurvivor {
  physics::ConstEventsView from;
  Span<std::uint32_t const> kept;
  physics::EventsView to;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    to.headers[slot] = from.headers[kept[slot]];
    for (std::size_t i = 0; i < from.weight_count; ++i) {
      to.weights(slot)[i] = from.weights(kept[slot])[i];
    }
  }
};

struct OpenEvent {
  Span<std::uint8_t> is_open;

  WS_HOST_DEVICE void operator()(std::size_t event) const { is_open[event] = 1; }
};

struct EnterCandidate {
  Span<EventHeader> headers;
  std::uint64_t first, attempt;
  Span<std::uint32_t const> open;
  Span<std::uint64_t> trials;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    std::size_t const event = attempt == 0 ? slot : open[slot];
    headers[slot].number = first + event;
    headers[slot].salt = attempt << attempt_shift;
    trials[event] += headers[slot].trials;
  }
};

struct AcceptSurvivor {
  physics::ConstEventsView from;
  std::uint64_t first;
  Span<std::uint64_t const> trials;
  std::uint32_t* pool_size;
  Span<std::uint8_t> is_open;
  physics::EventsView to;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    EventHeader header = from.headers[slot];
    std::size_t const event = header.number - first;
    WS_EXPECT(is_open[event] != 0);
    is_open[event] = 0;
    header.trials = trials[event];
    header.first_particle = atomic_add(pool_size, header.particle_count);
    to.headers[event] = header;
    for (std::uint32_t i = 0; i < header.particle_count; ++i) {
      to.pool[header.first_particle + i] = from.particles(slot)[i];
    }
    for (std::size_t i = 0; i < from.weight_count; ++i)
      to.weights(event)[i] = from.weights(slot)[i];
  }
};

struct ScaleWeight {
  Span<double> weights;
  double factor;

  WS_HOST_DEVICE void operator()(std::size_t i) const { weights[i] *= factor; }
};

}  // namespace

VetoFilter::VetoFilter(Device const& device)
    : compaction_{device}, flags_{device}, headers_{device}, weights_{device} {}

void VetoFilter::apply(physics::EventBatch& events) {
  Device const device = flags_.device();
  physics::ConstEventsView const all = std::as_const(events).view();
  flags_.resize(events.size());
  launch(device, events.size(), FlagSurvivor{all.headers, flags_.span()});
  auto const kept = compaction_.keep(flags_.span());
  if (kept.size() == events.size()) return;
  headers_.resize(kept.size());
  weights_.resize(kept.size() * events.weight_count);
  launch(device, kept.size(),
         GatherSurvivor{all, kept, {headers_.span(), {}, weights_.span(), events.weight_count}});
  std::swap(headers_, events.headers);
  std::swap(weights_, events.weights);
  if (events.tags.empty()) return;
  std::vector<std::string> tags;
  std::vector<std::uint8_t> const flags = flags_.to_host();
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] != 0) tags.push_back(std::move(events.tags[i]));
  }
  events.tags = std::move(tags);
}

Refill::Refill(Device const& device)
    : events_{device},
      compaction_{device},
      is_open_{device},
      trials_{device},
      pool_size_{device, 1} {}

void Refill::start(std::uint64_t first, std::size_t count) {
  first_ = first;
  events_.resize(count, 0, 0);
  is_open_.resize(count);
  trials_.resize(count);
  trials_.zero();
  pool_size_.zero();
  launch(is_open_.device(), count, OpenEvent{is_open_.span()});
}

void Refill::enter(physics::EventBatch& candidates, std::uint64_t attempt,
                   Span<std::uint32_t const> open) {
  launch(is_open_.device(), candidates.size(),
         EnterCandidate{candidates.headers.span(), first_, attempt, open, trials_.span()});
}

void Refill::accept(physics::EventBatch const& survivors) {
  if (survivors.size() == 0) return;
  events_.weight_count = survivors.weight_count;
  events_.weights.resize(events_.size() * survivors.weight_count);
  std::size_t const room = events_.pool.size() + survivors.pool.size();
  if (room > UINT32_MAX) throw InputError("a batch has over 2^32 particles; use a smaller");
  events_.pool.grow(room);
  launch(is_open_.device(), survivors.size(),
         AcceptSurvivor{survivors.view(), first_, trials_.span(), pool_size_.data(),
                        is_open_.span(), events_.view()});
  events_.pool.resize(pool_size_.read(0));
}

void scale_weights(physics::EventBatch& events, double factor) {
  launch(events.weights.device(), events.weights.size(),
         ScaleWeight{events.weights.span(), factor});
}

}  // namespace wellspring::run
