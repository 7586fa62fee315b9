// cuRAND's way to offer its functions to the host too, so that the test needs no GPU.
#define QUALIFIERS static __forceinline__ __host__ __device__

#include "core/curand_work.hpp"
#include "wellspring/core/buffer.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::test {

#ifdef WS_HAS_CURAND
namespace {

struct Encrypt {
  RandomBits* blocks;
  uint2 key;
  WS_HOST_DEVICE void operator()(std::size_t i) const {
    auto const& word = blocks[i].word;
    uint4 const block = curand_Philox4x32_10({word[0], word[1], word[2], word[3]}, key);
    blocks[i] = {{block.x, block.y, block.z, block.w}};
  }
};

}  // namespace
#endif

std::optional<std::vector<RandomBits>> curand_blocks(
    [[maybe_unused]] Device const& device, [[maybe_unused]] std::vector<RandomBits> const& counters,
    [[maybe_unused]] std::uint64_t key) {
#ifdef WS_HAS_CURAND
  Buffer<RandomBits> blocks{device, counters};
  uint2 const halves{static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32)};
  launch(device, counters.size(), Encrypt{blocks.data(), halves});
  return blocks.to_host();
#else
  return std::nullopt;
#endif
}

}  // namespace wellspring::test
