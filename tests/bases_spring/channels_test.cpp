#include "checks.hpp"
#include "resonances.hpp"
#include "several.hpp"

namespace wellspring::test {
namespace {

using bases::Goal;
using bases::MultiChannelIntegrand;
using bases::Options;

constexpr Resonance low{{0.2, 1e-5}, 1};
constexpr Resonance high{{0.7, 1e-3}, 3};

double marginal(double x) { return (low.line.cumulative(x) + 3 * high.line.cumulative(x)) / 4; }

/// Wider than the peaks, and off their centres.
std::vector<std::shared_ptr<bases::Mapping>> rough_mappings() {
  return {mapping_for({0.200005, 2e-5}), mapping_for({0.7003, 1.5e-3})};
}

TEST(Channels, FindPeaksThatTheMapAloneCannotAndLearnTheirWeights) {
  auto const function = two_resonances(low, high);
  MultiChannelIntegrand integrand{*function, {mapping_for(low.line), mapping_for(high.line)}};
  auto const grid = bases::integrate(device(), integrand, {.precision = 1e-4});
  EXPECT_TRUE(agrees(grid.result.integral, 4));
  EXPECT_LT(grid.result.calls, 300'000);
  EXPECT_THAT(grid.channel_weights,
              testing::Pointwise(testing::DoubleNear(0.01), {0.0, 0.25, 0.75}));
}

TEST(Channels, HaveHonestErrors) {
  auto const function = two_resonances(low, high);
  MultiChannelIntegrand integrand{*function, rough_mappings()};
  expect_honest_errors("two channels", integrand, 4, fixed(irreducible(1500), 3, 3));
  expect_honest_errors("two channels, quasi-random", integrand, 4,
                       quasi(fixed(irreducible(512), 3, 16)));
}

TEST(Channels, MayMissPartOfTheBoxOrLeaveIt) {
  Resonance const wide{{0.3, 0.1}, 1};
  auto const function = two_resonances(wide, high);
  MultiChannelIntegrand integrand{
      *function, {mapping_for({0.7, 1e-3, {0.6, 0.8}}), mapping_for({0.3, 0.1, {-1, 0.4}})}};
  EXPECT_TRUE(agrees(bases::integrate(device(), integrand).result.integral, 4));
}

TEST(Channels, OnInfiniteAndReversedLimits) {
  bases::Interval const all{-infinity, infinity};
  Resonance const far{{1e4, 0.1, all}, 1};
  Resonance const near{{0, 1, all}, 2};
  auto const function = two_resonances(far, near, {all, {infinity, -infinity}, all});
  MultiChannelIntegrand integrand{*function, {mapping_for(far.line)}};
  auto const result = bases::integrate(device(), integrand, {.precision = 3e-3}).result;
  EXPECT_TRUE(agrees(result.integral, -3));
}

TEST(Channels, EventsAndHistogramsAreInTheIntegrandsCoordinates) {
  TemporaryFolder const folder;
  auto const function = two_resonances(low, high, {}, {{"x", Axis::linear(1, 0.2, 0.701)}});
  MultiChannelIntegrand integrand{*function, rough_mappings()};
  for (Options const& options : {Options{}, fixed(256, 1, 1, Goal::events)}) {
    auto const made = bases::integrate(device(), integrand, options);
    EXPECT_TRUE(agrees(made.result.histograms[0].cell(1), 4 * (marginal(0.701) - marginal(0.2))));
    save_grid(made, folder / "grid.h5");
    MultiChannelIntegrand fresh{*function, rough_mappings()};
    auto const events =
        spring::sample(device(), fresh, bases::load_grid(folder / "grid.h5"), statistics(20'000));
    for (int axis = 0; axis < 3; ++axis) EXPECT_LT(kolmogorov(events, axis, marginal), 2.2);
    EXPECT_TRUE(agrees(events.statistics.integral, 4));
    EXPECT_INPUT_ERROR(spring::sample(device(), *function, made, 1), "another integrand");
  }
}

TEST(Channels, AreTheSameForAnyBatchAndStartFromAGrid) {
  auto const function = two_resonances(low, high);
  MultiChannelIntegrand integrand{*function, rough_mappings()};
  Options options = fixed(3000, 3, 2, Goal::events);
  auto const grid = bases::integrate(device(), integrand, options);
  options.batch = 96;
  EXPECT_EQ(numbers_of(bases::integrate(device(), integrand, options)), numbers_of(grid));
  options.start = &grid;
  options.adapt_iterations = 0;
  EXPECT_EQ(bases::integrate(device(), integrand, options).channel_weights, grid.channel_weights);
}

TEST(Channels, RefuseADensityThatWouldGiveAWrongIntegral) {
  auto const function = two_resonances(low, high);
  auto const run = [&](Line const& line, Mistake mistake, bases::ChannelSettings settings = {}) {
    MultiChannelIntegrand integrand{
        *function, {mapping_for(low.line), mapping_for(line, mistake)}, settings};
    return bases::integrate(device(), integrand, fixed(4000)).result.integral;
  };
  EXPECT_INPUT_ERROR(run(high.line, {.factor = 1.001}), "channel 2 is not that of its mapping");
  EXPECT_INPUT_ERROR(run(high.line, {.factor = -1}), "must be 0 or more");
  EXPECT_INPUT_ERROR(run({0.7, 0.01, {0.5, 1}}, {.forgets_range = true}),
                     "wherever the mapping does not reach");
  EXPECT_FALSE(agrees(run(high.line, {.factor = 2}, {.check_densities = false}), 4));
}

TEST(Channels, RefuseWhatDoesNotFit) {
  EXPECT_INPUT_ERROR(MultiChannelIntegrand(*four_functions(), rough_mappings()),
                     "has 3 dimensions, and the integrand 2");
  EXPECT_INPUT_ERROR(MultiChannelIntegrand(*batched(mixed_sum()), {}), "one component, and not 5");
}

}  // namespace
}  // namespace wellspring::test
