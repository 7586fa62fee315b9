#include "several.hpp"

#include <limits>

#include "checks.hpp"

namespace wellspring::test {
namespace {

using bases::Goal;
using bases::Options;
using testing::IsEmpty;

constexpr std::array<double, 4> exact{0.5, 0.5, 1, 1};

TEST(Several, EachReachesThePrecisionWhateverItsSize) {
  std::array<double, 4> const factors{1e250, -3, 1, 1e-250};
  for (Options const& options : {Options{.precision = 5e-4}, quasi({.precision = 5e-4})}) {
    auto const result = integrate(four_functions(factors), options).result;
    ASSERT_EQ(result.integrals.size(), 4);
    for (int i = 0; i < 4; ++i) {
      EXPECT_TRUE(agrees(result.integrals[i], exact[i] * factors[i])) << i;
      EXPECT_LE(result.integrals[i].error, 5e-4 * std::abs(result.integrals[i].value)) << i;
    }
    EXPECT_EQ(result.integral.value, result.integrals[0].value);
    EXPECT_THAT(result.warnings, IsEmpty());
  }
}

TEST(Several, TheMapServesTheSmallestToo) {
  auto const integrand = four_functions({1, 1, 1, 1e-30});
  auto const error = [&](int adaptations) {
    return integrate(integrand, fixed(10'000, adaptations)).result.integrals[3].error;
  };
  EXPECT_LT(error(5), error(0) / 3);
}

TEST(Several, TheCovarianceOfASumAddsUp) {
  for (Options const& options : {fixed(2000), quasi(fixed(2000, 3, 10))}) {
    auto const result = integrate(four_functions(), options).result;
    for (int i = 0; i < 4; ++i) {
      EXPECT_NEAR(result.covariance(i, 0) + result.covariance(i, 1), result.covariance(i, 2),
                  1e-9 * result.integrals[i].error * result.integrals[2].error);
      EXPECT_DOUBLE_EQ(result.covariance(i, 1), result.covariance(1, i));
    }
  }
}

TEST(Several, TheCovarianceGivesHonestErrorsOfCombinations) {
  for (Options options : {fixed(irreducible(1500), 3, 3), quasi(fixed(irreducible(512), 3, 16))}) {
    Moments differences;
    Moments peaks;
    for (options.seed = 0; options.seed < seeds_for_pulls(); ++options.seed) {
      auto const result = integrate(four_functions(), options).result;
      double const variance =
          result.covariance(0, 0) - 2 * result.covariance(0, 1) + result.covariance(1, 1);
      differences.add((result.integrals[0].value - result.integrals[1].value) /
                      std::sqrt(variance));
      peaks.add((result.integrals[3].value - 1) / result.integrals[3].error);
    }
    differences.expect_standard_normal("a difference of two integrands");
    peaks.expect_standard_normal("the last of four integrands");
  }
}

TEST(Several, ABatchIntegrandWithComponentsAndAFirstStage) {
  for (int const count : {2, 20, bases::max_values}) {
    Options options = fixed(count > 100 ? 1024 : 4000, 2, 2);
    auto const grid = integrate(cut_moments(count), options);
    for (int k = 0; k < std::min(count, 20); ++k) {
      EXPECT_TRUE(agrees(grid.result.integrals[k], std::pow(0.5, k + 1) / (k + 1))) << k;
    }
    EXPECT_TRUE(agrees(grid.result.components[1], 0.05));
    options.batch = 96;
    EXPECT_EQ(numbers_of(integrate(cut_moments(count), options)), numbers_of(grid));
  }
  EXPECT_INPUT_ERROR(integrate(cut_moments(0)), "number of integrands is 0");
  EXPECT_INPUT_ERROR(integrate(cut_moments(257)), "from 1 to 256");
}

TEST(Several, OneThatIsZeroIsNamedAndHoldsNothingUp) {
  auto const result = integrate(four_functions({0, 1, 0, 1})).result;
  EXPECT_TRUE(agrees(result.integrals[3], 1));
  EXPECT_EQ(result.integrals[2].error, 0);
  EXPECT_LT(result.calls, 5'000'000);
  EXPECT_THAT(result.warnings,
              testing::ElementsAre(testing::StartsWith("integrand 0: "),
                                   testing::StartsWith("integrand 2: it was zero")));
}

TEST(Several, AnyValueThatIsNotFiniteIsAnError) {
  auto const integrand = four_functions({1, 1, 1, 1}, std::numeric_limits<double>::quiet_NaN());
  Options options = fixed(20'000);
  EXPECT_THAT([&] { integrate(integrand, options); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("not finite")));
  options.skip_non_finite = true;
  auto const result = integrate(integrand, options).result;
  EXPECT_TRUE(agrees(result.integrals[2], 1 - 1.25e-4));
  EXPECT_THAT(result.warnings, has_warning("not finite"));
}

TEST(Several, EventsFollowTheFirstAndTheFileHoldsAll) {
  TemporaryFolder const folder;
  auto const integrand = four_functions();
  auto const grid = integrate(integrand, fixed(10'000, 4, 3, Goal::events));
  save_grid(grid, folder / "grid.h5");
  auto const loaded = bases::load_grid(folder / "grid.h5");
  EXPECT_EQ(numbers_of(loaded), numbers_of(grid));
  auto const events = spring::sample(device(), *integrand, loaded, statistics(20'000));
  EXPECT_LT(kolmogorov(events, 0, [](double x) { return x * x; }), 2.2);
  EXPECT_LT(kolmogorov(events, 1, [](double y) { return y; }), 2.2);
}

}  // namespace
}  // namespace wellspring::test
