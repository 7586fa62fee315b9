#include "least_squares.hpp"
#include "ridges.hpp"
#include "samples.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::test {
namespace {

using enum Ridges::Features;

bases::Grid grid_of(Ridges::Features features, std::size_t batch = 0) {
  bases::Options options = fixed(40'000, 3, 3, bases::Goal::events);
  options.bins = 16;
  options.batch = batch;
  if (is_reduced()) options.overweight_share = 0.01;
  return integrate(std::make_unique<Ridges>(features), options);
}

void expect_the_ridges(spring::Sample const& events) {
  EXPECT_TRUE(agrees(events.statistics.integral, Ridges::corner_integral(1) / 2));
  for (double const side : {0.01, 0.5}) {
    auto const in_corner = [&](std::size_t i) {
      return events.components[i] == 0 &&
             std::min(events.coordinates[3 * i], events.coordinates[3 * i + 1]) > 1 - side;
    };
    EXPECT_TRUE(agrees(part(events, in_corner), Ridges::corner_integral(side))) << side;
  }
  // A Cauchy distribution has half of its integral within its width.
  auto const on_the_crest = [&](std::size_t i) {
    return events.components[i] == 0 &&
           std::abs(events.coordinates[3 * i] - events.coordinates[3 * i + 1]) < Ridges::width;
  };
  EXPECT_TRUE(agrees(part(events, on_the_crest), 0.8 * (pi / 2 / Ridges::width - std::log(2.0))));
}

TEST(Screen, SparesMostEvaluations) {
  bases::Grid const grid = grid_of(exact);
  Ridges ridges{exact};
  auto const events = spring::sample(device(), ridges, grid, 20'000);
  expect_the_ridges(events);
  EXPECT_LT(ridges.evaluations, events.statistics.trials / 8);
  EXPECT_LT(events.statistics.overweight_share, 1e-3);
}

TEST(Screen, IsExactWhateverTheFeatures) {
  bases::Grid const trusting = grid_of(exact);
  for (auto const features : {misleading, not_finite}) {
    auto const ridges = std::unique_ptr<bases::Integrand>{std::make_unique<Ridges>(features)};
    expect_the_ridges(sample(ridges, trusting, 20'000));
    expect_the_ridges(sample(ridges, grid_of(features), 1000));
  }
  expect_the_ridges(sample(std::make_unique<Ridges>(none), trusting, 10'000));
  expect_the_ridges(sample(std::make_unique<Ridges>(exact), trusting, 10'000,
                           {.cell_choice = spring::CellChoice::integral}));
}

TEST(Screen, DoesNotDependOnTheBatchAndIsSaved) {
  TemporaryFolder const folder;
  bases::Grid const grid = grid_of(exact);
  ASSERT_EQ(grid.maxima.screen_coefficients.size(), 8);
  save_grid(grid_of(exact, 992), folder / "grid.h5");
  bases::Grid const other = bases::load_grid(folder / "grid.h5");
  EXPECT_EQ(other.maxima.screen_coefficients, grid.maxima.screen_coefficients);
  EXPECT_TRUE(same_events(sample(std::make_unique<Ridges>(exact), grid, 500),
                          sample(std::make_unique<Ridges>(exact), other, 500, {.batch = 96})));
}

TEST(GridFile, VersionTwoStaysReadable) {
  bases::Grid const grid = bases::load_grid("tests/bases_spring/version_2.h5");
  EXPECT_EQ(grid.maxima.screen_coefficients.size(), 8);
  expect_the_ridges(sample(std::make_unique<Ridges>(exact), grid, 10'000));
}

TEST(LeastSquares, FindsARandomLinearFunction) {
  Rng rng{3, Stage::user, 0};
  for (std::size_t const size : {0, 1, 5, 40}) {
    std::vector<double> truth(size + 1);
    for (double& coefficient : truth) coefficient = 4 * rng.uniform() - 2;
    bases::detail::LeastSquares fit{size};
    std::vector<float> x(size);
    for (int point = 0; point < 500; ++point) {
      for (float& value : x) value = static_cast<float>(20 * rng.uniform() - 5);
      fit.add(x, std::inner_product(x.begin(), x.end(), truth.begin() + 1, truth[0]),
              rng.uniform());
    }
    fit.add(x, 1e6, 0);
    EXPECT_THAT(fit.solve(), testing::Pointwise(testing::DoubleNear(1e-4), truth));
  }
}

}  // namespace
}  // namespace wellspring::test
