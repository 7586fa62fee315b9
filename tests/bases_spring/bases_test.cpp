#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "checks.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::test {
namespace {

using bases::Goal;
using bases::Options;
using testing::IsEmpty;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

bool edges_rise(bases::Map const& map) {
  for (std::size_t i = 0; i < map.edges.size(); ++i) {
    int const place = static_cast<int>(i % (map.bins + 1));
    if (place == 0 ? map.edges[i] != 0 : !(map.edges[i - 1] < map.edges[i])) return false;
    if (place == map.bins && map.edges[i] != 1) return false;
  }
  return true;
}

void expect_honest_errors(std::string const& name, std::vector<Formula> const& formulas,
                          Options const& options) {
  auto const integrand = formulas.size() == 1 ? fused(formulas[0]) : batched(formulas);
  test::expect_honest_errors(name, *integrand, exact_integral(formulas), options);
}

TEST(Pulls, WithFixedCalls) {
  Options const options = fixed(irreducible(3000), 4, 4);
  expect_honest_errors("a 4-D peak", {{Shape::peak, 4, 100}}, options);
  expect_honest_errors("a 3-D ball", {{Shape::ball, 3, 0.8}}, options);
  expect_honest_errors("a sum of five components", mixed_sum(), options);
}

TEST(Pulls, WhenStoppingAtAPrecision) {
  Options options{.precision = 0.02 / std::sqrt(irreducible(1)), .overweight_share = 0.01};
  expect_honest_errors("a cut ridge, with automatic calls", {{Shape::ridge, 2, 0.01}}, options);
  // Small iterations, so that the stop really is decided by the result's own points.
  options = {.goal = Goal::integral,
             .precision = 0.01,
             .iterations = 1000,
             .calls = 512,
             .adapt_iterations = 0};
  expect_honest_errors("a skewed integrand, stopped early", {{Shape::ramps, 8}}, options);
}

TEST(Integrate, ReachesThePrecisionByDefault) {
  double const precision = 2e-3 / std::sqrt(irreducible(1));
  for (Formula const formula : {Formula{Shape::cosine, 2, 1},
                                {Shape::peak, 8, 625},
                                {Shape::two_peaks, 4, 100},
                                {Shape::ball, 8, 1}}) {
    auto const result = integrate(fused(formula), {.precision = precision}).result;
    EXPECT_TRUE(agrees(result.integral, exact_integral(formula)));
    EXPECT_LE(result.integral.error, precision * result.integral.value);
    EXPECT_THAT(result.warnings, IsEmpty());
  }
}

TEST(Integrate, KeepsBothOfTwoFarPeaks) {
  Formula const formula{Shape::two_peaks, 8, 50};
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    auto const result =
        integrate(fused(formula), {.seed = seed, .goal = Goal::integral, .precision = 0.01}).result;
    EXPECT_TRUE(agrees(result.integral, exact_integral(formula)));
  }
}

TEST(Integrate, ReportsEachIteration) {
  std::vector<bases::Iteration> rows;
  Options options = fixed(1001, 3, 4);
  options.progress = [&](bases::Iteration const& row) { rows.push_back(row); };
  auto const result = integrate(fused({Shape::peak, 2, 10}), options).result;
  ASSERT_EQ(rows.size(), 7);
  EXPECT_EQ(result.calls, 7000);
  EXPECT_EQ(rows[2].phase, bases::Phase::adaptation);
  EXPECT_EQ(rows[3].number, 1);
  EXPECT_EQ(rows[6].cumulative.value, result.integral.value);

  double mean = 0, weights = 0, weighted = 0, chi2 = 0;
  for (int i = 3; i < 7; ++i) {
    mean += rows[i].estimate.value / 4;
    weights += std::pow(rows[i].estimate.error, -2);
    weighted += std::pow(rows[i].estimate.error, -2) * rows[i].estimate.value;
  }
  for (int i = 3; i < 7; ++i) {
    chi2 += std::pow((rows[i].estimate.value - weighted / weights) / rows[i].estimate.error, 2);
  }
  EXPECT_NEAR(result.integral.value, mean, 1e-14);
  EXPECT_NEAR(result.chi2_per_dof, chi2 / 3, 1e-6);
  EXPECT_EQ(table_row(rows[6]).size(), bases::table_heading().size());
}

