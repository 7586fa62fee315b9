#include "input_events.hpp"

#include <algorithm>

namespace wellspring::run {
namespace {

physics::HostEvents followed_by(physics::HostEvents const& first, physics::HostEvents rest) {
  for (auto& header : rest.headers) {
    header.first_particle += static_cast<std::uint32_t>(first.pool.size());
  }
  rest.headers.insert(rest.headers.begin(), first.headers.begin(), first.headers.end());
  rest.pool.insert(rest.pool.begin(), first.pool.begin(), first.pool.end());
  rest.weights.insert(rest.weights.begin(), first.weights.begin(), first.weights.end());
  return rest;
}

}  // namespace

physics::HostEvents InputEvents::read(Team::Round const& round) {
  skip_to(round.first);
  auto own = next(round.count);
  skip_to(round.end);
  return own;
}

physics::HostEvents InputEvents::next(std::uint64_t count) {
  auto events =
      place_ == 0 && count > 0 ? followed_by(first_, reader_.read(count - 1)) : reader_.read(count);
  for (auto const& header : events.headers) {
    trials_ += header.trials;
    failed_events_ += header.failed ? 1 : 0;
  }
  place_ += count;
  return events;
}

void InputEvents::skip_to(std::uint64_t place) {
  constexpr std::uint64_t most_weights = 1 << 20, most_events = 1 << 14;
  std::uint64_t const step = std::min(most_events, most_weights / first_.weight_count);
  while (place_ < place) next(std::min(step, place - place_));
}

}  // namespace wellspring::run
