#include "wellspring/core/detail/count_array.hpp"

#include <algorithm>
#include <bit>

#include "wellspring/core/math.hpp"

namespace wellspring {

unsigned copies_against_contention(Device const& device, std::size_t bytes) {
  std::size_t const most_bytes = std::min<std::size_t>(80 << 20, device.memory_room() / 16);
  constexpr unsigned on_gpu = 16;  // twice as many gain 5%
  unsigned const wanted = device.is_gpu() ? on_gpu : std::bit_ceil<unsigned>(device.concurrency());
  return std::bit_floor(std::clamp<std::size_t>(most_bytes / (bytes + 1), 1, wanted));
}

CountArray::CountArray(Device const& device, std::size_t size, unsigned copies)
    : size_{size},
      // No two copies share a cache line.
      copies_{copies, divide_up(size, 16) * 16},
      counts_{device, copies * copies_.length} {
  reset();
}

std::vector<std::uint64_t> CountArray::totals() const {
  auto counts = counts_.to_host();
  for (unsigned copy = 1; copy < copies_.count; ++copy) {
    for (std::size_t i = 0; i < size_; ++i) counts[i] += counts[copy * copies_.length + i];
  }
  counts.resize(size_);
  return counts;
}

void CountArray::visit_totals(TotalsVisitor const& visit) {
  auto counts = totals();
  visit(counts, Combine::add);
  reset();
  counts_.device().copy_to_device(counts_.data(), counts.data(), size_ * sizeof(counts[0]));
}

}  // namespace wellspring
