#include "checks.hpp"
#include "peaks/mixture.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::test {
namespace {

/// Equal Gaussians of unit width.
std::vector<double> sample_of(std::vector<std::vector<double>> const& centres, std::uint64_t seed) {
  Rng rng{seed, Stage::user, 0};
  std::vector<double> points;
  for (std::size_t i = 0; i < 1024; ++i) {
    for (double const centre : centres[i % centres.size()]) {
      double const radius = std::sqrt(-2 * std::log(rng.uniform()));
      points.push_back(centre + radius * std::cos(2 * pi * rng.uniform()));
    }
  }
  return points;
}

TEST(Peaks, AreFoundWhereOneMapWouldCrossThem) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    auto const count = [&](std::vector<std::vector<double>> const& centres) {
      return bases::detail::find_peaks(sample_of(centres, seed), 4).size();
    };
    EXPECT_EQ(count({{0, 0, 0, 0}, {6, -6, 6, 6}}), 2);
    EXPECT_EQ(count({{0, 0, 0, 0}, {5, 5, 5, 5}, {20, 20, -20, 20}}), 3);
    EXPECT_EQ(count({{0, 0, 0, 0}}), 0);
    EXPECT_EQ(count({{0, 0, 0, 0}, {9, 0, 0, 0}}), 0) << "one axis tells them apart";
  }
}

TEST(Peaks, GetAMapEachAndFarSmallerErrors) {
  Formula const peaks{Shape::two_peaks, 8, 50};
  auto const integrand =
      fused(peaks, {},
            {{"x", Axis::linear(2, 0, 1)}, {"xy", Axis::linear(1, 0, 1), Axis::linear(1, 0, 1)}});
  bases::Options options = fixed(400'000);
  bases::Result const split = integrate(integrand, options).result;
  EXPECT_TRUE(agrees(split.integral, exact_integral(peaks)));
  EXPECT_TRUE(agrees(split.histograms[0].cell(1), exact_integral(peaks) / 2));
  EXPECT_EQ(split.iterations.size(), 10);
  EXPECT_EQ(split.components.size(), 1);
  options.sampler = bases::Sampling::vegas;
  EXPECT_LT(3 * split.integral.error, integrate(integrand, options).result.integral.error);
}

TEST(Peaks, HaveHonestErrors) {
  Formula const peaks{Shape::two_peaks, 3, 200};
  auto const integrand = fused(peaks);
  bases::Options options = fixed(250'000, 3, 2);
  options.adapt_calls = 5000;
  Moments pulls;
  for (options.seed = 0; options.seed < seeds_for_pulls() / 6; ++options.seed) {
    bases::Result const result = integrate(integrand, options).result;
    ASSERT_GT(result.calls, 600'000) << "the peaks were not found";
    pulls.add((result.integral.value - exact_integral(peaks)) / result.integral.error);
  }
  pulls.expect_standard_normal("a map for each peak");
}

}  // namespace
}  // namespace wellspring::test
