#include "core/device_work.hpp"

#include "wellspring/core/launch.hpp"
#include "wellspring/core/random.hpp"

namespace wellspring::test {
namespace {

struct Add {
  SumArrayView sums;
  std::size_t size;
  double const* terms;
  WS_HOST_DEVICE void operator()(std::size_t i) const { sums.add(i % size, terms[i]); }
};

struct Fill {
  HistogramSetView histograms;
  double const* values;
  double weight;
  WS_HOST_DEVICE void operator()(std::size_t i) const { histograms.fill(0, values[i], weight); }
};

struct Draw {
  std::uint64_t seed;
  std::size_t draws;
  double* values;
  WS_HOST_DEVICE void operator()(std::size_t stream) const {
    Rng rng{seed, Stage::user, stream};
    for (std::size_t i = 0; i < draws; ++i) values[stream * draws + i] = rng.uniform();
  }
};

struct CountThroughSharedMemory {
  int* count;
  std::size_t bytes;
  WS_HOST_DEVICE void operator()(Block block) const {
    auto* const last = block.shared<int>(bytes - sizeof(int));
    if (block.rank() == 0) *last = *count;
    block.sync();
    if (block.rank() == block.size() - 1) *count = *last + 1;
  }
};

}  // namespace

void add_all(SumArray& sums, Buffer<double> const& terms) {
  launch(terms.device(), terms.size(), Add{sums.view(terms.size()), sums.size(), terms.data()});
}

void fill_all(HistogramSet& histograms, Buffer<double> const& values, double weight) {
  launch(values.device(), values.size(),
         Fill{histograms.view(values.size()), values.data(), weight});
}

std::vector<double> uniforms(Device const& device, std::uint64_t seed, std::size_t streams,
                             std::size_t draws) {
  Buffer<double> values{device, streams * draws};
  launch(device, streams, Draw{seed, draws, values.data()});
  return values.to_host();
}

void count_through_shared_memory(Buffer<int>& count, std::size_t bytes) {
  launch_blocks(count.device(), {.blocks = 1, .shared_bytes = bytes},
                CountThroughSharedMemory{count.data(), bytes});
}

}  // namespace wellspring::test
