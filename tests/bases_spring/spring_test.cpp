#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

#include "checks.hpp"
#include "samples.hpp"
#include "wellspring/core/detail/hdf5.hpp"
#include "wellspring/core/random.hpp"
#include "wellspring/spring/generator.hpp"

namespace wellspring::test {
namespace {

using bases::Goal;
using bases::Grid;
using spring::CellChoice;
using testing::IsEmpty;

TEST(Spring, FollowsTheMarginalsFromGoodAndPoorGrids) {
  auto const marginal = [](double x) {
    auto const bell = [x](double c) { return std::erf(5 * (x - c)) + std::erf(5 * c); };
    return (bell(0.3) + bell(0.7)) / (2 * (std::erf(1.5) + std::erf(3.5)));
  };
  Formula const formula{Shape::two_peaks, 3, 25};
  for (auto const& integrand : {fused(formula), batched({formula})}) {
    for (Grid const& grid :
         {integrate(integrand), integrate(integrand, fixed(64, 1, 1, Goal::events))}) {
      auto const events = sample(integrand, grid, statistics(20'000));
      for (int axis = 0; axis < 3; ++axis) EXPECT_LT(kolmogorov(events, axis, marginal), 2.2);
      EXPECT_TRUE(agrees(events.statistics.integral, exact_integral(formula)));
    }
  }
}

TEST(Spring, MeetsTheOverweightTarget) {
  std::vector<std::pair<char const*, Formula>> const cases{
      {"an 8-D peak", {Shape::peak, 8, 625}},
      {"two 4-D peaks", {Shape::two_peaks, 4, 100}},
      {"an 8-D ball", {Shape::ball, 8, 1}},
      {"a cut ridge", {Shape::ridge, 3, 0.01}}};
  for (auto const& [name, formula] : cases) {
    auto const integrand = fused(formula);
    auto const grid = integrate(integrand, {.precision = 3e-3 / std::sqrt(statistics(1))});
    spring::Generator generator{device(), *integrand, grid};
    generator.generate(0, statistics(100'000), [](auto const&) {});
    auto const found = generator.statistics();
    report(fmt::format(
        "unweighting {}: efficiency {:.3f}, overweight share {:.1e}, effective size {:.4f}", name,
        found.efficiency, found.overweight_share, found.effective_fraction));
    EXPECT_LT(found.overweight_share, 1e-3) << name;
    EXPECT_GT(found.effective_fraction, 0.95) << name;
    EXPECT_NEAR(found.efficiency / grid.maxima.efficiency, 1, 0.03) << name;
    EXPECT_TRUE(agrees(found.integral, exact_integral(formula))) << name;
    EXPECT_THAT(found.warnings, IsEmpty());
  }
}

TEST(Spring, ComponentsAndSignsComeAtTheirRates) {
  auto const formulas = mixed_sum();
  auto const integrand = batched(formulas, {.preselects = true});
  auto const grid = integrate(integrand, {.precision = 1e-3 / std::sqrt(statistics(1))});
  for (auto const choice : {CellChoice::maximum, CellChoice::integral}) {
    auto const events = sample(integrand, grid, statistics(30'000), {.cell_choice = choice});
    for (std::uint32_t component = 0; component < formulas.size(); ++component) {
      EXPECT_TRUE(agrees(part(events, [&](auto i) { return events.components[i] == component; }),
                         exact_integral(formulas[component])));
    }
    std::uint64_t negative = 0;
    for (std::size_t i = 0; i < events.size(); ++i) {
      bool const expected = events.components[i] == 4 && std::cos(6 * events.x(i, 0)) < 0;
      ASSERT_EQ(events.weights[i] < 0, expected);
      negative += expected;
    }
    EXPECT_EQ(events.statistics.negative_events, negative);
    EXPECT_NEAR(events.statistics.integral.value, part(events, [](auto) { return true; }).value,
                1e-9);
  }
}

TEST(Spring, TheTrialsEstimateHasAnHonestError) {
  Formula const formula{Shape::two_peaks, 2, 10};
  auto const integrand = fused(formula);
  auto grid = integrate(integrand);
  // Uneven maxima, with which the two cell choices have different errors.
  for (std::size_t cube = 0; cube < grid.maxima.masses.size(); cube += 13)
    grid.maxima.masses[cube] *= 10;
  Device const on = device();
  for (auto const choice : {CellChoice::maximum, CellChoice::integral}) {
    double squares = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      auto const [value, error] =
          spring::sample(on, *integrand, grid, 2000, {.seed = seed, .cell_choice = choice})
              .statistics.integral;
      squares += std::pow((value - exact_integral(formula)) / error, 2);
    }
    EXPECT_NEAR(std::sqrt(squares / 200), 1, 0.175);
  }
}

TEST(Spring, AnEventHasTheSpareStreamOfItsTrial) {
  Formula const dice{Shape::dice, 1, 0.25};
  for (auto const& integrand : {fused(dice), batched({dice})}) {
    spring::Generator generator{device(), *integrand, quick_grid(integrand)};
    auto const spare = first_spare_numbers(device(), generator.generate(0, 20'000).points);
    // A quarter of the trials have three times the weight, and so make half of the events.
    EXPECT_NEAR(std::ranges::count_if(spare, [](double u) { return u < 0.25; }), 10'000, 320);
  }
}

TEST(Spring, OverweightsKeepAMissedSpike) {
  Formula const spike{Shape::spike, 1, 1e-4};
  auto const integrand = fused(spike);
  Grid grid = integrate(integrand, fixed(64, 0, 1, Goal::events));
  // As if the fit of the maxima had missed the spike too.
  grid.maxima = {.bits = {0}, .masses = {1}, .integrals = {1}, .efficiency = 1};
  auto const events = sample(integrand, grid, 2'000'000);
  auto const inside = part(events, [&](auto i) { return events.x(i, 0) < 1e-4; });
  double const total = exact_integral(spike);
  EXPECT_TRUE(agrees({inside.value / total, inside.error / total}, 0.090917));

  double const unit = std::ranges::min(events.weights);
  double const sum = std::accumulate(events.weights.begin(), events.weights.end(), 0.0);
  auto const& found = events.statistics;
  EXPECT_EQ(found.overweight_events,
            std::ranges::count_if(events.weights, [&](double w) { return w > unit; }));
  EXPECT_NEAR(found.overweight_share, 1 - unit * 2e6 / sum, 1e-6);
  EXPECT_NEAR(found.largest_overweight, std::ranges::max(events.weights) / unit, 1e-6);
  EXPECT_THAT(found.warnings, has_warning("above the maxima"));
}

TEST(Spring, MakesExactlyTheEventsAskedFor) {
  auto const integrand = fused({Shape::ramps, 1});
  auto const grid = quick_grid(integrand);
  for (std::size_t const count : {0, 1, 33, 1'000'003}) {
    auto const events = sample(integrand, grid, count);
    EXPECT_EQ(events.size(), count);
    EXPECT_EQ(events.statistics.events, count);
    EXPECT_THAT(events.statistics.warnings, IsEmpty());
  }
}

TEST(Spring, SameEventsForAnyBatchAndThreadCount) {
  int const events = reducible(2000);
  for (auto const& integrand : {batched(mixed_sum()), fused({Shape::ridge, 2, 0.01})}) {
    auto const grid = quick_grid(integrand);
    for (auto const choice : {CellChoice::maximum, CellChoice::integral}) {
      auto const expected = sample(integrand, grid, events, {.cell_choice = choice});
      for (std::size_t const batch : {1, 32, 1000, 16384}) {
        EXPECT_TRUE(same_events(
            sample(integrand, grid, events, {.cell_choice = choice, .batch = batch}), expected));
      }
      EXPECT_TRUE(same_events(
          spring::sample(Device::cpu(1), *integrand, grid, events, {.cell_choice = choice}),
          spring::sample(Device::cpu(2), *integrand, grid, events, {.cell_choice = choice})));
    }
  }
}

TEST(Spring, AnEventCanBeMadeAlone) {
  auto const integrand = batched(mixed_sum());
  auto const grid = quick_grid(integrand);
  auto const all = sample(integrand, grid, 500);
  Device const on = device();
  spring::Generator generator{on, *integrand, grid, {.batch = 32}};
  auto const x0 = [&](spring::EventsView const& events, std::size_t slot) {
    double x = 0;
    on.copy_to_host(&x, events.points.coordinates + slot, sizeof x);
    return x;
  };
  for (int const k : {499, 0, 77}) EXPECT_EQ(x0(generator.generate(k, 1), 0), all.x(k, 0));
  EXPECT_EQ(x0(generator.generate(100, 400), 399), all.x(499, 0));  // more than a batch at once
  EXPECT_NE(x0(generator.generate(std::uint64_t{1} << 32, 1), 0), all.x(0, 0));
  EXPECT_INPUT_ERROR(generator.generate(std::numeric_limits<std::uint64_t>::max(), 2), "beyond");
}

TEST(Spring, WastesFewTrials) {
  auto const integrand = batched({{Shape::ball, 6, 0.7}});
  auto const grid = integrate(integrand, fixed(2000, 0, 1, Goal::events));
  ASSERT_LT(grid.maxima.efficiency, 0.02);
  std::uint64_t done = 0;
  auto const found = spring::sample(Device::cpu(1), *integrand, grid, 1000,
                                    {.progress = [&](std::uint64_t events) { done = events; }})
                         .statistics;
  EXPECT_LT(found.calls, 1.1 * found.trials);
  EXPECT_EQ(done, 1000);
}

TEST(Spring, SeedsShareNoEvent) {
  auto const integrand = fused({Shape::ramps, 1});
  TemporaryFolder const folder;
  auto const grid = quick_grid(integrand);
  std::set<double> points;
  std::set<double> integrals;
  for (std::uint64_t const seed : {0ULL, 1ULL, (1ULL << 32) + 1, ~0ULL}) {
    auto const events = sample(integrand, grid, 5000, {.seed = seed});
    points.insert(events.coordinates.begin(), events.coordinates.end());
    save_grid(integrate(integrand, {.seed = seed}), folder / "grid.h5");
    Grid const stored = bases::load_grid(folder / "grid.h5");
    EXPECT_EQ(stored.seed, seed);
    integrals.insert(stored.result.integral.value);
  }
  EXPECT_EQ(points.size(), 20'000);
  EXPECT_EQ(integrals.size(), 4);
}

TEST(Spring, CpuAndGpuMakeTheSameEvents) {
  SKIP_WITHOUT_GPU();
  for (auto const& integrand : {batched(mixed_sum()), fused({Shape::peak, 8, 50})}) {
    auto const grid = bases::integrate(Device::gpu(), *integrand);
    auto const cpu = spring::sample(Device::cpu(), *integrand, grid, 50'000);
    auto const gpu = spring::sample(Device::gpu(), *integrand, grid, 50'000);
    int different = 0;
    for (std::size_t i = 0; i < cpu.size(); ++i) {
      different += cpu.trials[i] != gpu.trials[i] || std::abs(cpu.x(i, 0) - gpu.x(i, 0)) > 1e-12 ||
                   std::abs(cpu.weights[i] / gpu.weights[i] - 1) > 1e-9;
    }
    EXPECT_LE(different, 1);
  }
}

TEST(Spring, CountsFailuresAtTheRetryLimit) {
  auto const integrand = fused({Shape::ridge, 2, 0.01});
  auto const events = sample(integrand, quick_grid(integrand), 1000,
                             {.cell_choice = CellChoice::integral, .retry_limit = 2});
  std::uint64_t failures = 0;
  for (auto const trials : events.trials) failures += (trials - 1) / 2;
  EXPECT_EQ(events.size(), 1000);
  EXPECT_EQ(events.statistics.failures, failures);
  EXPECT_THAT(events.statistics.warnings, has_warning("retry limit"));
}

TEST(Spring, WarnsIfTheTrialsDisagreeWithTheGrid) {
  auto const integrand = fused({Shape::ramps, 2});
  auto grid = quick_grid(integrand);
  grid.result.integral.value *= 1.05;
  EXPECT_THAT(sample(integrand, grid, 20'000).statistics.warnings,
              has_warning("standard deviations"));
}

TEST(Spring, ValuesThatAreNotFinite) {
  auto const integrand = fused({Shape::corner, 2, std::numeric_limits<double>::quiet_NaN()});
  bases::Options options = fixed(1000, 0, 1, Goal::events);
  options.skip_non_finite = true;
  auto grid = integrate(integrand, options);
  EXPECT_TRUE(std::isfinite(sample(integrand, grid, 200'000).statistics.sum_of_weights));
  grid.skip_non_finite = false;
  EXPECT_THAT([&] { sample(integrand, grid, 200'000); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("not finite in a trial")));
}

TEST(Spring, RefusesGridsThatCannotMakeEvents) {
  auto const zero = fused({Shape::constant, 3, 0});
  EXPECT_INPUT_ERROR(sample(zero, quick_grid(zero), 1), "zero at every point");
  auto const ramps = fused({Shape::ramps, 2});
  EXPECT_INPUT_ERROR(sample(ramps, integrate(ramps, fixed(1000)), 1), "no maxima");
}

TEST(Spring, RefusesAChangedIntegrand) {
  auto const grid = quick_grid(fused({Shape::ball, 3, 0.8}));
  EXPECT_NO_THROW(sample(fused({Shape::ball, 3, 0.8, 1 + 1e-10}), grid, 1));
  EXPECT_INPUT_ERROR(sample(fused({Shape::ball, 3, 0.8, 1 + 1e-5}), grid, 1), "has changed");
  EXPECT_INPUT_ERROR(sample(fused({Shape::ball, 3, 0.79}), grid, 1), "has changed");
  EXPECT_INPUT_ERROR(sample(fused({Shape::ball, 3, 0.82}), grid, 1), "has changed");
  EXPECT_INPUT_ERROR(sample(fused({Shape::ball, 4, 0.8}), grid, 1), "another integrand");

  auto formulas = mixed_sum();
  auto const sum = quick_grid(batched(formulas));
  formulas[1].parameter = 1e-9;
  EXPECT_INPUT_ERROR(sample(batched(formulas), sum, 1), "term 1");
}

std::unique_ptr<bases::Integrand> stored_integrand() {
  return batched(mixed_sum(), {.histograms = {{"x/π", Axis::linear(4, 0, 1)},
                                              {"xy", Axis::linear(2, 0, 1), Axis::linear(2, 0, 1)}},
                               .stratified = {0}});
}

Grid stored_grid() {
  bases::Options options = fixed(2000, 3, 3, Goal::events);
  options.bins = 16;
  options.precision = 1e-6;
  Grid grid = integrate(stored_integrand(), options);
  grid.settings = "name = \"Größe\"\r\n";
  return grid;
}

TEST(GridFile, HoldsEverything) {
  TemporaryFolder const folder;
  Grid const grid = stored_grid();
  save_grid(grid, folder / "grid.h5");
  Grid const loaded = bases::load_grid(folder / "grid.h5");
  EXPECT_EQ(numbers_of(loaded), numbers_of(grid));
  EXPECT_EQ(loaded.settings, grid.settings);
  EXPECT_EQ(loaded.result.warnings, grid.result.warnings);
  EXPECT_EQ(loaded.result.histograms[0].spec.name, "x/π");
  EXPECT_TRUE(same_events(sample(stored_integrand(), loaded, 1000),
                          sample(stored_integrand(), grid, 1000)));
  save_grid(loaded, folder / "again.h5");
  EXPECT_EQ(read_file(folder / "again.h5"), read_file(folder / "grid.h5"));

  auto const zero = fused({Shape::constant, 2, 0}, {{-1, 2}, {3, 5}});
  save_grid(quick_grid(zero), folder / "zero.h5");
  EXPECT_EQ(bases::load_grid(folder / "zero.h5").components[0].box[1].upper, 5);
}

TEST(GridFile, OtherFilesAreRefused) {
  TemporaryFolder const folder;
  EXPECT_INPUT_ERROR(bases::load_grid(folder / "missing.h5"), "missing.h5");
  write_file(folder / "card.toml", "process = \"p p > z\"\n");
  EXPECT_INPUT_ERROR(bases::load_grid(folder / "card.toml"), "card.toml");
  Hdf5File::create(folder / "other.h5", "other").write_text("/format", "a letter");
  EXPECT_INPUT_ERROR(bases::load_grid(folder / "other.h5"), "not a grid");
  {
    auto file = Hdf5File::create(folder / "newer.h5", "newer");
    file.write_text("/format", "wellspring grid");
    file.write("/format_version", std::vector{4});
  }
  EXPECT_INPUT_ERROR(bases::load_grid(folder / "newer.h5"), "newer format version 4");
}

TEST(GridFile, DamageGivesAnErrorOrTheSameGrid) {
  TemporaryFolder const folder;
  std::string const path = folder / "grid.h5";
  Grid const grid = stored_grid();
  save_grid(grid, path);
  std::string const bytes = read_file(path);
  for (std::size_t const size :
       {std::size_t{0}, std::size_t{100}, bytes.size() / 2, bytes.size() - 1}) {
    write_file(path, bytes.substr(0, size));
    EXPECT_INPUT_ERROR(bases::load_grid(path), "grid.h5");
  }

  Rng rng{1, Stage::user, 0};
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string damaged = bytes;
    damaged[static_cast<std::size_t>(rng.uniform() * bytes.size())] ^= 1 << trial % 8;
    write_file(path, damaged);
    try {
      EXPECT_EQ(numbers_of(bases::load_grid(path)), numbers_of(grid));
    } catch (InputError const&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(GridFile, AFailedSaveLeavesTheOlderFile) {
  TemporaryFolder const folder;
  write_file(folder / "grid.h5", "older");
  Grid grid = stored_grid();
  EXPECT_INPUT_ERROR(save_grid(grid, folder / "nowhere/grid.h5"), "nowhere");
  grid.map.edges.pop_back();
  EXPECT_INPUT_ERROR(save_grid(grid, folder / "grid.h5"), "map is not valid");
  EXPECT_EQ(read_file(folder / "grid.h5"), "older");
}

}  // namespace
}  // namespace wellspring::test
