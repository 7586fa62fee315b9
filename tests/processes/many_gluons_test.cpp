// g g > t t~ g g g g, which is beyond MadGraph's reach, against the amplitude with one gluon less.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <utility>

#include "built_in/amplitude/amplitude_set.hpp"
#include "processes/simulation.hpp"
#include "support/environment.hpp"
#include "wellspring/physics/dipole_maps.hpp"

namespace wellspring::processes {
namespace {

using physics::FourVector;

TEST(TopsWithFourGluons, AreGaugeInvariantSymmetricAndFactoriseOntoThreeGluons) {
  Rng rng{7, Stage::user, 0};
  auto three = test::random_point(rng, 9);
  // The tops share the sum of the last four momenta.
  FourVector const pair = three[5] + three[6] + three[7] + three[8];
  double const pair_mass = mass(pair), top_mass = pair_mass / 3;
  double const momentum = std::sqrt(square(pair_mass / 2) - square(top_mass));
  three.resize(5);
  for (double const sign : {1.0, -1.0}) {
    three.push_back(boost_from_rest(
        {pair_mass / 2, 0.6 * sign * momentum, 0, 0.8 * sign * momentum}, pair, pair_mass));
  }
  auto const squares = [&](std::vector<FourVector> const& points, int gluons, int longitudinal) {
    AmplitudeSpec spec{.ids = std::vector<int>(2 + gluons, 21), .longitudinal_leg = longitudinal};
    spec.ids.insert(spec.ids.end(), {6, -6});
    return AmplitudeSet{test::device(), {spec}, Model{{.top_mass = top_mass}}}.evaluate(points);
  };
  // Gluon 2 splits, and gluon 3 takes the recoil.
  auto const split = [&](double z, double y, double phi) {
    auto const after = physics::CataniSeymourRecoil::branch(
        physics::DipoleType::ff, {.z = z, .y = y, .kt2 = y * z * (1 - z)}, phi, three[2], three[3]);
    auto four = three;
    four[2] = after.emitter;
    four[3] = after.spectator;
    four.insert(four.begin() + 5, after.emitted);
    return four;
  };

  constexpr double y = 1e-7, fractions[] = {0.4, 0.97};
  std::vector<FourVector> points;
  auto const add = [&](auto const& point) {
    points.insert(points.end(), point.begin(), point.end());
  };
  for (double const z : fractions) {
    for (int turn = 0; turn < 4; ++turn) add(split(z, y, 0.3 + turn * pi / 2));
  }
  auto const apart = split(0.6, 0.3, 1);
  add(apart);
  for (auto const& [a, b] : {std::pair{0, 1}, {2, 5}, {3, 4}, {6, 7}}) {
    auto exchanged = apart;
    std::swap(exchanged[a], exchanged[b]);
    add(exchanged);
  }
  auto const found = squares(points, 4, -1);

  // Four azimuths average out the spin correlation, and what is linear in kT. alpha_s is 1.
  double const lower = squares(three, 3, -1).front(), virtuality = 2 * y * dot(three[2], three[3]);
  for (int i = 0; i < 2; ++i) {
    double const z = fractions[i], kernel = 6 * (z / (1 - z) + (1 - z) / z + z * (1 - z));
    double const mean = (found[4 * i] + found[4 * i + 1] + found[4 * i + 2] + found[4 * i + 3]) / 4;
    double const ratio = mean / (8 * pi / virtuality * kernel * lower);
    test::report(
        fmt::format("t t~ + 4 gluons over its collinear limit at z = {}: {:.7f}", z, ratio));
    EXPECT_NEAR(ratio, 1, 1e-4);
  }
  for (std::size_t i = 9; i < found.size(); ++i) EXPECT_NEAR(found[i] / found[8], 1, 1e-11) << i;
  EXPECT_LT(std::abs(squares(apart, 4, 4).front()) / square(apart[4].e), 1e-20 * found[8]);
}

}  // namespace
}  // namespace wellspring::processes