TEST(Integrate, EachPhaseStopsAtItsPrecisionOrLimit) {
  auto const peak = fused({Shape::peak, 4, 100});
  auto const rows =
      integrate(peak, {.goal = Goal::integral, .calls = 5000, .adapt_precision = 0.01})
          .result.iterations;
  auto const last =
      std::ranges::find(rows, bases::Phase::accumulation, &bases::Iteration::phase) - 1;
  EXPECT_LT(last->estimate.error, 0.01 * last->estimate.value);
  EXPECT_GT(last[-1].estimate.error, 0.01 * last[-1].estimate.value);

  auto const result =
      integrate(peak, {.precision = 1e-6, .iterations = 2, .calls = 1000, .adapt_iterations = 3})
          .result;
  EXPECT_EQ(result.iterations.size(), 5);
  EXPECT_THAT(result.warnings, has_warning("at the limit of 2 iterations"));
}

TEST(Integrate, StopsForAnIntegralThatCancels) {
  auto const result = integrate(fused({Shape::cosine, 2, 2 * 3.141592653589793})).result;
  EXPECT_TRUE(agrees(result.integral, 0));
  EXPECT_LT(result.calls, 1'000'000);
  EXPECT_THAT(result.warnings, has_warning("cancels to zero"));
}

TEST(Integrate, StartsFromAnotherGrid) {
  auto const start = integrate(fused({Shape::peak, 4, 300}), fixed(10'000, 8, 1));
  Formula const nearby{Shape::peak, 4, 320};
  Options options = fixed(10'000, 0, 2);
  double const cold = integrate(fused(nearby), options).result.integral.error;
  options.start = &start;
  auto const warm = integrate(fused(nearby), options).result.integral;
  EXPECT_TRUE(agrees(warm, exact_integral(nearby)));
  EXPECT_LT(warm.error, cold / 10);
  EXPECT_INPUT_ERROR(integrate(fused({Shape::peak, 3, 1}), options), "other components");
}

TEST(Integrate, StratifiesOnlyTheAxesAskedFor) {
  auto const error = [](std::vector<int> const& axes) {
    auto const integrand = batched({{Shape::cosine, 6, 3}}, {.stratified = axes});
    return integrate(integrand, fixed(20'000, 0, 1)).result.integral.error;
  };
  EXPECT_LT(error({0}), error({}) / 100);
  EXPECT_LT(error({}), error({3, 1}) / 2);
}

TEST(Integrate, InSinglePrecision) {
  for (Formula const formula : {Formula{Shape::peak, 2, 100}, {Shape::log_by_root, 2}}) {
    EXPECT_TRUE(agrees(integrate(fused_float(formula)).result.integral, exact_integral(formula)));
  }
  // Rounding to float would put many points on x = 1.
  auto const ends = integrate(fused_float({Shape::both_ends, 2})).result.integral;
  EXPECT_NEAR(ends.value, exact_integral({Shape::both_ends, 2}), 0.01);
}

TEST(Components, EachHasItsIntegralHoweverSmall) {
  std::vector<Formula> formulas;
  formulas.reserve(60);
  for (int i = 0; i < 60; ++i)
    formulas.push_back({Shape::ball, 2 + i % 4, 0.9, std::pow(10, -i / 6.0)});
  formulas[7] = {Shape::constant, 3, 0};
  auto const result = integrate(batched(formulas), {.precision = 2e-3}).result;
  double sum = 0;
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    EXPECT_TRUE(agrees(result.components[i], exact_integral(formulas[i]))) << i;
    EXPECT_LE(result.components[i].error, 0.1 * exact_integral(formulas[i])) << i;
    sum += result.components[i].value;
  }
  EXPECT_EQ(result.components[7].value, 0);
  EXPECT_NEAR(sum, result.integral.value, 1e-13);
}

TEST(Components, AFirstStageChangesNothing) {
  std::vector<HistogramSpec> const histograms{{"x", Axis::linear(5, 0, 1)}};
  Options const options = fixed(4000, 3, 2, Goal::events);
  EXPECT_EQ(numbers_of(integrate(batched(mixed_sum(), {histograms, false}), options)),
            numbers_of(integrate(batched(mixed_sum(), {histograms, true}), options)));
}

TEST(Components, BothKindsOfIntegrandSeeTheSamePoints) {
  Formula const formula{Shape::dice, 3, 0.3};
  auto const one = integrate(fused(formula), fixed(5000, 0, 1)).result.integral;
  auto const other = integrate(batched({formula}), fixed(5000, 0, 1)).result.integral;
  EXPECT_NEAR(one.value, other.value, 1e-13);
  EXPECT_NEAR(one.error, other.error, 1e-13);
}

TEST(Histograms, BinsHaveTheirIntegralsAndHonestErrors) {
  std::vector<HistogramSpec> const specs{
      {"x", Axis::linear(7, 0.1, 0.83)},
      {"xy", Axis::linear(3, 0, 0.9), Axis::linear(2, 0.2, 0.7)}};
  auto const share = [](Axis const& axis, std::size_t cell) {
    return std::pow(cell < axis.edges.size() ? axis.edges[cell] : 1, 2) -
           std::pow(cell > 0 ? axis.edges[cell - 1] : 0, 2);
  };
  Formula const ramps{Shape::ramps, 3};
  for (auto const& integrand : {fused(ramps, {}, specs), batched({ramps}, {specs})}) {
    Moments pulls;
    Options options = fixed(irreducible(4000), 2, 2);
    for (options.seed = 0; options.seed < 50; ++options.seed) {
      auto const histograms = integrate(integrand, options).result.histograms;
      for (std::size_t x = 0; x < specs[0].x.cells(); ++x) {
        auto const [value, error] = histograms[0].cell(x);
        pulls.add((value - share(specs[0].x, x)) / error);
      }
      for (std::size_t cell = 0; cell < specs[1].cells(); ++cell) {
        std::size_t const x = cell % specs[1].x.cells(), y = cell / specs[1].x.cells();
        EXPECT_TRUE(agrees(histograms[1].cell(x, y), share(specs[1].x, x) * share(specs[1].y, y)));
      }
    }
    EXPECT_NEAR(pulls.mean(), 0, 0.15);
    EXPECT_NEAR(pulls.width(), 1, 0.12);
  }
}

TEST(Histograms, AHundredLeaveTheTotalAloneAndAddUpToIt) {
  std::vector<HistogramSpec> specs;
  for (int i = 1; i <= 100; ++i) {
    specs.push_back({std::to_string(i), Axis::linear(i, 0.1, 0.9),
                     i % 2 == 0 ? Axis::linear(3, 0, 0.5) : Axis{}});
  }
  auto const plain = integrate(batched(mixed_sum()), fixed(4000)).result.integral;
  auto const result = integrate(batched(mixed_sum(), {specs}), fixed(4000)).result;
  EXPECT_EQ(result.integral.value, plain.value);
  EXPECT_EQ(result.integral.error, plain.error);
  ASSERT_EQ(result.histograms.size(), 100);
  for (auto const& histogram : result.histograms) {
    double sum = 0;
    for (auto const& cell : histogram.cells) sum += cell.value;
    EXPECT_NEAR(sum, plain.value, 1e-13);
  }

  Formula const peak{Shape::peak, 3, 20};
  EXPECT_EQ(integrate(fused(peak, {}, {specs[0], specs[1]}), fixed(4000)).result.integral.value,
            integrate(fused(peak), fixed(4000)).result.integral.value);
  EXPECT_INPUT_ERROR(fused(peak, {}, {specs[0]}), "need 1 observables");
}

TEST(Reproducibility, AnyBatchAndThreadCountAtAnyMagnitude) {
  std::vector<HistogramSpec> const specs{{"x", Axis::linear(5, 0, 1)},
                                         {"xy", Axis::linear(2, 0, 1), Axis::linear(2, 0, 1)}};
  Options options = fixed(reducible(18'002), 2, 2, Goal::events);
  options.overweight_share = is_reduced() ? 0.1 : 0.01;
  for (double const factor : {1e-290, 1.0, 1e290}) {
    for (auto const& integrand : {batched(mixed_sum(factor), {specs, true}),
                                  fused({Shape::two_peaks, 3, 20, factor}, {}, specs)}) {
      options.batch = 0;
      auto const expected = numbers_of(integrate(integrand, options));
      for (int const batch : {32, 1000, 16384}) {
        options.batch = batch;
        EXPECT_EQ(numbers_of(integrate(integrand, options)), expected) << batch << " " << factor;
      }
      options.batch = 1000;
      EXPECT_EQ(numbers_of(bases::integrate(Device::cpu(1), *integrand, options)),
                numbers_of(bases::integrate(Device::cpu(2), *integrand, options)));
    }
    if (is_reduced()) break;
  }
}

TEST(Reproducibility, CpuAndGpuAgree) {
  SKIP_WITHOUT_GPU();
  for (auto const& integrand : {batched(mixed_sum()), fused({Shape::peak, 8, 50})}) {
    auto const cpu = bases::integrate(Device::cpu(), *integrand, fixed(100'000)).result;
    auto const gpu = bases::integrate(Device::gpu(), *integrand, fixed(100'000)).result;
    auto const first = cpu.iterations[0].estimate;
    EXPECT_NEAR(gpu.iterations[0].estimate.value, first.value, 1e-12 * first.value);
    EXPECT_NEAR(gpu.iterations[0].estimate.error, first.error, 1e-10 * first.error);
    EXPECT_TRUE(agrees({gpu.integral.value, std::hypot(gpu.integral.error, cpu.integral.error)},
                       cpu.integral.value));
    EXPECT_NEAR(gpu.integral.error / cpu.integral.error, 1, 0.3);
  }
}

TEST(Degenerate, Zero) {
  auto const grid = integrate(fused({Shape::constant, 3, 0}));
  EXPECT_EQ(grid.result.integral.value, 0);
  EXPECT_EQ(grid.result.integral.error, 0);
  EXPECT_EQ(grid.result.chi2_per_dof, 0);
  EXPECT_EQ(grid.result.nonzero_calls, 0);
  EXPECT_LT(grid.result.calls, 3'000'000);
  EXPECT_THAT(grid.result.warnings, has_warning("zero at all"));
  EXPECT_TRUE(edges_rise(grid.map));
}

TEST(Degenerate, AThinSlab) {
  auto const slab = fused({Shape::step, 4, 0.001});
  Options options = fixed(1000);
  std::uint64_t const seeds = reducible(100);
  for (options.seed = 0; options.seed < seeds; ++options.seed) {
    auto const grid = integrate(slab, options);
    EXPECT_TRUE(edges_rise(grid.map));
    EXPECT_TRUE(std::isfinite(grid.result.integral.value + grid.result.chi2_per_dof));
    if (grid.result.warnings.empty()) {
      EXPECT_NEAR(grid.result.integral.value, 0.001, 0.0005);
    }
  }
  auto const estimate = integrate(slab, fixed(1'000'000, 2, 1)).result.integral;
  EXPECT_TRUE(agrees(estimate, 0.001));
  EXPECT_LT(estimate.error, 1e-5);
}

TEST(Degenerate, ValuesThatAreNotFinite) {
  for (double const bad : {not_a_number, std::numeric_limits<double>::infinity()}) {
    Formula const formula{Shape::corner, 2, bad};
    for (auto const& integrand : {fused(formula), batched({{Shape::constant, 1, 0}, formula})}) {
      Options options = fixed(200'000, 1, 2);
      EXPECT_THAT([&] { integrate(integrand, options); },
                  testing::ThrowsMessage<Error>(testing::ContainsRegex(
                      "not finite at [0-9]+ of .* 200000 points, first at x = .0.00[0-9]+, 0.00")));
      options.skip_non_finite = true;
      auto const result = integrate(integrand, options).result;
      EXPECT_TRUE(agrees(result.integral, 0.9999));
      EXPECT_LT(result.integral.error, 1e-5);
      EXPECT_GT(result.skipped_calls, 0);
      EXPECT_THAT(result.warnings, has_warning("not finite"));
    }
  }
}

TEST(Degenerate, AConstantOnABox) {
  double const side = std::sqrt(70.0);
  auto const result =
      integrate(fused({Shape::constant, 4, 1}, std::vector<bases::Interval>(4, {-side, side})))
          .result;
  EXPECT_TRUE(agrees(result.integral, 78400));
  EXPECT_LT(result.integral.error, 1e-3);
  EXPECT_TRUE(std::isfinite(result.chi2_per_dof));
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST(Degenerate, EndPointsAreNeverSampled) {
  for (Formula const formula : {Formula{Shape::log_by_root, 1}, {Shape::both_ends, 1}}) {
    auto const grid = integrate(fused(formula), fixed(10'000, 60, 5));
    EXPECT_TRUE(agrees(grid.result.integral, exact_integral(formula)));
    EXPECT_TRUE(edges_rise(grid.map));
  }
}

TEST(Degenerate, AnyMagnitudeHasTheSameRelativeError) {
  auto const unit = integrate(fused({Shape::ramps, 2}), fixed(10'000)).result.integral;
  for (double const c : {1e-300, 1e-19, 1e60, 1e300}) {
    auto const scaled = integrate(fused({Shape::ramps, 2, 0, c}), fixed(10'000)).result.integral;
    EXPECT_TRUE(agrees(scaled, c));
    EXPECT_NEAR(scaled.error / c / unit.error, 1, 0.05) << c;
  }
}

TEST(Degenerate, ANarrowPeakOnALongAxis) {
  auto const integrand = fused({Shape::half_bell, 4}, {{0, 1e4}, {}, {}, {}});
  auto const estimate = integrate(integrand).result.integral;
  EXPECT_TRUE(agrees(estimate, 0.886226925));
  EXPECT_LT(estimate.error, 1e-3);
  EXPECT_THAT(integrate(integrand, fixed(1000, 0, 5)).result.warnings,
              has_warning("were not zero"));
}

TEST(Degenerate, FewCalls) {
  auto const cosine = fused({Shape::cosine, 1, 1});
  for (int const calls : {0, 1, 2, 20}) EXPECT_INPUT_ERROR(integrate(cosine, fixed(calls)), "64");
  for (int const calls : {101, 255}) {
    EXPECT_TRUE(agrees(integrate(cosine, fixed(calls)).result.integral, std::sin(1.0)));
  }
}

TEST(Degenerate, Limits) {
  auto const between = [](double lower, double upper) {
    return integrate(fused({Shape::constant, 1, 1}, {{lower, upper}}), fixed(1000)).result.integral;
  };
  EXPECT_NEAR(between(0, -1).value, -1, 1e-7);
  EXPECT_EQ(between(2, 2).value, 0);
  EXPECT_INPUT_ERROR(between(0, not_a_number), "the limits 0 and nan");
  EXPECT_INPUT_ERROR(between(infinity, infinity), "inf for both limits");
}

TEST(Degenerate, ManyDimensions) {
  for (int const dimension : {30, 100}) {
    auto const estimate =
        integrate(batched({{Shape::ramps, dimension}}), {.goal = Goal::integral, .precision = 0.01})
            .result.integral;
    EXPECT_TRUE(agrees(estimate, 1));
    EXPECT_LT(estimate.error, 0.011);
  }
}

TEST(Degenerate, AnInfiniteVarianceIsNotSilent) {
  EXPECT_THAT(integrate(fused({Shape::power, 1, -0.9}), fixed(10'000, 0, 10)).result.warnings,
              has_warning("error may be too small"));
  std::uint64_t const seeds = reducible(50);
  // Of normal errors, 1 in 370 is beyond three standard deviations.
  for (Options options : {fixed(4096, 0, 10), fixed(4096, 5, 10), quasi(fixed(4096, 5, 16))}) {
    for (double const power : {-0.6, -0.75, -0.9}) {
      Formula const formula{Shape::power, 3, power};
      int silent_misses = 0;
      int warned = 0;
      for (options.seed = 0; options.seed < seeds; ++options.seed) {
        auto const result = integrate(fused(formula), options).result;
        double const pull =
            (result.integral.value - exact_integral(formula)) / result.integral.error;
        warned += result.warnings.empty() ? 0 : 1;
        silent_misses += result.warnings.empty() && std::abs(pull) > 3 ? 1 : 0;
      }
      report(fmt::format("x^{}: {} of {} runs warn, and {} others miss", power, warned, seeds,
                         silent_misses));
      EXPECT_LE(silent_misses, 2) << power;
    }
  }
}

TEST(Degenerate, ASingularLimitIsNamed) {
  auto const warnings = [](double power, bases::Interval limits) {
    return integrate(fused({Shape::power, 2, power}, {limits, {}}), fixed(10'000)).result.warnings;
  };
  EXPECT_THAT(warnings(-0.7, {0, 3}),
              has_warning("distance^-0.70 towards the lower limit of axis 0"));
  EXPECT_THAT(warnings(-1.3, {2, infinity}), has_warning("distance^-0.70 towards the upper limit"));
  EXPECT_THAT(warnings(-1, {1, 0}), has_warning("the integral diverges"));
  EXPECT_THAT(warnings(-0.5, {0, 1}), testing::Not(has_warning("distance")));
  EXPECT_THAT(warnings(-1, {1e-20, 1}), testing::Not(has_warning("variance is infinite")));
}

TEST(Interrupt, IsAskedBeforeEachBatch) {
  struct Stop {};
  for (auto const& integrand : {fused({Shape::ramps, 2}), batched({{Shape::ramps, 2}})}) {
    Options options = fixed(std::uint64_t{1} << 40);
    options.batch = 1024;
    int asked = 0;
    options.interrupt = [&] {
      if (++asked == 3) throw Stop{};
    };
    EXPECT_THROW(integrate(integrand, options), Stop);
  }
}

TEST(Counts, MoreCallsThanAreRecorded) {
  Formula const ramp{Shape::ramps, 1};
  auto const result = integrate(fused(ramp), fixed(17'000'000, 0, 1, Goal::events)).result;
  EXPECT_TRUE(agrees(result.integral, 1));
  EXPECT_EQ(result.nonzero_calls, 17'000'000);
}

TEST(Counts, BeyondThirtyTwoBits) {
  if (!device().is_gpu() && statistics(1) < 100) GTEST_SKIP() << "takes minutes on a CPU core";
  for (std::uint64_t const calls : {3'000'000'000, 5'000'000'000}) {
    auto const result = integrate(fused({Shape::ramps, 1}), fixed(calls, 0, 1)).result;
    EXPECT_TRUE(agrees(result.integral, 1));
    EXPECT_EQ(result.calls, calls);
    EXPECT_EQ(result.nonzero_calls, calls);
  }
}

TEST(BadInput, IsRefusedByName) {
  auto const ramps = fused({Shape::ramps, 2});
  EXPECT_INPUT_ERROR(integrate(ramps, fixed(std::uint64_t{1} << 63)),
                     "calls is 9223372036854775808");
  EXPECT_INPUT_ERROR(integrate(ramps, {.precision = -1}), "precision is -1");
  EXPECT_INPUT_ERROR(integrate(ramps, {.precision = not_a_number}), "precision is nan");
  EXPECT_INPUT_ERROR(integrate(ramps, {.iterations = 0}), "iterations is 0");
  EXPECT_INPUT_ERROR(integrate(ramps, {.bins = 1 << 20}), "bins is");
  EXPECT_INPUT_ERROR(integrate(ramps, {.overweight_share = 0}), "overweight_share is 0");
  EXPECT_INPUT_ERROR(integrate(ramps, {.batch = std::size_t{1} << 40}), "batch size is");
  EXPECT_INPUT_ERROR(integrate(batched({})), "number of components is 0");
  EXPECT_INPUT_ERROR(integrate(batched({{Shape::ramps, 0}})), "has 0 dimensions");
  EXPECT_INPUT_ERROR(integrate(batched({{Shape::ramps, 2}}, {.stratified = {2}})), "axis 2");
  EXPECT_INPUT_ERROR(integrate(fused({Shape::ramps, 2}, {{0, 1}})), "1 intervals for 2");
}

}  // namespace
}  // namespace wellspring::test
