#include "learning/conditional.hpp"
#include "learning/learned_map.hpp"
#include "ridges.hpp"
#include "samples.hpp"
#include "several.hpp"
#include "wellspring/core/launch.hpp"

namespace wellspring::test {
namespace {

using namespace bases::detail;
using bases::Sampling;

bases::Options with(Sampling sampler, bases::Goal goal = bases::Goal::events) {
  return {.goal = goal, .sampler = sampler, .precision = 3e-3};
}

/// Outputs for one point, in a tile's layout.
struct Outputs {
  std::vector<float> rows = std::vector<float>(std::size_t{step_outputs} * row_floats);

  Outputs(Rng& rng, double spread) {
    for (int i = 0; i < step_outputs; ++i)
      column()[i] = static_cast<float>(spread * (rng.uniform() - 0.5));
  }
  Column column() { return {rows.data()}; }
};

TEST(Conditional, DrawsByTheDensityThatItReports) {
  Rng rng{1, Stage::user, 0};
  for (int example = 0; example < 200; ++example) {
    int const choices = example % (bases::max_choices + 1);
    Outputs outputs{rng, example < 100 ? 6.0 : 1000.0};
    Conditional const density{outputs.column(), choices, 20};
    EXPECT_NEAR(density.draw(1e-16).y, 0, 1e-12);
    EXPECT_NEAR(density.draw(1 - 1e-16).y, 1, 1e-12);
    double const z = rng.uniform(), step = 1e-9;
    auto const [y, at_y] = density.draw(z);
    EXPECT_NEAR((density.draw(z + step).y - y) * at_y / step, 1, 1e-4) << example;
    EXPECT_NEAR(density.judge(static_cast<float>(y), outputs.column()), std::log(at_y), 1e-3);
  }
}

/// Minus the summed logarithms of the densities of one tile's points; and its gradient.
double loss_of(NetworkLayout const& layout, std::vector<float> const& weights,
               std::vector<int> const& choices, std::vector<float>& gradient) {
  std::vector<float> trace(layout.most_steps * TrainingTile::trace_floats(layout.shape));
  std::vector<float> const factors(tile_points, 1);
  double loss = 0;
  launch_blocks(Device::cpu(1), {1, 1, TrainingTile::bytes(layout.shape)}, [&](Block const& block) {
    TrainingTile const tile{
        block, {layout.shape, layout.branches.data(), weights.data()}, 0, trace.data()};
    auto const y = [](int point, int axis) {
      return static_cast<float>(Rng(2, Stage::user, point, axis).uniform());
    };
    for (int axis = 0; axis < tile.steps(); ++axis) {
      for (int point = 0; point < tile_points; ++point)
        encode(tile.inputs(point), y(point, axis - 1), 0);
      tile.forward(axis, true);
      for (int point = 0; point < tile_points; ++point) {
        Column const outputs = tile.outputs(point);
        loss -= Conditional{outputs, choices[axis], 3}.judge(y(point, axis), outputs);
      }
      tile.remember(axis);
    }
    tile.go_back(factors.data(), gradient.data());
  });
  return loss;
}

TEST(Network, HasTheGradientOfFiniteDifferences) {
  NetworkLayout const layout{{{"three", 3}}, 16};
  std::vector<int> const choices{0, 3, 0};
  Rng rng{3, Stage::user, 0};
  std::vector<float> weights(layout.size);
  for (float& weight : weights) weight = static_cast<float>(0.4 * (rng.uniform() - 0.5));
  std::vector<float> gradient(std::size_t{3} * layout.shape.size()), unused = gradient;
  loss_of(layout, weights, choices, gradient);

  // Uphill within each matrix of each step, so that the changes add up and the kinks of h do not.
  StepShape const shape = layout.shape;
  int const ends[] = {0, shape.update(), shape.output(), shape.size()};
  for (int part = 0; part < 9; ++part) {
    std::vector<float> above = weights, below = weights;
    double expected = 0;
    for (int i = ends[part % 3]; i < ends[part % 3 + 1]; ++i) {
      int const index = part / 3 * shape.size() + i;
      float const change = std::copysign(static_cast<float>(1e-4 * rng.uniform()), gradient[index]);
      above[index] += change;
      below[index] -= change;
      expected += 2 * change * gradient[index];
    }
    EXPECT_NEAR(loss_of(layout, above, choices, unused) - loss_of(layout, below, choices, unused),
                expected, 0.01 * expected)
        << part;
  }
}

TEST(LearnedMap, SmoothsTheVegasMapWithoutMovingItsQuantiles) {
  Rng rng{4, Stage::user, 0};
  for (int const bins : {1, 5, 64, 1000}) {
    bases::Map map{bins, {}};
    for (int axis = 0; axis < 2; ++axis) {
      std::vector<double> edges{0};
      for (int i = 0; i < bins; ++i) edges.push_back(edges.back() + std::exp(8 * rng.uniform()));
      for (double const edge : edges) map.edges.push_back(edge / edges.back());
    }
    Outcome vegas;
    vegas.components.emplace_back().absolute_integral = 1;
    auto const smooth = smoothed(map, {{.dimension = 2, .choices = {0, 3}}}, vegas).edges;
    for (int i = 0; i < bins; ++i) {
      EXPECT_LT(smooth[i], smooth[i + 1]);
      EXPECT_NEAR(smooth[bins + 1 + i], static_cast<double>(i) / bins, 1e-12);
    }
    for (int part = 0; part <= 8; ++part)
      EXPECT_EQ(smooth[part * bins / 8], map.edges[part * bins / 8]);
  }
}

TEST(LearnedMap, TellsPeaksOnTheDiagonalApartAndMakesExactEvents) {
  Formula const peaks{Shape::two_peaks, 4, 100};
  auto const integrand = fused(peaks);
  bases::Options options = with(Sampling::learned);
  options.events = 100'000;
  bases::Grid const grid = integrate(integrand, options);
  EXPECT_TRUE(agrees(grid.result.integral, exact_integral(peaks)));
  EXPECT_THAT(grid.result.warnings, testing::IsEmpty());
  // VEGAS alone also samples 14 peaks that are not there.
  auto const events = sample(integrand, grid, options.events);
  EXPECT_GT(events.statistics.efficiency, 0.25);
  EXPECT_LT(events.statistics.overweight_share, 1e-3);
  EXPECT_TRUE(agrees(events.statistics.integral, exact_integral(peaks)));
  auto const below = [](double x) {
    return 2 + std::erf(10 * (x - 0.3)) + std::erf(10 * (x - 0.7));
  };
  for (int axis = 0; axis < 4; ++axis) {
    EXPECT_LT(kolmogorov(events, axis, [&](double x) { return below(x) / 4; }), 2.2) << axis;
  }

  TemporaryFolder const folder;
  save_grid(grid, folder / "grid.h5");
  EXPECT_TRUE(
      same_events(sample(integrand, grid, 300),
                  sample(integrand, bases::load_grid(folder / "grid.h5"), 300, {.batch = 96})));
  bases::Grid cut_short = grid;
  cut_short.learned_map.weights.pop_back();
  EXPECT_INPUT_ERROR(sample(integrand, cut_short, 1), "networks are not valid");

  // Whatever the device that made the grid.
  auto const on_cpu = spring::sample(Device::cpu(1), *integrand, grid, 100);
  EXPECT_THAT(on_cpu.coordinates, testing::Pointwise(testing::DoubleNear(1e-4),
                                                     sample(integrand, grid, 100).coordinates));

  bases::Options again = fixed(2000, 0, 1);
  again.start = &grid;
  Moments pulls, errors;
  for (again.seed = 2; again.seed < 2 + seeds_for_pulls() / 2; ++again.seed) {
    auto const [value, error] = integrate(integrand, again).result.integral;
    errors.add(error / value);
    pulls.add((value - exact_integral(peaks)) / error);
  }
  pulls.expect_standard_normal("a learned map");
  EXPECT_LT(errors.mean(), 0.02) << "VEGAS alone gives 0.06";
}

TEST(LearnedMap, TakesComponentsOfAnyDimensionAndSign) {
  auto const integrand = batched(mixed_sum(), {.preselects = true});
  bases::Grid const grid = integrate(integrand, with(Sampling::learned));
  ASSERT_GT(grid.learned_map.width, 0);
  for (std::size_t i = 0; i < grid.components.size(); ++i) {
    EXPECT_TRUE(agrees(grid.result.components[i], exact_integral(mixed_sum()[i]))) << i;
  }
  EXPECT_TRUE(
      agrees(sample(integrand, grid, 20'000).statistics.integral, exact_integral(mixed_sum())));
}

TEST(LearnedMap, IsExactBehindASurrogateThatMisleads) {
  Ridges ridges{Ridges::Features::misleading};
  bases::Options options = with(Sampling::learned);
  options.precision = 0.01;
  options.overweight_share = 0.01;
  bases::Grid const grid = bases::integrate(device(), ridges, options);
  ASSERT_GT(grid.maxima.screen_network.width, 0);
  EXPECT_TRUE(agrees(grid.result.integral, Ridges::corner_integral(1) / 2));
  ridges.evaluations = 0;
  auto const events = spring::sample(device(), ridges, grid, 10'000);
  EXPECT_LT(ridges.evaluations, events.statistics.trials / 3);
  for (double const side : {0.01, 0.5, 1.0}) {
    auto const in_corner = [&](std::size_t i) {
      return events.components[i] == 0 && std::min(events.x(i, 0), events.x(i, 1)) > 1 - side;
    };
    EXPECT_TRUE(agrees(part(events, in_corner), Ridges::corner_integral(side))) << side;
  }
}

TEST(LearnedMap, IsChosenOnlyWhereItPays) {
  auto const width = [](Formula const& formula, std::uint64_t events) {
    bases::Options options = with(Sampling::automatic);
    options.precision = 0.02;
    options.events = events;
    return integrate(fused(formula), options).learned_map.width;
  };
  EXPECT_EQ(width({Shape::two_peaks, 8, 100}, 1000), 0);
  EXPECT_EQ(width({Shape::peak, 8, 100}, 1'000'000'000), 0);
}

TEST(LearnedMap, RefusesWhatItCannotLearn) {
  EXPECT_INPUT_ERROR(integrate(four_functions({1, 1, 1, 1}), with(Sampling::learned)),
                     "one integrand at a time");
  EXPECT_INPUT_ERROR(integrate(batched({{Shape::ramps, 65}}), with(Sampling::learned)),
                     "up to 64 dimensions");
}

}  // namespace
}  // namespace wellspring::test
