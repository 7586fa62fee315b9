#include "input_events.hpp"

#include <algorithm>
#include <utility>

namespace wellspring::run {
namespace {

physics::HostEvents followed_by(physics::HostEvents const& first, physics::HostEvents rest) {
  for (auto& header : rest.headers) {
    header.first_particle += static_cast<std::uint32_t>(first.pool.size());
  }
  rest.headers.insert(rest.headers.begin(), first.headers.begin(), first.headers.end());
  rest.pool.insert(rest.pool.begin(), first.pool.begin(), first.pool.end());
  rest.weights.insert(rest.weights.begin(), first.weights.begin(), first.weights.end());
  if (!first.tags.empty() || !rest.tags.empty()) {
    rest.tags.resize(rest.size() - 1);
    rest.tags.insert(rest.tags.begin(), first.tags.empty() ? "" : first.tags.front());
  }
  return rest;
}

}  // namespace

InputEvents::InputEvents(std::string path, physics::ReadFor purpose)
    : path_{std::move(path)},
      purpose_{purpose},
      reader_{physics::open_event_file(path_, purpose)} {}

physics::HostEvents const& InputEvents::first() {
  if (place_ == 0 && first_.size() == 0) first_ = reader_->read(1);
  return first_;
}

void InputEvents::make(Team::Round const& round, physics::EventBatch& events) {
  skip_to(round.first);
  events.assign(next(round.count));
  skip_to(round.end);
}

EventSource::Survey InputEvents::survey() {
  std::shared_ptr const reader = physics::open_event_file(path_, purpose_);
  return [reader, this](std::size_t count, physics::EventBatch& events) {
    events.assign(reader->read(count));
    if (events.size() != count) throw InputError("'" + path_ + "' has changed while it was read");
  };
}

physics::HostEvents InputEvents::next(std::uint64_t count) {
  bool const takes_first = place_ == 0 && count > 0 && first_.size() > 0;
  auto events = takes_first ? followed_by(first_, reader_->read(count - 1)) : reader_->read(count);
  for (auto const& header : events.headers) {
    trials_ += header.trials;
    failed_events_ += header.failed ? 1 : 0;
  }
  place_ += count;
  return events;
}

void InputEvents::skip_to(std::uint64_t place) {
  constexpr std::uint64_t most_weights = 1 << 20, most_events = 1 << 14;
  std::uint64_t const step = std::min(most_events, most_weights / sample().weight_count());
  while (place_ < place) next(std::min(step, place - place_));
}

}  // namespace wellspring::run
