#include "wellspring/hadrons/detail/photons.hpp"

#include <gtest/gtest.h>

#include "support/events.hpp"
#include "support/stage_samples.hpp"
#include "wellspring/physics/event_check.hpp"

namespace wellspring::hadrons {
namespace {

using physics::Particle;

constexpr double alpha = 1 / 137.036, muon = 0.1056584;

/// A boson that moves along z, and decays along x to massless leptons.
physics::HostEvents boson_decays(int boson, int first, int second, double mass, double pz,
                                 std::size_t count) {
  double const e = std::hypot(mass, pz);
  return test::repeated(
      {{.momentum = {e, 0, 0, pz},
        .mass = mass,
        .id = boson,
        .status = physics::Status::resonance,
        .mother1 = 1,
        .mother2 = 2},
       {.momentum = {e / 2, mass / 2, 0, pz / 2}, .id = first, .mother1 = 3, .mother2 = 3},
       {.momentum = {e / 2, -mass / 2, 0, pz / 2}, .id = second, .mother1 = 3, .mother2 = 3}},
      count);
}

auto stage(bool radiates = true) {
  return make_photon_stage(test::device(), SpeciesTable::load(), radiates, 1);
}

TEST(Photons, KeepTheBosonAndTheMassShells) {
  for (auto const& [boson, first, second] :
       {std::tuple{23, 11, -11}, {23, -15, 15}, {24, 14, -13}, {-24, 11, -12}, {23, 11, 21}}) {
    auto const events = test::after(*stage(), boson_decays(boson, first, second, 90, 3000, 5000));
    for (std::size_t i = 0; i < events.size(); ++i) {
      auto const lines = events.view().particles(i);
      ASSERT_TRUE(has_valid_structure(lines) && is_balanced(lines, 1e-8));
      for (Particle const& line : lines.subspan(2, lines.size() - 2)) {
        ASSERT_TRUE(is_on_shell(line, 1e-7)) << line.id;
        ASSERT_EQ(line.mass > 0, physics::pdg::is_charged_lepton(line.id) || line.id == boson);
      }
    }
  }
}

// To first order, photons with the energy fraction x have the density
// (alpha / pi) (1 + (1 - x)^2) / x (ln((1 - x) M^2 / m^2) - 1) for a Z (Berends, Kleiss and Jadach,
// Nucl. Phys. B 202 (1982) 63). For a W it is half of that, with -1 - 2 (1 - x) / (1 + (1 - x)^2)
// in place of -1, up to terms in x^2.
TEST(Photons, HaveTheFirstOrderSpectrum) {
  constexpr double mass = 90;
  for (bool const is_w : {false, true}) {
    auto const events = test::after(*stage(), boson_decays(is_w ? -24 : 23, 13, is_w ? -14 : -13,
                                                           mass, 0, test::irreducible(2e5)));
    for (auto const& [low, high] : {std::pair{1e-4, 1e-2}, {0.01, 0.1}, {0.1, 0.9}}) {
      if (is_w && high > 0.1) continue;
      double expected = 0;
      for (int i = 0; i < 1000; ++i) {
        double const x = low * std::pow(high / low, (i + 0.5) / 1000), shape = 1 + square(1 - x);
        double const logarithm = std::log((1 - x) * square(mass / muon)) - 1;
        expected += alpha / pi * std::log(high / low) / 1000 *
                    (is_w ? shape * logarithm / 2 - (1 - x) : shape * logarithm);
      }
      test::Mean count;
      for (std::size_t i = 0; i < events.size(); ++i) {
        count.add(std::ranges::count_if(events.view().particles(i), [&, a = low,
                                                                     b = high](auto const& line) {
          return line.id == 22 && line.momentum.e > a * mass / 2 && line.momentum.e < b * mass / 2;
        }));
      }
      EXPECT_MEAN(count, expected) << is_w << " " << low;
    }
  }
}

TEST(Photons, CanBeOffWhileLeptonsGetTheirMasses) {
  auto const events = test::after(*stage(false), boson_decays(23, 13, -13, 90, 0, 100));
  for (std::size_t i = 0; i < events.size(); ++i) {
    ASSERT_EQ(events.headers[i].particle_count, 5);
    EXPECT_EQ(events.view().particles(i)[4].mass, muon);
  }
}

TEST(Photons, FailAPairThatIsTooLight) {
  auto events = boson_decays(23, 15, -15, 3, 0, 1);
  auto const photons = stage();
  auto const result = test::after(*photons, events);
  events.headers[0].failed = true;
  EXPECT_EQ(test::difference(result, events), "");
  EXPECT_EQ(photons->report().failed_events, 1);
}

}  // namespace
}  // namespace wellspring::hadrons
