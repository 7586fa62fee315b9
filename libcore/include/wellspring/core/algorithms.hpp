#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/core/device.hpp"
#include "wellspring/core/span.hpp"

// Prefix sums, compaction and sorting of arrays in a device's memory: Thrust's on the GPU, and the
// standard library's on the CPU. Both give the same results. Each call waits for the device, and
// its scratch memory counts towards the device's limit. The caller needs no nvcc.
namespace wellspring {

/// Replaces each count by the sum of those before it. Returns the total, which must fit the type.
std::uint32_t exclusive_sum(Device const& device, Span<std::uint32_t> counts);
std::uint64_t exclusive_sum(Device const& device, Span<std::uint64_t> counts);

/// Writes the indices of the flags that are not 0, in rising order, and returns how many there are.
/// `indices` is at least as long as `flags`.
std::size_t compact(Device const& device, Span<std::uint8_t const> flags,
                    Span<std::uint32_t> indices);

/// Sorts the keys into rising order, and moves each value with its key. Equal keys keep their
/// order. No key may be NaN.
void sort_by_key(Device const& device, Span<std::uint32_t> keys, Span<std::uint32_t> values);
void sort_by_key(Device const& device, Span<double> keys, Span<std::uint32_t> values);

}  // namespace wellspring
