#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "wellspring/core/algorithms.hpp"

#ifdef __CUDACC__
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#endif

namespace wellspring {
namespace {

#ifdef __CUDACC__
/// Gives Thrust its scratch memory from the device's pool, as cudaMalloc would be far slower.
struct Scratch {
  using value_type = char;

  Device device;

  char* allocate(std::ptrdiff_t bytes) { return static_cast<char*>(device.allocate(bytes)); }
  void deallocate(char* memory, std::size_t /*bytes*/) { device.release(memory); }
  auto policy() { return thrust::cuda::par(*this).on(static_cast<cudaStream_t>(device.stream())); }
};

struct IsSet {
  WS_HOST_DEVICE bool operator()(std::uint8_t flag) const { return flag != 0; }
};
#endif

template <class T>
T last_of(Device const& device, Span<T> values) {
  T last = 0;
  device.copy_to_host(&last, values.end() - 1, sizeof last);
  return last;
}

template <class T>
T sum_in_place(Device const& device, Span<T> counts) {
  if (counts.empty()) return 0;
  T const last_count = last_of(device, counts);
#ifdef __CUDACC__
  if (device.is_gpu()) {
    Scratch scratch{device};
    thrust::exclusive_scan(scratch.policy(), counts.begin(), counts.end(), counts.begin(), T{0});
    return last_of(device, counts) + last_count;
  }
#endif
  std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), T{0});
  return last_of(device, counts) + last_count;
}

template <class Key>
void sort_pairs([[maybe_unused]] Device const& device, Span<Key> keys, Span<std::uint32_t> values) {
  WS_EXPECT(keys.size() == values.size());
#ifdef __CUDACC__
  if (device.is_gpu()) {
    Scratch scratch{device};
    thrust::stable_sort_by_key(scratch.policy(), keys.begin(), keys.end(), values.begin());
    return;
  }
#endif
  std::vector<std::pair<Key, std::uint32_t>> pairs(keys.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {keys[i], values[i]};
  std::stable_sort(pairs.begin(), pairs.end(),
                   [](auto const& a, auto const& b) { return a.first < b.first; });
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    keys[i] = pairs[i].first;
    values[i] = pairs[i].second;
  }
}

}  // namespace

std::uint32_t exclusive_sum(Device const& device, Span<std::uint32_t> counts) {
  return sum_in_place(device, counts);
}

std::uint64_t exclusive_sum(Device const& device, Span<std::uint64_t> counts) {
  return sum_in_place(device, counts);
}

std::size_t compact([[maybe_unused]] Device const& device, Span<std::uint8_t const> flags,
                    Span<std::uint32_t> indices) {
  WS_EXPECT(flags.size() <= indices.size() && flags.size() <= UINT32_MAX);
  auto const count = static_cast<std::uint32_t>(flags.size());
#ifdef __CUDACC__
  if (device.is_gpu()) {
    Scratch scratch{device};
    thrust::counting_iterator<std::uint32_t> const first{0};
    return thrust::copy_if(scratch.policy(), first, first + count, flags.begin(), indices.begin(),
                           IsSet{}) -
           indices.begin();
  }
#endif
  std::size_t kept = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (flags[i] != 0) indices[kept++] = i;
  }
  return kept;
}

void sort_by_key(Device const& device, Span<std::uint32_t> keys, Span<std::uint32_t> values) {
  sort_pairs(device, keys, values);
}

void sort_by_key(Device const& device, Span<double> keys, Span<std::uint32_t> values) {
  sort_pairs(device, keys, values);
}

}  // namespace wellspring
