#include "checks.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::test {
namespace {

using bases::Goal;
using bases::Interval;

constexpr Interval everything{-infinity, infinity};

TEST(InfiniteLimits, OnEitherSideAndInEitherOrder) {
  double const half = std::sqrt(pi) / 2;
  std::vector<std::pair<Interval, double>> const cases{{everything, 2 * half},
                                                       {{infinity, -infinity}, -2 * half},
                                                       {{0, infinity}, half},
                                                       {{3, infinity}, half * std::erfc(3)},
                                                       {{infinity, -2}, -half * std::erfc(-2)},
                                                       {{-infinity, -1}, half * std::erfc(1)},
                                                       {{0.5, -infinity}, -half * std::erfc(-0.5)}};
  for (auto const& [limits, exact] : cases) {
    for (auto const& options : {bases::Options{}, quasi({})}) {
      auto const result = integrate(fused({Shape::half_bell, 2}, {limits, {1, 3}}), options).result;
      EXPECT_TRUE(agrees(result.integral, 2 * exact));
      EXPECT_LT(result.integral.error, 2e-3 * std::abs(exact));
      EXPECT_THAT(result.warnings, testing::IsEmpty());
    }
  }
}

TEST(InfiniteLimits, PowerTailsAtAnyScale) {
  for (double const lower : {1e-6, 1.0, 1e12}) {
    auto const result = integrate(fused({Shape::power, 1, -2.5}, {{lower, infinity}})).result;
    EXPECT_TRUE(agrees(result.integral, std::pow(lower, -1.5) / 1.5)) << lower;
  }
}

TEST(InfiniteLimits, ADivergentIntegralWarns) {
  auto const result =
      integrate(fused({Shape::power, 1, -1}, {{1, infinity}}), fixed(10'000)).result;
  EXPECT_THAT(result.warnings, testing::Not(testing::IsEmpty()));
}

TEST(InfiniteLimits, HaveHonestErrors) {
  expect_honest_errors("a Gaussian in all of 4-D space",
                       *fused({Shape::peak, 4, 0.3}, std::vector(4, everything)), square(pi / 0.3),
                       fixed(irreducible(3000), 4, 4));
}

TEST(InfiniteLimits, InSinglePrecision) {
  auto const integrand = fused_float({Shape::half_bell, 2}, {{1, infinity}, {}});
  EXPECT_TRUE(agrees(integrate(integrand).result.integral, std::sqrt(pi) / 2 * std::erfc(1)));
}

TEST(InfiniteLimits, SamplesFollowTheMarginalsThroughAFile) {
  TemporaryFolder const folder;
  auto const integrand = fused({Shape::peak, 2, 0.1}, {everything, {0.5, infinity}});
  for (auto const& options : {bases::Options{}, fixed(64, 1, 1, Goal::events)}) {
    save_grid(integrate(integrand, options), folder / "grid.h5");
    auto const events = spring::sample(device(), *integrand, bases::load_grid(folder / "grid.h5"),
                                       statistics(20'000));
    auto const half = [](double x) { return std::erf(std::sqrt(0.1) * (x - 0.5)); };
    EXPECT_LT(kolmogorov(events, 0, [&](double x) { return (1 + half(x)) / 2; }), 2.2);
    EXPECT_LT(kolmogorov(events, 1, half), 2.2);
    EXPECT_TRUE(agrees(events.statistics.integral, pi / 0.2));
  }
}

}  // namespace
}  // namespace wellspring::test
