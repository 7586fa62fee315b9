#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "analysis/test_event.hpp"
#include "support/environment.hpp"
#include "wellspring/physics/detail/event_filter.hpp"

namespace wellspring::physics {
namespace {

using test::momentum_at;
using test::TestEvent;

TEST(ParticleTable, ChargesFollowFromTheNumbers) {
  // The Review of Particle Physics, "Monte Carlo particle numbering scheme".
  std::map<int, int> const three_charges{
      {1, -1},       {6, 2},          {11, -3},         {12, 0},      {21, 0},      {24, 3},
      {37, 3},       {111, 0},        {130, 0},         {211, 3},     {310, 0},     {311, 0},
      {321, 3},      {411, 3},        {421, 0},         {431, 3},     {511, 0},     {521, 3},
      {531, 0},      {541, 3},        {1103, -2},       {1114, -3},   {2101, 1},    {2112, 0},
      {2212, 3},     {2224, 6},       {3122, 0},        {3334, -3},   {4122, 3},    {5132, -3},
      {20213, 3},    {100443, 0},     {9000211, 3},     {1000006, 2}, {1000022, 0}, {1000024, 3},
      {2000011, -3}, {1000020040, 6}, {1000822080, 246}};
  for (auto const& [id, charge] : three_charges) {
    EXPECT_EQ(pdg::any_three_charge(id), charge) << id;
    EXPECT_EQ(pdg::any_three_charge(-id), -charge) << id;
  }
  for (int const id : {130, -211, 2212, 9000211, 1000020040}) EXPECT_TRUE(pdg::is_hadron(id)) << id;
  for (int const id : {0, 5, 22, 92, 990, 2101, 1000022, 1000612})
    EXPECT_FALSE(pdg::is_hadron(id)) << id;
}

TEST(ParticleTable, NamesAndNumbersAgree) {
  for (auto const& species : pdg::species_table()) {
    EXPECT_EQ(pdg::id_of_name(species.name), species.id);
    bool const has_antiparticle = !species.antiparticle_name.empty();
    EXPECT_EQ(pdg::find_species(-species.id).has_value(), has_antiparticle) << species.name;
    if (has_antiparticle) {
      EXPECT_EQ(pdg::id_of_name(species.antiparticle_name), -species.id);
    }
    if (species.id > pdg::top && species.id != pdg::proton) {
      int const sign = species.name.ends_with('+') ? 1 : species.name.ends_with('-') ? -1 : 0;
      EXPECT_EQ(pdg::any_three_charge(species.id), 3 * sign) << species.name;
    }
  }
  EXPECT_NEAR(pdg::find_species(-211)->mass, 0.13957, 1e-5);
  EXPECT_FALSE(pdg::id_of_name(""));
}

TEST(Observables, QuantitiesOfOneAndTwoObjects) {
  TestEvent event;
  FourVector const a = momentum_at(50, 1, 3, 10), b = momentum_at(30, -0.5, -2.5);
  event.add(-13, b);
  event.add(15, a);
  double const dphi = 2 * pi - 5.5, y = std::atanh(a.z / a.e);
  std::map<std::string, double> const expected{
      {"pt(lepton1)", 50},
      {"energy(lepton1)", a.e},
      {"px(lepton1) + 2 * py(lepton1) + 3 * pz(lepton1)", a.x + 2 * a.y + 3 * a.z},
      {"momentum(lepton1)", 50 * std::cosh(1)},
      {"y(lepton1)", y},
      {"eta(lepton2)", -0.5},
      {"phi(muon1)", -2.5},
      {"mass(lepton1)", 10},
      {"mt(lepton1)", std::hypot(50, 10)},
      {"mt(lepton1, lepton2)", std::sqrt(3000 * (1 - std::cos(dphi)))},
      {"mass(leptons)", mass(a + b)},
      {"pair_mass(leptons, leptons)", mass(a + b)},
      {"mass2(lepton1 - lepton2)", mass2(a - b)},
      {"dot(lepton1, beam2)", 1000 * (a.e + a.z)},
      {"pt(boson)", pt(a + b)},
      {"dr(lepton1, lepton2)", std::hypot(1.5, dphi)},
      {"dr(lepton1, leptons)", std::hypot(1.5, dphi)},
      {"dr_y(leptons, lepton2)", std::hypot(y + 0.5, dphi)},
      {"dphi(lepton1, lepton2)", dphi},
      {"deta(lepton2, lepton1)", 1.5},
      {"dy(lepton2, lepton1)", y + 0.5},
      {"cos(angle(lepton1, lepton2))", dot3(a, b) / norm3(a) / norm3(b)},
      {"xe(lepton1)", a.e / 1000},
      {"xp(lepton1)", norm3(a) / 1000},
      {"x1", 0.1},
      {"x2", 0.4},
      {"sqrt_shat", 400},
      {"sqrt_s", 2000},
      {"id(lepton2)", -13},
      {"charge(lepton1)", -1},
      {"ht(leptons)", 80},
      {"sum(leptons, pt^2)", 3400},
      {"min(leptons, eta) + 10 * max(leptons, eta)", 9.5},
      {"pt(if(eta(lepton1) < 0, lepton1, lepton2))", 30}};
  for (auto const& [text, value] : expected) EXPECT_NEAR(event[text], value, 1e-9) << text;
}

TEST(Observables, WhatAnEventLacksFailsEveryComparison) {
  TestEvent event;
  event.add(21, momentum_at(50, 0, 0));
  for (char const* text : {"pt(jet2)", "mass(jet1 + jet2)", "mass(boson)", "min(leptons, pt)",
                           "id(lepton1)", "dr(jet2, leptons)", "max(1, pt(jet2))", "pt(jet2)^0",
                           "min(pt(jet2), 1)", "y23", "thrust", "if(1 > 2, 3)"}) {
    EXPECT_TRUE(event.lacks(text)) << text;
    for (char const* comparison : {" < 1", " >= 1", " == 1", " != 1"}) {
      EXPECT_FALSE(event.holds(text + std::string{comparison})) << text << comparison;
    }
  }
  EXPECT_TRUE(
      event.holds("not pt(jet2) > 30 and all(leptons, pt > 5) and not any(leptons, pt > 5)"));
  EXPECT_TRUE(event.holds("dr(jets, leptons) > 100 and ht(leptons) == 0 and pt(missing) == 0"));
}

TEST(Observables, EqualPtsHaveARankEach) {
  TestEvent event;
  for (int const id : {11, -11, 13}) event.add(id, {50, id == 11 ? 30.0 : -30.0, 0, 40});
  EXPECT_EQ(event.values({"id(lepton1)", "id(lepton2)", "id(leptons[3])"}),
            (std::vector<double>{11, -11, 13}));
  EXPECT_TRUE(event.lacks("pt(lepton4)"));
}

/// A top that radiates and decays, with a dressed muon and a B hadron whose decay has an electron.
TestEvent event_with_history() {
  TestEvent event;
  int const top =
      event.add(6, momentum_at(90, 0, 0, 173), event.add(6, momentum_at(99, 0, 0, 173)));
  int const w = event.add(24, momentum_at(70, 1, 1, 80), top);
  event.add(-13, momentum_at(40, 1, 1), w);
  event.add(22, momentum_at(4, 1.05, 1), w);
  event.add(22, momentum_at(3, -2, 1), w);
  event.add(14, momentum_at(35, 0, 2), w);
  int const b =
      event.add(521, momentum_at(60, -1, -1, 5), event.add(5, momentum_at(65, -1, -1), top));
  event.add(-11, momentum_at(10, -1, -1), b);
  event.add(12, momentum_at(20, -1, -1), b);
  event.add(22, momentum_at(30, -1, -1), event.add(111, momentum_at(30, -1, -1), b));
  event.add(-211, momentum_at(55, 2, 3));
  event.add(2112, momentum_at(15, 2, 3));
  event.add(1000022, momentum_at(200, 0, 2, 100));
  return event;
}

TEST(Observables, CollectionsOfAnEventWithAHistory) {
  TestEvent const event = event_with_history();
  std::map<std::string, double> const expected{
      {"count(tops)", 1},
      {"pt(top1)", 90},
      {"count(particles(t, t~))", 1},
      {"pt(boson)", 70},
      {"count(leptons)", 1},
      {"pt(lepton1)", 44},
      {"pt(bare_lepton1)", 40},
      {"count(electrons)", 0},
      {"ht(particles(e+, E-))", 10},
      {"ht(photons)", 3},
      {"ht(particles(22))", 37},
      {"ht(neutrinos)", 35},
      {"ht(invisible)", 255},
      {"ht(visible)", 157},
      {"ht(charged)", 105},
      {"sum(charged, charge)", 1},
      {"ht(hadronic)", 110},
      {"count(partons)", 0},
      {"count(particles)", 10},
      {"count(particles(pi0, b+, pi-))", 3},
      {"count(jets)", 2},
      {"pt(jet1)", 70},
      {"pt(jet2)", 40},
      {"count(bjets)", 1},
      {"pt(b_hadron1) + count(b_hadrons) + count(c_hadrons)", 61},
      {"count(entries[abs(id) == 6])", 2},
      {"pt(bjet1)", 40},
      {"ht(jets - bjets)", 70},
      {"pt(jets[abs(eta) < 1.5][1])", 40},
      {"ht(jets[dr(this, charged[charge > 0]) > 0.4])", 70}};
  for (auto const& [text, value] : expected) EXPECT_NEAR(event[text], value, 1e-9) << text;

  // In a long event, prompt particles are sought only as far as the last of them.
  TestEvent longer = event;
  for (int i = 0; i < 50; ++i) longer.add(22, {}, longer.add(111, {}));
  for (char const* text :
       {"pt(lepton1)", "ht(photons)", "ht(neutrinos)", "pt(top1)", "pt(boson)"}) {
    EXPECT_EQ(longer[text], event[text]) << text;
  }
}

TEST(Observables, DeepInelasticScatteringWithEitherBeamFirst) {
  for (int const side : {1, -1}) {
    TestEvent event;
    event.objects.beams =
        side == 1 ? Beams{{-11, 2212}, {27.5, 920}} : Beams{{2212, -11}, {920, 27.5}};
    event.add(11, momentum_at(90, 0, 1));
    event.add(-11, momentum_at(2, 0, 2));
    event.add(-12, {25, 15, 0, 20.0 * side});
    // The electron method: Q^2 = 2 E E' (1 - cos) and y = 1 - E' (1 + cos) / (2 E), with cos = 0.8.
    EXPECT_NEAR(event["q2"], 275, 1e-9);
    EXPECT_NEAR(event["y_dis"], 1 - 45 / 55.0, 1e-12);
    EXPECT_NEAR(event["x_bj * y_dis * sqrt_s^2"], 275, 1e-9);
  }
  EXPECT_TRUE(event_with_history().lacks("q2"));
}

TEST(Observables, UnitsFollowFromTheTerms) {
  std::map<std::string, std::optional<int>> const powers{{"ht(jets) / 2 + 10", 1},
                                                         {"sqrt(q2)", 1},
                                                         {"sum(jets, pt^2)", 2},
                                                         {"1 / pt(jet1)", -1},
                                                         {"x_bj", 0},
                                                         {"if(y23 > 0, abs(pz(jet1)))", 1},
                                                         {"sqrt(pt(jet1))", {}},
                                                         {"pt(jet1) + y23", {}},
                                                         {"log(mass(boson))", 0}};
  for (auto const& [text, power] : powers) {
    EXPECT_EQ(mass_dimension(*ExpressionParser{}.parse(text, ValueType::number, "")), power)
        << text;
  }
}

TEST(EventFilter, VetoesTheEventsThatFailACondition) {
  HostEvents events;
  for (double const pt : {10, 24, 30}) {
    TestEvent event;
    event.add(11, momentum_at(pt, 0, 0));
    event.add(22, momentum_at(2, 0.05, 0));
    events.headers.push_back(
        {.first_particle = static_cast<std::uint32_t>(events.pool.size()), .particle_count = 4});
    events.pool.insert(events.pool.end(), event.entries.begin(), event.entries.end());
    events.weights.push_back(1);
  }
  EventBatch batch{test::device()};
  for (double const dressing : {0.0, 0.1}) {
    batch.assign(events);
    EventFilter{batch.pool.device(), {}, {"count(leptons) == 1", "pt(lepton1) > 25"}, "", dressing}
        .veto(batch);
    auto const headers = batch.headers.to_host();
    EXPECT_EQ((std::vector{headers[0].vetoed, headers[1].vetoed, headers[2].vetoed}),
              (std::vector{true, dressing == 0, false}));
  }
  EXPECT_FALSE(EventFilter::can_test("dr(jets, leptons) > 0.4"));
}

TEST(Observables, MothersInACycleDoNotHang) {
  TestEvent event;
  event.add(11, momentum_at(30, 0, 0));
  event.entries.back().mother1 = 3;
  EXPECT_EQ(event["count(leptons)"], 1);
}

TEST(Observables, ShapesOfMomentaAlongThreeAxes) {
  TestEvent event;
  // Three pairs at right angles, turned away from the coordinates' axes.
  FourVector const axes[] = {{3, 1, 2, 2}, {3, 2, 1, -2}, {3, 2, -2, 1}};
  for (int i = 0; i < 3; ++i) {
    FourVector const p = (3.0 - i) * axes[i];
    event.add(211, p);
    event.add(-211, {p.e, -p.x, -p.y, -p.z});
  }
  EXPECT_NEAR(event["thrust"], std::sqrt(14) / 6, 1e-12);
  EXPECT_NEAR(event["sphericity"], 1.5 * 5 / 14, 1e-12);
  EXPECT_NEAR(event["aplanarity"], 1.5 / 14, 1e-12);
  EXPECT_NEAR(event["abs(along(particles[energy > 8][1], sphericity_axis))"], 9, 1e-9);
  EXPECT_NEAR(event["max(particles, along(this, sphericity_major_axis))"], 6, 1e-9);
  EXPECT_NEAR(event["sum(particles, across(this, sphericity_minor_axis))"], 30, 1e-9);
  EXPECT_NEAR(event["c_parameter"], 3 * 11.0 / 36, 1e-12);
  EXPECT_NEAR(event["d_parameter"], 27 * 6.0 / 216, 1e-12);
  EXPECT_NEAR(event["thrust(charged[charge > 0 and energy > 4])"], std::sqrt(13) / 5, 1e-12);
}

TEST(Observables, ThrustMajorAndMinorAgreeWithAScanOfDirections) {
  std::mt19937_64 random{7};
  std::normal_distribution<> normal;
  for (int count = 2; count < 12; ++count) {
    TestEvent event;
    std::vector<Cluster> particles;
    double total = 0;
    for (int i = 0; i < count; ++i) {
      particles.push_back(
          {momentum_at(std::exp(normal(random)), normal(random), 3 * normal(random))});
      event.add(21, particles.back().momentum);
      total += particles.back().momentum.e;
    }
    FourVector const axis = event_shapes({particles.data(), particles.size()}).axis;
    FourVector const u = 1 / pt(axis) * detail::cross(axis, {0, 0, 0, 1}),
                     v = detail::cross(axis, u);
    auto const along = [&](double angle) {
      double sum = 0;
      for (auto const& p : particles) {
        sum += std::abs(dot3(p.momentum, std::cos(angle) * u + std::sin(angle) * v));
      }
      return sum / total;
    };
    double best = 0;
    for (int i = 0; i < 20'000; ++i)
      best = along(i * pi / 20'000) > along(best) ? i * pi / 20'000 : best;
    EXPECT_NEAR(event["thrust_major"], along(best), 1e-7) << count;
    EXPECT_NEAR(event["thrust_minor"], along(best + pi / 2), 1e-4) << count;
    for (std::string const shape : {"thrust", "thrust_major", "thrust_minor"}) {
      if (count == 2 || (count == 3 && shape == "thrust_minor")) continue;
      EXPECT_NEAR(event["sum(particles, abs(along(this, " + shape + "_axis)))"] / total,
                  event[shape], 1e-12);
    }
  }
}

TEST(Observables, TheThrustOfManyParticlesIsThatOfASearchOverAllPlanes) {
  std::mt19937_64 random{8};
  std::normal_distribution<> normal;
  for (int count = 21; count < 120; ++count) {
    // From two narrow jets to a sphere, and every fifth in a plane.
    double const width = 0.05 * (1 + count % 4) * (1 + count % 7);
    std::vector<Cluster> particles;
    double total = 0;
    for (int i = 0; i < count; ++i) {
      FourVector p{0, normal(random), width * normal(random),
                   count % 5 > 0 ? width * normal(random) : 0};
      p = std::exp(normal(random)) * p;
      total += p.e = norm3(p);
      particles.push_back({p});
    }
    Span<Cluster> const all{particles.data(), particles.size()};
    double const longest = norm3(detail::search_all_planes(all));
    EXPECT_NEAR(event_shapes(all).thrust, longest / total, 1e-14) << count;
  }
}

TEST(Observables, JetsOfManyParticlesOutliveMomentaThatAreNoNumbers) {
  TestEvent event;
  for (int i = 0; i < 100; ++i) {
    event.add(211, i % 10 == 0   ? EventObjects::absent()
                   : i % 10 == 1 ? FourVector{5, 0, 0, 5}
                                 : momentum_at(1, 0, 0));
  }
  EXPECT_NEAR(event["sum(jets[pt > 0], pt)"], 80, 1e-9);
}

TEST(Observables, JetsOutliveTheShapesAndShareAProgramOfAnySize) {
  TestEvent const event = event_with_history();
  std::vector<std::string> texts;
  for (int pass = 0; pass < 2; ++pass) {
    for (int i = 0; i < 200; ++i) {
      texts.push_back(std::to_string(pass) + " + ht(jets) + thrust(visible[pt > " +
                      std::to_string(i / 10.0) + "]) + pt(particles[" + std::to_string(1 + i % 10) +
                      "])");
    }
  }
  auto const together = event.values(texts);
  for (std::size_t i = 0; i < texts.size(); ++i)
    ASSERT_EQ(together[i], event[texts[i]]) << texts[i];
  EXPECT_NEAR(event["thrust * 0 + pt(jet1) + y23 * 0 + pt(jet2)"], 110, 1e-9);
}

}  // namespace
}  // namespace wellspring::physics
