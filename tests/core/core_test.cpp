#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <future>
#include <random>

#include "core/curand_work.hpp"
#include "core/device_work.hpp"
#include "support/environment.hpp"
#include "wellspring/core/detail/atomic_file.hpp"
#include "wellspring/core/detail/partition.hpp"
#include "wellspring/core/random.hpp"

namespace wellspring {
namespace {

using testing::ElementsAre;

/// The known answers that come with Random123.
TEST(Random, IsPhilox4x32) {
  EXPECT_THAT(philox({{0, 0, 0, 0}}, 0).word,
              ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(philox({{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}, 0x299f31d0a4093822).word,
              ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST(Random, HasTheBitsOfCurand) {
  std::mt19937_64 random{1};
  std::vector<RandomBits> counters(1000);
  for (auto& counter : counters) std::ranges::generate(counter.word, std::ref(random));
  for (std::uint64_t const key : {std::uint64_t{0}, ~std::uint64_t{0}, random()}) {
    auto const blocks = test::curand_blocks(test::device(), counters, key);
    if (!blocks) GTEST_SKIP() << "the build has no CUDA";
    for (std::size_t i = 0; i < counters.size(); ++i) {
      ASSERT_THAT(portable_philox(counters[i], key).word,
                  testing::ElementsAreArray((*blocks)[i].word));
    }
  }
}

TEST(Random, NeverReachesTheEnds) {
  EXPECT_EQ(to_uniform(0, 0), 0x1p-53);
  EXPECT_EQ(to_uniform(~0U, ~0U), 1 - 0x1p-53);
}

TEST(Random, KernelsDrawWhatTheHostDraws) {
  std::uint64_t const seed = 0xFEDCBA9876543210;
  auto values = test::uniforms(test::device(), seed, 1000, 5);
  for (std::size_t stream = 0; stream < 1000; ++stream) {
    Rng rng{seed, Stage::user, stream};
    for (std::size_t i = 0; i < 5; ++i) ASSERT_EQ(values[stream * 5 + i], rng.uniform());
  }
  std::ranges::sort(values);
  EXPECT_EQ(std::ranges::adjacent_find(values), values.end());
}

double sum_of(std::vector<double> const& terms, unsigned copies = 1) {
  SumArray sum{test::device(), 1, copies};
  test::add_all(sum, {test::device(), terms});
  return sum.totals().front();
}

TEST(SumArray, IsExactAtAnyMagnitude) {
  std::mt19937_64 random{1};
  for (int trial = 0; trial < 200; ++trial) {
    auto const any_double = [&] {
      return from_bits(random() % to_bits(infinity)) * (random() % 2 == 0 ? 1 : -1);
    };
    double const survivor = trial == 0 ? 5e-324 : any_double();
    std::vector<double> terms{survivor};
    for (int i = 0; i < 100; ++i) {
      double const term = any_double();
      terms.insert(terms.end(), {term, -term});
    }
    std::ranges::shuffle(terms, random);
    ASSERT_EQ(sum_of(terms, 1U << trial % 6), survivor);
  }
}

TEST(SumArray, CarriesAndKeepsSumsApart) {
  SumArray sums{test::device(), 2, 4};
  Buffer<double> const terms{test::device(), {0.75, -3, 0.75, -3}};
  for (int round = 0; round < 5; ++round) {
    test::add_all(sums, terms);
    sums.view(SumArray::max_terms_a_view);
  }
  EXPECT_THAT(sums.totals(), ElementsAre(7.5, -30));
  EXPECT_TRUE(std::isnan(sum_of({1, infinity})));
}

TEST(HistogramSet, ABinHoldsItsLowerEdge) {
  HistogramSet set{test::device(), {{"x", Axis::linear(2, 0, 2)}}};
  test::fill_all(set, {test::device(), {-1, std::nan(""), 0, 0.5, 1, 2, infinity}}, 3);
  auto const histogram = set.to_host().front().front();
  std::vector<double> sums;
  sums.reserve(histogram.cells.size());
  for (auto const& cell : histogram.cells) sums.push_back(cell.sum_w);
  EXPECT_THAT(sums, ElementsAre(6, 6, 3, 6));
  EXPECT_EQ(histogram.cell(1).sum_w2, 18);
  EXPECT_EQ(histogram.cell(1).sum_wx, 1.5);
  EXPECT_INPUT_ERROR(HistogramSet(test::device(), {{"flat", {{1, 1}}}}), "'flat'");
}

TEST(Partition, GroupsEverySlotThatHasAKey) {
  std::mt19937 random{2};
  Partition partition{test::device()};
  for (std::size_t const size : {100'003, 0, 1, 2048}) {
    std::size_t const key_count = 1 + random() % 300;
    std::vector<std::uint32_t> keys(size);
    for (auto& key : keys) key = random() % 3 == 0 ? Partition::dropped : random() % key_count;
    partition.group(Buffer<std::uint32_t>{test::device(), keys}.span(), key_count);

    std::vector<std::uint32_t> slots(partition.slots().size());
    test::device().copy_to_host(slots.data(), partition.slots().data(), 4 * slots.size());
    std::vector<std::uint32_t> found(size, Partition::dropped);
    for (std::uint32_t key = 0; key < key_count; ++key) {
      for (auto i = partition.offsets()[key]; i < partition.offsets()[key + 1]; ++i) {
        found.at(slots[i]) = key;
      }
    }
    EXPECT_EQ(found, keys);
    EXPECT_EQ(slots.size(), size - std::ranges::count(keys, Partition::dropped));
  }
}

TEST(Device, ThreadsCoverEachIndexOnceAndPassOnAFailure) {
  Device const device = Device::cpu(3);
  for (std::size_t count = 1; count < 400; ++count) {
    std::atomic<std::size_t> sum = 0;
    device.for_ranges(count, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) sum += i + 1;
    });
    ASSERT_EQ(sum, count * (count + 1) / 2);
  }
  EXPECT_INPUT_ERROR(device.for_ranges(99, [](auto, auto) { throw InputError("inside"); }),
                     "inside");
  EXPECT_INPUT_ERROR(Device::cpu(-1), "threads");
}

/// CUDA gives more than 48 KiB only on request.
TEST(Device, SeveralLaunchOneKernelAtOnceWithUnlikeSharedMemory) {
  int const launches = test::reducible(2000);
  std::vector<std::future<int>> counts;
  for (std::size_t const kibibytes : {1, 50, 56, 64}) {
    counts.push_back(std::async(std::launch::async, [=] {
      Buffer<int> count{test::new_device(), std::vector{0}};
      for (int i = 0; i < launches; ++i) test::count_through_shared_memory(count, kibibytes * 1024);
      return count.read(0);
    }));
  }
  for (auto& count : counts) EXPECT_EQ(count.get(), launches);
}

TEST(AtomicFile, LeavesTheOlderFileUntilItIsCommitted) {
  test::TemporaryFolder const folder;
  test::write_file(folder / "file", "old");
  {
    AtomicFile const abandoned{folder / "file"};
    test::write_file(abandoned.temporary_path(), "half");
  }
  EXPECT_EQ(test::read_file(folder / "file"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator{folder.path()}, {}), 1);
  AtomicFile{folder / "file"}.commit("new");
  EXPECT_EQ(test::read_file(folder / "file"), "new");
  EXPECT_INPUT_ERROR(AtomicFile{folder / "absent/file"}, "absent/file");
}

}  // namespace
}  // namespace wellspring
