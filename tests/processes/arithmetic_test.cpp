#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "processes/simulation.hpp"
#include "support/environment.hpp"

namespace wellspring::processes {
namespace {

/// Mixed over double, less 1, in size and sorted, at the points of unweighted events.
std::vector<double> errors_at_events(ProcessSettings settings, std::uint64_t count) {
  auto const events = test::simulate(settings, 0.2, count).events;
  std::vector<physics::FourVector> momenta;
  for (std::size_t event = 0; event < events.size(); ++event) {
    for (auto const& line : events.view().particles(event)) {
      if (line.status != physics::Status::resonance) momenta.push_back(line.momentum);
    }
  }
  auto const exact = squared_amplitudes(test::device(), settings, momenta);
  settings.model.arithmetic = Arithmetic::mixed;
  auto errors = squared_amplitudes(test::device(), settings, momenta);
  for (std::size_t i = 0; i < errors.size(); ++i) errors[i] = std::abs(errors[i] / exact[i] - 1);
  std::ranges::sort(errors);
  return errors;
}

TEST(MixedArithmetic, HasSmallErrorsWhereTheEventsAre) {
  for (auto const& [line, count] : {std::pair{"u d~ > mu+ vm g", 2000},
                                    {"u d~ > mu+ vm g g", 2000},
                                    {"g u > e+ e- u g", 1000},
                                    {"u d~ > mu+ vm g g g", 100}}) {
    auto const errors = errors_at_events(test::lhc(line), test::statistics(count));
    double const median = errors[errors.size() / 2];
    EXPECT_GT(median, 1e-9) << "floats cannot be that exact";
    EXPECT_LT(median, 1e-5) << line;
    EXPECT_LT(errors.back(), 1e-3) << line;
    test::report(fmt::format("{}: median {:.1e}, worst {:.1e}", line, median, errors.back()));
  }
}

TEST(MixedArithmetic, StaysInRangeAtAnyEnergy) {
  ProcessSettings settings = test::lhc("u d~ > mu+ vm g g g g");
  settings.model.alpha_s = 0.118;
  ProcessSettings mixed = settings;
  mixed.model.arithmetic = Arithmetic::mixed;
  Rng rng{5, Stage::user, 0};
  for (double const energy : {3.0, 1e2, 1e4, 1e5}) {
    auto point = test::random_point(rng, 8);
    double const factor = energy / physics::mass(point[0] + point[1]);
    for (auto& p : point) p = factor * p;
    EXPECT_NEAR(squared_amplitudes(test::device(), mixed, point)[0] /
                    squared_amplitudes(test::device(), settings, point)[0],
                1, 1e-3)
        << energy;
  }
}

TEST(MixedArithmetic, GivesTheSameCrossSection) {
  ProcessSettings settings = test::lhc("p p > e+ ve j");
  auto const exact = test::simulate(settings, 1e-2).cross_sections.total;
  settings.model.arithmetic = Arithmetic::mixed;
  auto const mixed = test::simulate(settings, 1e-2, 100).cross_sections.total;
  EXPECT_LT(std::abs(test::pull(mixed, exact)), 4);
}

}  // namespace
}  // namespace wellspring::processes
