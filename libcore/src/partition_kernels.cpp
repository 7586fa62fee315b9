#include <numeric>

#include "wellspring/core/detail/partition.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring {
namespace {

constexpr std::size_t slots_a_block = 2048;

/// Moves each key's cursor past a block's slots. Given `slots`, it also writes them there.
struct AdvanceCursors {
  Span<std::uint32_t const> keys;
  Span<std::uint32_t> cursors;
  std::uint32_t* slots;

  WS_HOST_DEVICE void operator()(Block block) const {
    auto* const local = block.shared<std::uint32_t>();
    std::size_t const begin = block.index() * slots_a_block + block.rank();
    std::size_t const end = smaller(keys.size(), (block.index() + 1) * slots_a_block);

    for (std::size_t key = block.rank(); key < cursors.size(); key += block.size()) local[key] = 0;
    block.sync();
    for (std::size_t slot = begin; slot < end; slot += block.size()) {
      if (keys[slot] != Partition::dropped) block.add(local + keys[slot], 1);
    }
    block.sync();
    for (std::size_t key = block.rank(); key < cursors.size(); key += block.size()) {
      if (local[key] > 0) local[key] = atomic_add(&cursors[key], local[key]);
    }
    if (slots == nullptr) return;
    block.sync();
    for (std::size_t slot = begin; slot < end; slot += block.size()) {
      if (keys[slot] != Partition::dropped) slots[block.add(local + keys[slot], 1)] = slot;
    }
  }
};

}  // namespace

void Partition::group(Span<std::uint32_t const> keys, std::size_t key_count) {
  if (key_count > max_keys || keys.size() >= dropped) {
    throw Error("a partition takes at most " + std::to_string(max_keys) + " keys and 2^32 slots");
  }
  offsets_.assign(key_count + 1, 0);
  if (keys.empty()) return;
  Device const& device = slots_.device();
  BlockShape const shape{.blocks = divide_up(keys.size(), slots_a_block),
                         .shared_bytes = key_count * sizeof(std::uint32_t)};
  slots_.resize(keys.size());
  cursors_.resize(key_count);
  cursors_.zero();
  launch_blocks(device, shape, AdvanceCursors{keys, cursors_.span(), nullptr});
  auto const counts = cursors_.to_host();
  std::partial_sum(counts.begin(), counts.end(), offsets_.begin() + 1);
  device.copy_to_device(cursors_.data(), offsets_.data(), key_count * sizeof(std::uint32_t));
  launch_blocks(device, shape, AdvanceCursors{keys, cursors_.span(), slots_.data()});
}

}  // namespace wellspring
