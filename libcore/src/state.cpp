#include "wellspring/core/state.hpp"

#include <algorithm>
#include <cstring>

#include "wellspring/core/math.hpp"

namespace wellspring {

TotalsVisitor State::totals(Team const& team) {
  return [this, team](std::span<std::uint64_t> own, Combine how) {
    std::vector<std::uint64_t> all(own.size());
    if (!is_restoring_) {
      std::ranges::copy(own, all.begin());
      team.combine(all, how);
    }
    transfer_sparse(all);
    if (!is_restoring_) return;
    if (!team.is_root()) std::ranges::fill(all, 0);
    std::ranges::copy(all, own.begin());
  };
}

/// Most words of an exact sum are 0.
void State::transfer_sparse(std::vector<std::uint64_t>& words) {
  std::vector<std::uint8_t> is_kept(divide_up(words.size(), 8));
  std::vector<std::uint64_t> kept;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == 0) continue;
    is_kept[i / 8] |= 1U << i % 8;
    kept.push_back(words[i]);
  }
  std::uint64_t count = words.size();
  (*this)(count, is_kept, kept);
  if (!is_restoring_) return;
  require(count == words.size() && is_kept.size() == divide_up(count, 8));
  for (std::size_t i = 0, next = 0; i < count; ++i) {
    if ((is_kept[i / 8] >> i % 8 & 1) == 0) continue;
    require(next < kept.size());
    words[i] = kept[next++];
  }
}

void State::transfer(std::string& text) {
  length(text);
  transfer_bytes(text.data(), text.size());
}

void State::transfer_bytes(void* data, std::size_t size) {
  if (size == 0) return;
  if (is_restoring_) {
    require(size <= bytes_.size() - position_);
    std::memcpy(data, &bytes_[position_], size);
    position_ += size;
  } else {
    bytes_.append(static_cast<char const*>(data), size);
  }
}

std::size_t State::checked_length(std::uint64_t length, std::size_t bytes_each) {
  transfer(length);
  require(!is_restoring_ || length <= (bytes_.size() - position_) / bytes_each);
  return length;
}

void State::require(bool holds) const {
  if (!holds) throw InputError("the saved state is not that of this run");
}

}  // namespace wellspring
