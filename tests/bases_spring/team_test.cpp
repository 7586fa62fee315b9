#include <random>

#include "checks.hpp"
#include "resonances.hpp"
#include "ridges.hpp"
#include "several.hpp"
#include "support/thread_team.hpp"

namespace wellspring::test {
namespace {

using bases::Goal;
using bases::Options;

std::string bytes_of_grid(bases::Grid grid) {
  State state;
  bases::transfer(state, grid);
  return state.bytes();
}

struct Case {
  char const* name;
  std::function<bases::Grid(Device const&, Options const&)> integrate;
  Options options;
};

template <class Make>
Case case_of(char const* name, Options const& options, Make const& make) {
  return {name,
          [make](Device const& device, Options const& own) {
            return bases::integrate(device, *make(), own);
          },
          options};
}

bases::Grid integrate_channels(Device const& device, Options const& options) {
  auto const function = two_resonances({{0.2, 1e-4}, 1}, {{0.7, 1e-3}, 3});
  bases::MultiChannelIntegrand integrand{*function,
                                         {mapping_for({0.2, 2e-4}), mapping_for({0.7, 2e-3})}};
  return bases::integrate(device, integrand, options);
}

std::vector<Case> cases() {
  Options const for_events{.precision = 0.01, .overweight_share = 0.01};
  Options const for_integral{.goal = Goal::integral, .precision = 0.005};
  Options coarse = fixed(40'000, 3, 3, Goal::events);
  coarse.bins = 16;
  std::vector<HistogramSpec> const histograms{{"x", Axis::linear(5, 0, 1)},
                                              {"xy", Axis::linear(2, 0, 1), Axis::linear(3, 0, 1)}};
  return {
      case_of("fused", for_events,
              [=] { return fused({Shape::two_peaks, 3, 100}, {}, histograms); }),
      case_of("in another unit", for_integral, [] { return fused({Shape::cosine, 1, 2, 1e-200}); }),
      case_of("components", for_events,
              [=] {
                return batched({{Shape::ball, 3, 0.7}, {Shape::dice, 2, 0.3, -1}},
                               {histograms, true});
              }),
      case_of("several", for_integral, [] { return four_functions({1e250, -3, 1, 1e-250}); }),
      case_of("quasi-random", quasi({.precision = 1e-3, .overweight_share = 0.01}),
              [] { return batched({{Shape::peak, 2, 30}}); }),
      case_of("screened", coarse, [] { return std::make_unique<Ridges>(Ridges::Features::exact); }),
      case_of("peaks",
              {.goal = Goal::integral,
               .precision = 0,
               .iterations = 5,
               .calls = 100'000,
               .adapt_iterations = 3,
               .adapt_calls = 10'000},
              [] { return fused({Shape::two_peaks, 3, 200}); }),
      {"channels", integrate_channels, for_events}};
}

TEST(Ranks, AllGetTheGridOfOneWhateverTheirBatches) {
  for (Case const& one : cases()) {
    std::string const alone = bytes_of_grid(one.integrate(device(), one.options));
    run_on_ranks(3, [&](Team const& team) {
      Options options = one.options;
      options.team = team;
      options.batch = 5000 * team.rank();
      EXPECT_TRUE(bytes_of_grid(one.integrate(new_device(), options)) == alone) << one.name;
    });
  }
}

TEST(Ranks, AllMeetAValueThatIsNotFinite) {
  run_on_ranks(3, [](Team const& team) {
    auto const integrand = fused({Shape::corner, 2, NAN});
    EXPECT_THAT(
        [&] { bases::integrate(new_device(), *integrand, {.calls = 100'000, .team = team}); },
        testing::ThrowsMessage<Error>(testing::HasSubstr("not finite")));
  });
}

TEST(Checkpoints, LeadToTheUnbrokenGridFromAnyBatchWithAnyRanks) {
  std::mt19937 random{8};
  for (Case const& one : cases()) {
    std::string saved, finished;
    int stops = 0;
    for (; finished.empty(); ++stops) {
      unsigned const batches = 1 + random() % 4;
      std::size_t const batch = 1000 + random() % 3000;
      std::string const start = saved;
      try {
        run_on_ranks(static_cast<int>(1 + random() % 3), [&](Team const& team) {
          Options options = one.options;
          options.team = team;
          options.batch = batch;
          State resumed{start};
          if (stops > 0) options.resume = &resumed;
          options.checkpoint = [&, left = batches](StateSaver const& save) mutable {
            if (--left > 0) return;
            State state;
            save(state);
            if (team.is_root()) saved = state.bytes();
            throw Stopped("as planned");
          };
          auto const grid = one.integrate(new_device(), options);
          if (team.is_root()) finished = bytes_of_grid(grid);
        });
      } catch (Stopped const&) {
        ASSERT_NE(saved, start);
      }
    }
    EXPECT_GT(stops, 3) << one.name;
    EXPECT_TRUE(finished == bytes_of_grid(one.integrate(device(), one.options))) << one.name;
  }
}

TEST(Checkpoints, LeadToTheUnbrokenLearnedGrid) {
  Options options{.sampler = bases::Sampling::learned, .precision = 0.02, .overweight_share = 0.03};
  Ridges ridges{Ridges::Features::exact};
  std::vector<std::string> states;
  options.checkpoint = [&](StateSaver const& save) {
    State state;
    save(state);
    states.push_back(state.bytes());
  };
  std::string const unbroken = bytes_of_grid(bases::integrate(device(), ridges, options));
  // Those of the training are the largest: go on from late in it, and from just after it.
  std::size_t last = states.size() - 1;
  auto const largest = std::ranges::max(states, {}, &std::string::size).size();
  while (states[last].size() < largest) --last;
  options.checkpoint = {};
  for (std::size_t const from : {last - 3, last + 1}) {
    run_on_ranks(2, [&](Team const& team) {
      State resumed{states[from]};
      Options own = options;
      own.resume = &resumed;
      own.team = team;
      own.batch = 1000 + 3000 * team.rank();
      Ridges again{Ridges::Features::exact};
      EXPECT_TRUE(bytes_of_grid(bases::integrate(new_device(), again, own)) == unbroken) << from;
    });
  }
}

TEST(Memory, LimitMakesBatchesSmallerAndChangesNoResult) {
  Case const one = cases()[2];
  Device const tight = new_device();
  tight.limit_memory(4 << 20);
  EXPECT_TRUE(bytes_of_grid(one.integrate(tight, one.options)) ==
              bytes_of_grid(one.integrate(device(), one.options)));
  EXPECT_EQ(tight.memory_room(), 4 << 20);
  Buffer<char> const most{tight, 3 << 20};
  EXPECT_THROW((Buffer<char>{tight, 2 << 20}), OutOfMemory);
}

}  // namespace
}  // namespace wellspring::test
