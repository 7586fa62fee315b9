// Times Partition beside the same grouping by CUB's radix sort, or on the CPU by sort_by_key.
// Both end with the groups' offsets on the host. Usage: benchmark_partition

#include <algorithm>
#include <cstdio>
#include <exception>
#include <numeric>
#include <random>
#include <vector>

#include "wellspring/core/algorithms.hpp"
#include "wellspring/core/detail/bits.hpp"
#include "wellspring/core/detail/partition.hpp"
#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/core/launch.hpp"

#ifdef __CUDACC__
#include <cub/device/device_radix_sort.cuh>
#endif

namespace wellspring {
namespace {

using Keys = Span<std::uint32_t const>;

/// Bisects the sorted keys for the place where each begins.
struct FindOffsets {
  Keys sorted;
  std::uint32_t* offsets;

  WS_HOST_DEVICE void operator()(std::size_t key) const {
    std::size_t low = 0, high = sorted.size();
    while (low < high) {
      std::size_t const middle = (low + high) / 2;
      if (sorted[middle] < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    offsets[key] = low;
  }
};

/// It keeps its buffers between calls, as Partition does.
class SortingPartition {
 public:
  SortingPartition(Device const& device, std::size_t size)
      : all_slots_{device},
        slots_{device, size},
        sorted_{device, size},
        offsets_{device},
        scratch_{device} {
    std::vector<std::uint32_t> slots(size);
    std::iota(slots.begin(), slots.end(), 0);
    all_slots_.assign(slots);
  }

  std::vector<std::uint32_t> group(Keys keys, std::size_t key_count) {
    sort(keys, key_count);
    offsets_.resize(key_count + 1);
    launch(slots_.device(), key_count + 1, FindOffsets{sorted_.span(), offsets_.data()});
    return offsets_.to_host();
  }

 private:
  void sort(Keys keys, [[maybe_unused]] std::size_t key_count) {
    Device const& device = slots_.device();
#ifdef __CUDACC__
    if (device.is_gpu()) {
      // Enough bits to put Partition::dropped, which has all of them set, after the last key.
      int const bits = floor_log2(key_count) + 1;
      std::size_t bytes = 0;
      auto const call = [&](void* scratch) {
        check_cuda(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data(), sorted_.data(),
                                                   all_slots_.data(), slots_.data(),
                                                   static_cast<int>(keys.size()), 0, bits,
                                                   static_cast<cudaStream_t>(device.stream())),
                   "sorting");
      };
      call(nullptr);  // asks for the size of the scratch memory
      scratch_.resize(bytes);
      return call(scratch_.data());
    }
#endif
    std::size_t const bytes = keys.size() * sizeof(std::uint32_t);
    device.copy_on_device(sorted_.data(), keys.data(), bytes);
    device.copy_on_device(slots_.data(), all_slots_.data(), bytes);
    sort_by_key(device, sorted_.span(), slots_.span());
  }

  Buffer<std::uint32_t> all_slots_, slots_, sorted_, offsets_;
  Buffer<char> scratch_;
};

template <class Work>
double median_microseconds(Device const& device, Work const& work) {
  std::vector<double> times(device.is_gpu() ? 101 : 3);
  for (double& time : times) {
    Stopwatch const stopwatch;
    work();
    device.synchronize();
    time = 1e6 * stopwatch.seconds();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// Half of the slots are dropped, as by cuts.
void compare(Device const& device, std::size_t size, std::size_t key_count) {
  std::mt19937 random{1};
  std::vector<std::uint32_t> values(size);
  for (auto& key : values) key = random() % 2 == 0 ? random() % key_count : Partition::dropped;
  Buffer<std::uint32_t> const keys{device, values};
  Partition partition{device};
  SortingPartition sorting{device, size};
  std::vector<std::uint32_t> offsets;
  double const own = median_microseconds(device, [&] { partition.group(keys.span(), key_count); });
  double const sorted =
      median_microseconds(device, [&] { offsets = sorting.group(keys.span(), key_count); });
  if (offsets != partition.offsets()) throw Error("the two find different groups");
  std::printf("| %zu | %zu | %.0f | %.0f | %.2f |\n", size, key_count, own, sorted, sorted / own);
}

}  // namespace
}  // namespace wellspring

int main() try {
  wellspring::Device const device;
  std::printf(
      "%s\n\n| Slots | Keys | Partition, us | Sorting, us | Ratio |\n|---|---|---|---|---|\n",
      device.name().c_str());
  for (std::size_t const size : {1 << 14, 1 << 18, 1 << 22}) {
    for (std::size_t const key_count : {1, 12, 200, 4096}) {
      wellspring::compare(device, size, key_count);
    }
  }
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
