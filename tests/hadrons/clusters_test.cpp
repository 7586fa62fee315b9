#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "support/environment.hpp"
#include "support/events.hpp"
#include "toy_events.hpp"

namespace wellspring::test {
namespace {

using hadrons::ClusterSettings;
using physics::HostEvents;
using physics::Particle;
using testing::HasSubstr;

constexpr physics::Beams proton_antiproton{{2212, -2212}, {6500, 6500}};

/// Two yields from `events` each agree within four standard deviations.
void expect_same_yield(double a, double b, std::size_t events) {
  EXPECT_GT(a, 0);
  EXPECT_NEAR(a, b, 4 * std::sqrt((a + b) / static_cast<double>(events)));
}

TEST(Hadronisation, ConservesMomentumAndFlavourInShoweredEvents) {
  for (double const energy : {14.0, 91.2, 3000.0}) {
    for (int quark = 1; quark <= 5; ++quark) {
      auto const found = hadronised(showered(clusters_of(quark, -quark, energy, statistics(600))));
      EXPECT_EQ(first_fault(found.events), "") << energy << " GeV, flavour " << quark;
      EXPECT_EQ(found.report.failed_events, 0U) << energy << " GeV, flavour " << quark;
    }
  }
}

TEST(Hadronisation, TakesRingsOfGluonsOfAnyMass) {
  for (double const mass : {0.5, 1.8, 2.0, 125.0}) {
    auto const found = hadronised(showered(copies_of(
        {parton(21, 1, 2, mass / 2, 0, 0), parton(21, 2, 1, -mass / 2, 0, 0)}, statistics(300))));
    EXPECT_EQ(first_fault(found.events), "") << mass;
    EXPECT_GT(found.yield(211), 0) << mass;
  }
}

TEST(Hadronisation, GivesALightSingletMomentumFromAnother) {
  // The b quark and its two collinear partners weigh far less than a B meson.
  auto const found = hadronised(copies_of(
      {parton(5, 1, 0, 0.1, 0, 10), parton(21, 2, 1, 0, 0, 1), parton(-2, 0, 2, -0.1, 0, 9),
       parton(2, 3, 0, 3, 0, -10), parton(-5, 0, 3, -3, 0, -10)},
      statistics(500)));
  EXPECT_EQ(first_fault(found.events), "");
  EXPECT_EQ(found.report.failed_events, 0U);
  EXPECT_NEAR(found.yield(-521) + found.yield(-523), 1, 1e-12);
}

TEST(Hadronisation, DoesNotDependOnTheBatch) {
  HostEvents const partons = showered(clusters_of(4, -4, 91.2, 200));
  HostEvents const whole = hadronised(partons).events;
  HostEvents tail, expected;
  for (std::size_t i = partons.size(); i-- > 150;) {
    tail.append(partons, i);
    expected.append(whole, i);
  }
  EXPECT_EQ(difference(hadronised(tail).events, expected), "");
}

TEST(Hadronisation, KeepsOtherParticlesAndTheirMothers) {
  Particle boson = parton(23, 0, 0, 0, 0, 0), muon = parton(13, 0, 0, 0, 5, 0);
  Particle antimuon = parton(-13, 0, 0, 0, -5, 0);
  boson.status = physics::Status::resonance;
  muon.mother1 = muon.mother2 = antimuon.mother1 = antimuon.mother2 = 4;
  auto const found = hadronised(
      copies_of({parton(1, 7, 0, 9, 0, 0), boson, muon, parton(-1, 0, 7, -9, 0, 0), antimuon}, 1));
  EXPECT_EQ(first_fault(found.events), "");
  auto const& lines = found.events.pool;
  std::vector<std::pair<int, int>> ids_and_mothers;
  for (int i = 2; i < 7; ++i) ids_and_mothers.emplace_back(lines[i].id, lines[i].mother1);
  EXPECT_EQ(ids_and_mothers,
            (std::vector<std::pair<int, int>>{{23, 1}, {13, 3}, {-13, 3}, {1, 1}, {-1, 1}}));
  EXPECT_EQ(lines[3].momentum.y, 5);

  HostEvents const leptons = copies_of({parton(13, 0, 0, 5, 0, 0), parton(-13, 0, 0, -5, 0, 0)}, 3);
  EXPECT_EQ(difference(hadronised(leptons).events, leptons), "");
}

TEST(Hadronisation, CountsWhatItCannotDo) {
  HostEvents const light = clusters_of(5, -5, 9, 4);
  auto const found = hadronised(light);
  EXPECT_EQ(found.report.failed_events, 4U);
  EXPECT_THAT(found.report.warnings.at(0), HasSubstr("too little energy"));
  EXPECT_TRUE(found.events.headers[0].failed);
  EXPECT_EQ(found.events.pool.size(), light.pool.size());

  auto const open = copies_of({parton(1, 1, 0, 9, 0, 0), parton(-1, 0, 2, -9, 0, 0)}, 2);
  EXPECT_THAT(hadronised(open).report.warnings.at(0), HasSubstr("colour line has no end"));
  // Two colours end at one gluon, once in a chain and once in a loop.
  for (int const last_colour : {3, 1}) {
    auto const merging = copies_of(
        {parton(1, 1, 0, 9, 0, 0), parton(21, 2, 1, 0, 9, 0), parton(21, last_colour, 2, 0, -9, 0),
         parton(2, 1, 0, 0, 0, 9), parton(-1, 0, 3, -9, 0, -9)},
        2);
    EXPECT_EQ(hadronised(merging).report.failed_events, 2U);
  }
  EXPECT_INPUT_ERROR(hadronised(clusters_of(6, -6, 500, 1)), "which no hadron holds");

  ClusterSettings settings;
  settings.gluon_mass = 0.5;
  EXPECT_INPUT_ERROR(hadronised(light, settings), "hadrons.gluon_mass is 0.5");
}

TEST(ClusterDecay, FollowsSpinFlavourAndPhaseSpace) {
  // At 0.95 GeV, u d~ has pi+ with pi0, eta, rho0 or omega, and rho+ with pi0. Either end can go to
  // either hadron, so the shares of u u~ and d d~ add.
  constexpr double mass = 0.95, pion = 0.13957, neutral_pion = 0.13498;
  ClusterSettings settings;
  settings.vector_weight = 0.6;
  settings.eta_weight = 1.5;
  auto const momentum = [](double a, double b) {
    return std::sqrt((square(mass) - square(a + b)) * (square(mass) - square(a - b))) / (2 * mass);
  };
  double const vector = 3 * settings.vector_weight;
  std::map<int, double> const weights{{221, 0.72 * settings.eta_weight * momentum(pion, 0.54786)},
                                      {113, vector * momentum(pion, 0.77526)},
                                      {223, vector * momentum(pion, 0.78266)},
                                      {213, vector * momentum(0.77511, neutral_pion)}};
  double total = momentum(pion, neutral_pion);
  for (auto const& [id, weight] : weights) total += weight;

  std::size_t const events = statistics(40'000);
  auto const found = hadronised(clusters_of(2, -1, mass, events), settings);
  for (auto const& [id, weight] : weights) {
    double const share = weight / total;
    EXPECT_NEAR(found.yield(id), share, 4 * std::sqrt(share / static_cast<double>(events))) << id;
  }
}

TEST(ClusterDecay, RespectsIsospinAndChargeConjugation) {
  std::size_t const events = statistics(20'000);
  auto const from_up = hadronised(clusters_of(2, -2, 12, events));
  auto const from_down = hadronised(clusters_of(1, -1, 12, events));
  for (int const id : {211, 213, 321, 313, 2212, 2112, 2224, 3122, 3222}) {
    expect_same_yield(from_up.yield(id), from_up.yield(-id), events);
  }
  for (auto const& [id, mirror] : {std::pair{321, 311},
                                   {323, 313},
                                   {2212, 2112},
                                   {2224, 1114},
                                   {3222, 3112},
                                   {3322, 3312},
                                   {3122, 3122},
                                   {111, 111}}) {
    expect_same_yield(from_up.yield(id), from_down.yield(mirror), events);
  }
  // An s s~ pair has isospin 0, so each multiplet is filled evenly.
  auto const singlet = hadronised(clusters_of(3, -3, 12, events));
  for (auto const& [id, partner] :
       {std::pair{211, 111}, {213, 113}, {2224, 2214}, {3222, 3212}, {3224, 3214}}) {
    expect_same_yield(singlet.yield(id), singlet.yield(partner), events);
  }
}

TEST(ClusterDecay, SendsAHeavyHadronAfterItsQuarkInAnyDirection) {
  ClusterSettings settings;
  settings.fission_mass_charm = 10;
  settings.smearing = 0.1;
  for (double const z : {0.8, -0.8}) {
    std::size_t const events = statistics(2000);
    Particle const quark = parton(4, 1, 0, 0.72, 0.96, 2 * z);
    auto const found =
        hadronised(copies_of({quark, parton(-2, 0, 1, -0.72, -0.96, -2 * z)}, events), settings);
    double mean = 0;
    for (Particle const& line : found.events.pool) {
      if (!physics::pdg::has_quark(line.id, 4)) continue;
      mean += dot3(line.momentum, quark.momentum) / (2 * norm3(line.momentum));
    }
    auto const count = static_cast<double>(events);
    EXPECT_NEAR(mean / count, 1 - settings.smearing, 4 * 0.1 / std::sqrt(count));
  }
}

TEST(Remnants, MakeBaryonsOrRearrangeIntoMesons) {
  for (double const mass : {1.5, 3.0, 2000.0}) {
    auto const found = hadronised(
        copies_of({parton(-2203, 1, 0, 0, 0, mass / 2), parton(2101, 0, 1, 0, 0, -mass / 2)},
                  statistics(300), proton_antiproton),
        {}, proton_antiproton);
    EXPECT_EQ(first_fault(found.events), "") << mass;
    EXPECT_EQ(found.report.failed_events, 0U) << mass;
    EXPECT_EQ(found.yield(2212) > 0, mass > 2) << mass;
  }
}

TEST(Reconnection, JoinsNeighboursOnlyWithHadronBeams) {
  // Each quark lies near the other string's antiquark.
  auto events = copies_of({parton(1, 1, 0, 40, 1, 0), parton(-1, 0, 1, -40, 1, 0),
                           parton(2, 2, 0, -40, -1, 0), parton(-2, 0, 2, 40, -1, 0)},
                          2000);
  ClusterSettings settings;
  settings.reconnection_probability = 1;
  auto const joined = hadronised(events, settings, proton_antiproton);
  EXPECT_EQ(first_fault(joined.events), "");
  EXPECT_EQ(joined.report.counts.at("primary_hadrons"), 4 * events.size());
  EXPECT_GT(hadronised(events, settings).report.counts.at("primary_hadrons"), 8 * events.size());

  // Either cluster may make the swap, and only swapped ones have so few hadrons.
  settings.reconnection_probability = 0.3;
  auto const some = hadronised(events, settings, proton_antiproton).events;
  double swapped = 0;
  for (auto const& header : some.headers) {
    swapped += header.particle_count == events.headers[0].particle_count + 4 ? 1 : 0;
  }
  auto const count = static_cast<double>(events.size());
  EXPECT_NEAR(swapped / count, 1 - square(0.7), 4 * 0.5 / std::sqrt(count));
}

}  // namespace
}  // namespace wellspring::test
