#include <map>

#include "checks.hpp"
#include "sobol.hpp"

namespace wellspring::test {
namespace {

using bases::Goal;
using bases::Options;
using bases::detail::SobolView;
using testing::IsEmpty;

std::uint32_t fraction(SobolView sobol, int dimension, std::uint32_t index) {
  return reverse_bits(sobol.digits(dimension, index)) >> 32;
}

/// From scipy.stats.qmc.Sobol(101, scramble=False, bits=32), in SciPy 1.17.
TEST(Sobol, HasJoeAndKuosPoints) {
  auto const tables = bases::detail::sobol_tables(101);
  std::map<int, std::uint32_t> const expected{{0, 599644160},   {1, 2792044544},  {2, 828979200},
                                              {7, 3054065664},  {19, 2297792512}, {52, 3206998016},
                                              {100, 1983154176}};
  for (auto const& [dimension, value] : expected) {
    EXPECT_EQ(fraction({tables.data()}, dimension, 1818052), value) << dimension;
  }
}

TEST(Sobol, EveryScrambledAxisHasOnePointInEachSlice) {
  auto const tables = bases::detail::sobol_tables(bases::max_dimension);
  constexpr std::uint32_t count = 1 << 14;
  for (int dimension = 0; dimension < bases::max_dimension; dimension += 11) {
    bases::detail::Scramble const scramble{0x1234567 * std::uint64_t(dimension + 1),
                                           0xABCDEF12345 + 2ULL * dimension};
    std::vector<int> slices(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      ++slices[static_cast<std::size_t>(count *
                                        scramble(SobolView{tables.data()}.digits(dimension, i)))];
    }
    EXPECT_EQ(std::ranges::min(slices), 1) << dimension;
  }
}

TEST(Quasi, HasHonestErrors) {
  Options const options = quasi(fixed(irreducible(1024), 3, 16));
  for (Formula const formula :
       {Formula{Shape::peak, 4, 30}, {Shape::ramps, 8}, {Shape::ball, 3, 0.8}}) {
    expect_honest_errors(fmt::format("quasi-random points in {}-D", formula.dimension),
                         *fused(formula), exact_integral(formula), options);
  }
  expect_honest_errors("quasi-random points for a sum", *batched(mixed_sum()),
                       exact_integral(mixed_sum()), options);
}

TEST(Quasi, HasHonestErrorsWhenStoppingAtAPrecision) {
  Formula const formula{Shape::peak, 3, 10};
  expect_honest_errors(
      "quasi-random points, with automatic calls", *fused(formula), exact_integral(formula),
      quasi({.goal = Goal::integral, .precision = 5e-4 / irreducible(1), .adapt_iterations = 0}));
}

TEST(Quasi, ConvergesFasterThanRandomPoints) {
  Formula const formula{Shape::peak, 4, 3};
  auto const error = [&](Options const& options) {
    auto const result = integrate(fused(formula), options).result;
    EXPECT_TRUE(agrees(result.integral, exact_integral(formula)));
    EXPECT_THAT(result.warnings, IsEmpty());
    return result.integral.error;
  };
  double const large = error(quasi(fixed(1 << 16, 0, 16)));
  EXPECT_LT(large, error(quasi(fixed(1 << 10, 0, 16))) / 64);
  EXPECT_LT(large, error(fixed(1 << 16, 0, 16)) / 20);
}

TEST(Quasi, ReachesAHighPrecisionThroughTheMap) {
  Formula const formula{Shape::peak, 3, 400};
  auto const result =
      integrate(fused(formula), quasi({.goal = Goal::integral, .precision = 3e-6})).result;
  EXPECT_TRUE(agrees(result.integral, exact_integral(formula)));
  EXPECT_LE(result.integral.error, 3e-6 * result.integral.value);
  EXPECT_LT(result.calls, 50'000'000);
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST(Quasi, TheErrorIsTheScramblesScatter) {
  auto const result = integrate(fused({Shape::ramps, 3}), quasi(fixed(1500, 0, 11))).result;
  Moments scrambles;
  for (auto const& row : result.iterations) scrambles.add(row.estimate.value - 1);
  EXPECT_EQ(result.calls, 11 * 1024);
  EXPECT_NEAR(result.integral.value, 1 + scrambles.mean(), 1e-14);
  // The 84.13% quantile of Student's t for 10 degrees of freedom.
  EXPECT_NEAR(result.integral.error / (scrambles.width() / std::sqrt(10)), 1.0526, 2e-4);
}

TEST(Quasi, InManyDimensions) {
  for (int const dimension : {100, 150}) {
    Formula const formula{Shape::peak, dimension, 0.5};
    auto const result = integrate(batched({formula}), quasi(fixed(2048, 0, 16))).result;
    EXPECT_TRUE(agrees(result.integral, exact_integral(formula)));
  }
}

TEST(Quasi, FillsHistogramsAndMakesEventsForAnyBatch) {
  Formula const ramps{Shape::ramps, 2};
  auto const integrand = batched({ramps}, {.histograms = {{"x", Axis::linear(3, 0, 0.9)}}});
  Options options = quasi(fixed(4096, 2, 16, Goal::events));
  auto const grid = integrate(integrand, options);
  for (int bin = 1; bin <= 3; ++bin) {
    EXPECT_TRUE(agrees(grid.result.histograms[0].cell(bin), 0.09 * (2 * bin - 1)));
  }
  auto const events = spring::sample(device(), *integrand, grid, statistics(20'000));
  EXPECT_LT(kolmogorov(events, 1, [](double x) { return x * x; }), 2.2);
  EXPECT_GT(events.statistics.efficiency, 0.5);
  options.batch = 96;
  EXPECT_EQ(numbers_of(integrate(integrand, options)), numbers_of(grid));
}

TEST(Quasi, DegenerateInput) {
  auto const constant = integrate(fused({Shape::constant, 2, 3}), quasi({})).result;
  EXPECT_TRUE(agrees(constant.integral, 3));
  EXPECT_THAT(constant.warnings, IsEmpty());
  EXPECT_THAT(integrate(fused({Shape::constant, 1, 0}), quasi({})).result.warnings,
              has_warning("zero at all"));
  auto const ramps = fused({Shape::ramps, 2});
  EXPECT_THAT(integrate(ramps, quasi(fixed(256, 1, 3))).result.warnings,
              has_warning("only 3 scrambles"));
  EXPECT_INPUT_ERROR(integrate(ramps, quasi(fixed(256, 1, 1))), "must be from 2");
  EXPECT_INPUT_ERROR(integrate(ramps, quasi(fixed(std::uint64_t{1} << 33))), "to 4294967296");
}

}  // namespace
}  // namespace wellspring::test
