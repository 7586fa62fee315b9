#include "wellspring/core/algorithms.hpp"

#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>

#include "support/environment.hpp"
#include "wellspring/core/detail/compaction.hpp"

namespace wellspring {
namespace {

constexpr std::size_t sizes[] = {0, 1, 2, 33, 4097, 100'003};

template <class T>
void expect_exclusive_sums(T largest_count) {
  std::mt19937_64 random{1};
  for (std::size_t const size : sizes) {
    std::vector<T> counts(size), expected(size);
    T total = 0;
    for (std::size_t i = 0; i < size; ++i) {
      counts[i] = random() % largest_count;
      expected[i] = total;
      total += counts[i];
    }
    Buffer<T> buffer{test::device(), counts};
    EXPECT_EQ(exclusive_sum(test::device(), buffer.span()), total);
    EXPECT_EQ(buffer.to_host(), expected);
  }
}

TEST(Algorithms, PrefixSumsAreThoseOfALoop) {
  expect_exclusive_sums<std::uint32_t>(1000);
  expect_exclusive_sums<std::uint64_t>(std::uint64_t{1} << 40);
}

TEST(Algorithms, CompactionKeepsTheOrder) {
  std::mt19937 random{2};
  Compaction compaction{test::device()};
  for (std::size_t const size : sizes) {
    for (unsigned const percent : {0, 30, 100}) {
      std::vector<std::uint8_t> flags(size);
      std::vector<std::uint32_t> expected;
      for (std::size_t i = 0; i < size; ++i) {
        if (random() % 100 >= percent) continue;
        flags[i] = 1 + random() % 255;
        expected.push_back(i);
      }
      Buffer<std::uint8_t> const on_device{test::device(), flags};
      auto const kept = compaction.keep(on_device.span());
      std::vector<std::uint32_t> found(kept.size());
      test::device().copy_to_host(found.data(), kept.data(), kept.size() * sizeof found[0]);
      EXPECT_EQ(found, expected);
    }
  }
}

template <class Key>
void expect_stable_sort(std::vector<Key> const& choices) {
  std::mt19937 random{3};
  for (std::size_t const size : sizes) {
    std::vector<Key> keys(size);
    std::vector<std::uint32_t> values(size);
    std::iota(values.begin(), values.end(), 0);
    std::multimap<Key, std::uint32_t> sorted;  // which keeps equal keys in order
    for (std::uint32_t const i : values) {
      keys[i] = choices[random() % choices.size()];
      sorted.emplace(keys[i], i);
    }
    Buffer<Key> key_buffer{test::device(), keys};
    Buffer<std::uint32_t> value_buffer{test::device(), values};
    sort_by_key(test::device(), key_buffer.span(), value_buffer.span());
    keys.clear();
    values.clear();
    for (auto const& [key, value] : sorted) {
      keys.push_back(key);
      values.push_back(value);
    }
    EXPECT_EQ(key_buffer.to_host(), keys);
    EXPECT_EQ(value_buffer.to_host(), values);
  }
}

TEST(Algorithms, SortingIsStable) {
  expect_stable_sort<std::uint32_t>({7, 0, 0xFFFFFFFF, 256, 0x80000000, 1});
  expect_stable_sort<double>({2.5, -1e300, 0.0, -0.0, 5e-324, -2.5, HUGE_VAL});
}

}  // namespace
}  // namespace wellspring
