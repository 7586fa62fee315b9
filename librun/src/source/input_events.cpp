#include "input_events.hpp"

#include <algorithm>
#include <utility>

#include "join/merged_reader.hpp"
#include "tools/stored_file.hpp"

namespace wellspring::run {
namespace {

template <class T>
void copy_into(Buffer<T>& to, std::size_t place, T const* values, std::size_t count) {
  to.device().copy_to_device(to.data() + place, values, count * sizeof(T));
}

}  // namespace

InputEvents::InputEvents(std::vector<std::string> paths, physics::ReadFor purpose,
                         physics::ReaderOptions const& reading, Options const& options)
    : paths_{std::move(paths)},
      purpose_{purpose},
      reading_{reading},
      options_{options},
      reader_{open_input_files(paths_, purpose, reading, options)} {}

physics::HostEvents const& InputEvents::first() {
  if (place_ == 0) advance(0);
  return part_;
}

void InputEvents::make(Team::Round const& round, physics::EventBatch& events) {
  skip_to(round.first);
  events.resize(round.count, 0, sample().weight_count());
  events.tags.clear();
  std::size_t particles = 0;
  for (std::size_t done = 0; done < round.count;) {
    std::size_t const count = advance(round.count - done), first = place_in_part_ - count;
    Span<physics::EventHeader> const headers{&part_.headers[first], count};
    // A reader's particles are in the order of their events.
    std::size_t const begin = headers[0].first_particle;
    std::size_t const end = headers[count - 1].first_particle + headers[count - 1].particle_count;
    for (auto& header : headers) header.first_particle += particles - begin;
    std::size_t const needed = particles + end - begin;
    if (needed > UINT32_MAX) throw InputError("a batch has over 2^32 particles; use a smaller one");
    if (needed > events.pool.size()) {
      std::size_t const rest = round.count - done - count;
      events.pool.grow(needed + needed * rest / (done + count) * 17 / 16);
    }
    copy_into(events.headers, done, headers.data(), count);
    copy_into(events.pool, particles, part_.pool.data() + begin, end - begin);
    copy_into(events.weights, done * part_.weight_count, &part_.weights[first * part_.weight_count],
              count * part_.weight_count);
    if (!part_.tags.empty()) {
      events.tags.resize(round.count);
      std::move(&part_.tags[first], &part_.tags[first] + count, &events.tags[done]);
    }
    particles = needed;
    done += count;
  }
  events.pool.resize(particles);
  skip_to(round.end);
}

EventSource::Survey InputEvents::survey() {
  physics::ReaderOptions reading = reading_;
  reading.keeps_tags = false;
  std::shared_ptr const reader = open_input_files(paths_, purpose_, reading, options_);
  return [reader](std::size_t count, physics::EventBatch& events) {
    events.assign(reader->read(count));
    if (events.size() != count) throw InputError("the input has changed while it was read");
  };
}

InputEvents::~InputEvents() {
  if (!ahead_.empty() && reading_.threads != 1) ahead_.back().is_read.wait();
}

void InputEvents::read_ahead() {
  // The cores are idle while a GPU works on a batch, which takes as long as reading several parts.
  std::size_t const depth = reading_.threads == 1 ? 1 : options_.device.is_gpu() ? 12 : 2;
  std::size_t const count = events_at_a_time(sample());
  for (; ahead_.size() < depth && requested_ < sample().events; requested_ += count) {
    auto before = ahead_.empty() ? std::shared_future<void>{} : ahead_.back().is_read;
    Part& part = ahead_.emplace_back();
    part.is_read = std::async(reading_.threads == 1 ? std::launch::deferred : std::launch::async,
                              [this, count, before, &part]() mutable {
                                if (before.valid()) std::exchange(before, {}).get();
                                part.events = reader_->read(count);
                              });
  }
}

std::size_t InputEvents::advance(std::uint64_t most) {
  if (place_in_part_ == part_.size() && place_ < sample().events) {
    part_ = {};
    read_ahead();
    ahead_.front().is_read.get();
    part_ = std::move(ahead_.front().events);
    ahead_.pop_front();
    place_in_part_ = 0;
    read_ahead();
  }
  std::size_t const count = std::min<std::uint64_t>(most, part_.size() - place_in_part_);
  WS_EXPECT(count > 0 || most == 0);
  for (std::size_t i = 0; i < count; ++i) {
    physics::EventHeader const& header = part_.headers[place_in_part_++];
    trials_ += header.trials;
    failed_events_ += header.failed ? 1 : 0;
  }
  place_ += count;
  return count;
}

void InputEvents::skip_to(std::uint64_t place) {
  while (place_ < place) advance(place - place_);
}

}  // namespace wellspring::run
