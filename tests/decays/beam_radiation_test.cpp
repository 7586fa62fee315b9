#include <fmt/core.h>
#include <gmock/gmock.h>

#include <complex>

#include "support/environment.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/run/run.hpp"

namespace wellspring::test {
namespace {

constexpr double alpha = 1 / 137.036, electron_mass = 0.000510999;

run::Summary muon_pairs(double sqrt_s, std::vector<std::string> changes) {
  changes.insert(changes.begin(), {fmt::format("beams.sqrt_s={}", sqrt_s), "model.inputs=madgraph",
                                   "integration.precision=5e-4"});
  auto const card =
      run::parse_card("process = 'e+ e- > mu+ mu-'\nbeams.type = 'ee'", "card", changes);
  return run::run_chain(card, {100}, {}, {.device = device()});
}

/// The Born cross section in pb, with MadGraph's inputs.
double born(double s) {
  constexpr double z_mass = 91.188, z_width = 2.441404, fermi = 1.16639e-5, coupling = 1 / 132.507;
  double const mixing = pi * coupling / (std::sqrt(2) * fermi * square(z_mass));
  double const sine2 = 0.5 - std::sqrt(0.25 - mixing), vector = 0.5 - 2 * sine2;
  auto const z = s / std::complex{s - square(z_mass), z_mass * z_width} / (4 * mixing);
  return 3.8937966e8 * 4 * pi * square(coupling) / (3 * s) *
         (1 + 2 * square(vector) * z.real() + square(square(vector) + 0.25) * std::norm(z));
}

/// With the radiator function of Kuraev and Fadin, Sov. J. Nucl. Phys. 41 (1985) 466, of the share
/// x of s that is lost. It differs from two structure functions in the third order.
double radiated(double s, double max_loss) {
  constexpr int steps = 200'000;
  double const beta = 2 * alpha / pi * (std::log(s / square(electron_mass)) - 1);
  double const soft =
      1 + 0.75 * beta + alpha / pi * (pi * pi / 3 - 0.5) + square(beta) * (9.0 / 32 - pi * pi / 12);
  double sum = 0;
  for (int i = 0; i < steps; ++i) {
    double const u = (i + 0.5) / steps, x = max_loss * std::pow(u, 1 / beta);
    double const hard =
        -beta * (1 - x / 2) +
        square(beta) / 8 *
            (-4 * (2 - x) * std::log(x) - (1 + 3 * square(1 - x)) / x * std::log1p(-x) - 6 + x);
    sum +=
        (soft * beta * std::pow(x, beta - 1) + hard) * born(s * (1 - x)) * x / (beta * u * steps);
  }
  return sum;
}

// The two forms differ by terms in alpha beta and beta^3. A direct integral of the structure
// functions shows that these are 0.4% of the radiative return, and below 0.1% elsewhere.
TEST(BeamRadiation, GivesTheLineShapeOfTheRadiatorFunction) {
  auto const plain = muon_pairs(91.2, {});
  EXPECT_NEAR(plain.cross_section->value, born(square(91.2)), 4 * plain.cross_section->error);
  for (auto const& [sqrt_s, min_fraction] :
       {std::pair{88.0, 0.01}, {91.2, 0.01}, {94.0, 0.01}, {200.0, 0.01}, {200.0, 0.7225}}) {
    auto const sigma = *muon_pairs(sqrt_s, {"beams.isr=true",
                                            fmt::format("beams.isr_min_fraction={}", min_fraction)})
                            .cross_section;
    double const expected = radiated(square(sqrt_s), 1 - min_fraction);
    report(fmt::format("{} GeV: {:.5g} +- {:.2g} pb, and {:.5g} by the radiator function", sqrt_s,
                       sigma.value, sigma.error, expected));
    EXPECT_NEAR(sigma.value, expected,
                4 * sigma.error + (sqrt_s > 100 && min_fraction < 0.2 ? 5e-3 : 1e-3) * expected);
  }
}

TEST(BeamRadiation, WorksUpToHadronsAndIsRefusedWhereItCannot) {
  auto const summary = run::run_chain(
      run::parse_card(run::default_card("e+ e- > j j"), "card",
                      {"beams.isr=true", "beams.energies=[120, 80]", "level=hadrons"}),
      {2000}, {}, {.device = device()});
  EXPECT_EQ(summary.sample->failed_events, 0);
  EXPECT_INPUT_ERROR(muon_pairs(91.2, {"beams.isr=true", "beams.isr_min_fraction=0"}),
                     "beams.isr_min_fraction");
  for (auto const& [process, order] : {std::pair{"p p > z", "lo"}, {"e+ e- > j j", "nlo"}}) {
    auto const card = run::parse_card(run::default_card(process), "card",
                                      {"beams.isr=true", fmt::format("order={}", order)});
    EXPECT_INPUT_ERROR(run::run_chain(card, {1}, {}, {.device = device()}), "beams.isr needs");
  }
}

}  // namespace
}  // namespace wellspring::test
