#pragma once

#include <cstdint>
#include <vector>

#include "wellspring/core/histogram_set.hpp"

// Small kernels for the tests of libcore.
namespace wellspring::test {

/// Adds term i to sum i modulo the array's size.
void add_all(SumArray& sums, Buffer<double> const& terms);
void fill_all(HistogramSet& histograms, Buffer<double> const& values, double weight);
/// The first draws of streams 0, 1, ... of a seed, stream by stream.
std::vector<double> uniforms(Device const& device, std::uint64_t seed, std::size_t streams,
                             std::size_t draws);
/// Adds 1 to `count`, by way of the last of so many bytes of a block's shared memory.
void count_through_shared_memory(Buffer<int>& count, std::size_t bytes);

}  // namespace wellspring::test
