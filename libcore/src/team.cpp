#include "wellspring/core/team.hpp"

#include <algorithm>

#include "wellspring/core/detail/checksum.hpp"
#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring {

Team::Team(std::shared_ptr<Communicator> communicator)
    : shared_{std::make_shared<Shared>(Shared{std::move(communicator)})} {}

Team::Round Team::next_round(std::uint64_t first, std::uint64_t end, std::uint64_t most) const {
  std::uint64_t const step = std::min<std::uint64_t>(least(most), divide_up(end - first, size()));
  std::uint64_t const own = std::min(end, first + rank() * step);
  return {own, std::min(step, end - own), std::min(end, first + size() * step)};
}

void Team::combine(std::span<std::uint64_t> words, Combine how) const {
  if (is_alone() || words.empty()) return;
  Stopwatch const stopwatch;
  shared_->communicator->combine(words, how);
  shared_->seconds += stopwatch.seconds();
}

std::uint64_t Team::largest(std::uint64_t own) const {
  combine({&own, 1}, Combine::maximum);
  return own;
}

bool Team::agree_on(std::string_view bytes) const {
  std::uint64_t const own = Checksum{}.add(bytes).value();
  std::uint64_t extremes[] = {own, ~own};
  combine(extremes, Combine::maximum);
  return extremes[0] == ~extremes[1];
}

void Team::broadcast(std::string& bytes) const {
  if (!is_root()) return receive(0, bytes);
  for (int other = 1; other < size(); ++other) send(other, bytes);
}

void Team::join_totals(Buffer<std::uint64_t>& counts) const {
  if (is_alone()) return;
  visit_totals(counts, [this](auto words, Combine how) { combine(words, how); });
}

void Team::send_bytes(int to, std::span<std::byte const> bytes) const {
  Stopwatch const stopwatch;
  shared_->communicator->send(to, bytes);
  shared_->seconds += stopwatch.seconds();
}

void Team::receive_bytes(int from, std::span<std::byte> bytes) const {
  Stopwatch const stopwatch;
  shared_->communicator->receive(from, bytes);
  shared_->seconds += stopwatch.seconds();
}

}  // namespace wellspring
