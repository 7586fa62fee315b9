#include "wellspring/hadrons/detail/resonances.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "support/events.hpp"
#include "support/stage_samples.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/run/run.hpp"
#include "wellspring/shower/preset.hpp"

namespace wellspring::test {
namespace {

using physics::FourVector;
using physics::Particle;
using physics::Status;
using testing::Contains;
using testing::HasSubstr;
using Event = Span<Particle const>;
using Ids = std::vector<int>;

constexpr double top_mass = 172.5, w_mass = 80.4, w_width = 2.1, z_mass = 91.2, sin2 = 0.23;
shower::Settings no_emissions() { return {.max_emissions = 0}; }

std::shared_ptr<physics::EventStage> stage_with(shower::Settings const& settings,
                                                std::vector<std::string> const& variations = {}) {
  return hadrons::make_resonance_stage(
      device(), {{w_mass, w_width}, {z_mass, 2.5}, sin2}, {settings},
      {.beams = {{11, -11}, {500, 500}}, .variation_names = variations}, 3);
}

/// e+ e- to two particles of one mass, back to back.
physics::HostEvents pairs_of(int id, int other, double mass, std::size_t count) {
  double const momentum = 150, energy = std::hypot(mass, momentum);
  int const tag = id == 6 ? 501 : 0;
  auto events = repeated({{.momentum = {energy, 0.6 * momentum, 0, 0.8 * momentum},
                           .mass = mass,
                           .id = id,
                           .colour = tag,
                           .mother1 = 1,
                           .mother2 = 2},
                          {.momentum = {energy, -0.6 * momentum, 0, -0.8 * momentum},
                           .mass = mass,
                           .id = other,
                           .anticolour = tag,
                           .mother1 = 1,
                           .mother2 = 2}},
                         count);
  for (auto const& header : events.headers) {
    for (int const sign : {1, -1}) {
      Particle& beam = events.pool[header.first_particle + (sign > 0 ? 0 : 1)];
      beam.momentum = {energy, 0, 0, sign * energy};
      beam.id = 11 * sign;
    }
  }
  return events;
}

Ids daughters_of(Event event, int mother) {
  Ids places;
  for (int i = 0; i < static_cast<int>(event.size()); ++i) {
    if (parent_resonance(event[i]) == mother) places.push_back(i);
  }
  return places;
}

/// Calls `visit(event, place)` for both particles of each pair, once they have decayed.
template <class Visit>
void for_each_decay(int id, int other, double mass, double count, Visit const& visit) {
  auto const events =
      after(*stage_with(no_emissions()), pairs_of(id, other, mass, statistics(count / 2)));
  for (std::size_t i = 0; i < events.size(); ++i) {
    ASSERT_FALSE(events.headers[i].failed);
    for (int const place : {2, 3}) visit(events.view().particles(i), place);
  }
}

double cosine_in(Particle const& frame, FourVector const& a, FourVector const& b) {
  FourVector const p = boost_to_rest(a, frame.momentum, frame.mass);
  FourVector const q = boost_to_rest(b, frame.momentum, frame.mass);
  return dot3(p, q) / (norm3(p) * norm3(q));
}

Particle const& down_type_of(Event event, int w) {
  Ids const pair = daughters_of(event, w);
  return event[event[pair[0]].id % 2 != 0 ? pair[0] : pair[1]];
}

TEST(ResonanceDecays, KeepMomentumChargeColourAndMassesThroughTheirShowers) {
  for (auto const& [id, other, mass] :
       {std::tuple{6, -6, top_mass}, {24, -24, w_mass}, {23, 23, z_mass}, {25, 25, 125.0}}) {
    auto const stage = stage_with(shower::settings_of(shower::Preset::tuned));
    auto const given = pairs_of(id, other, mass, statistics(1500));
    auto const events = after(*stage, given);
    Mean gluons;
    for (std::size_t i = 0; i < events.size(); ++i) {
      Event const event = events.view().particles(i);
      ASSERT_EQ(physics::check_event(event), physics::EventFault::none) << id << ", event " << i;
      for (int const place : {2, 3}) {
        ASSERT_EQ(event[place].status, Status::resonance);
        ASSERT_EQ(event[place].momentum.e, given.pool[place].momentum.e);
      }
      gluons.add(static_cast<double>(std::ranges::count(event, 21, &Particle::id)));
    }
    EXPECT_GT(gluons.value(), 2) << id;
    EXPECT_EQ(stage->report().failed_events, 0);
    EXPECT_EQ(stage->report().counts.at("decays"), 2 * events.size());
  }
}

// The W's helicity fractions are F0 = 1 / (1 + 2 r) and FL = 1 - F0, with r = mW^2 / mt^2. So the
// lepton's angle to the W's flight has <cos> = -FL / 2 and <cos^2> = (2 - F0) / 5.
TEST(ResonanceDecays, OfTopsHaveTheHelicityAndLineShapeOfTheW) {
  Mean first, second, near_pole, leptonic;
  for_each_decay(6, -6, top_mass, 4e4, [&](Event event, int top) {
    Ids const products = daughters_of(event, top);
    Particle const &b = event[products[0]], &w = event[products[1]];
    Particle const& lepton = down_type_of(event, products[1]);
    double const cosine = -cosine_in(w, b.momentum, lepton.momentum);
    double const longitudinal = 1 / (1 + 2 * square(w.mass / top_mass));
    first.add(cosine + (1 - longitudinal) / 2);
    second.add(square(cosine) - (2 - longitudinal) / 5);
    near_pole.add(std::abs(w.mass - w_mass) < w_width / 2 ? 1 : 0);
    leptonic.add(physics::pdg::is_lepton(lepton.id) ? 1 : 0);
  });
  EXPECT_MEAN(first, 0);
  EXPECT_MEAN(second, 0);
  EXPECT_MEAN(leptonic, 3 * 0.1086);

  double all = 0, peak = 0;
  for (int step = 0; step < 17250; ++step) {
    double const m = 0.01 * (step + 0.5), r = square(m / top_mass);
    double const rate = m * square(1 - r) * (1 + 2 * r) /
                        (square(m * m - w_mass * w_mass) + square(w_mass * w_width));
    all += rate;
    peak += std::abs(m - w_mass) < w_width / 2 ? rate : 0;
  }
  EXPECT_MEAN(near_pole, peak / all);
}

TEST(ResonanceDecays, OfAWThatATopHasLeftHaveItsHelicity) {
  double const momentum = (square(top_mass) - square(w_mass)) / (2 * top_mass);
  auto const events =
      after(*stage_with(no_emissions()),
            repeated({{.momentum = {top_mass, 0, 0, 0}, .id = -6, .status = Status::resonance},
                      {.momentum = {momentum, 0, momentum, 0}, .id = -5, .mother1 = 3},
                      {.momentum = {top_mass - momentum, 0, -momentum, 0},
                       .mass = w_mass,
                       .id = -24,
                       .mother1 = 3}},
                     statistics(1e4)));
  Mean cosine;
  for (std::size_t i = 0; i < events.size(); ++i) {
    Event const event = events.view().particles(i);
    cosine.add(cosine_in(event[4], event[3].momentum, down_type_of(event, 4).momentum));
  }
  EXPECT_MEAN(cosine, 1 / (2 + square(top_mass / w_mass)));
}

TEST(ResonanceDecays, OfTheZHaveItsBranchingRatiosAndPolariseTaus) {
  Mean bottom, invisible, helicity;
  for_each_decay(23, 23, z_mass, 1e5, [&](Event event, int z) {
    Particle const& fermion = event[daughters_of(event, z)[0]];
    bottom.add(fermion.id == 5 ? 1 : 0);
    invisible.add(physics::pdg::is_neutrino(fermion.id) ? 1 : 0);
    if (fermion.id == 15) helicity.add(fermion.spin);
  });
  EXPECT_MEAN(bottom, 0.1512);
  EXPECT_MEAN(invisible, 0.2);
  double const ratio = 1 - 4 * sin2;
  EXPECT_MEAN(helicity, -2 * ratio / (1 + square(ratio)));
}

// Those of W pairs are 0.141 at 120 GeV and 0.303 at 130 GeV (arXiv:1307.1347). Our scaling in the
// mass is of the lowest order, and is held to 5%.
TEST(ResonanceDecays, OfTheHiggsBosonFollowItsMass) {
  for (auto const& [mass, expected] : {std::pair{120.0, 0.141}, {125.0, 0.2137}, {130.0, 0.303}}) {
    Mean w_pairs;
    for_each_decay(25, 25, mass, 2e4, [&](Event event, int higgs) {
      w_pairs.add(std::abs(event[daughters_of(event, higgs)[0]].id) == 24 ? 1 : 0);
    });
    EXPECT_NEAR(w_pairs.value(), expected,
                4 * w_pairs.error() + (mass == 125 ? 0 : 0.05 * expected));
  }
}

// With the amplitudes A0 = (mH^2 - m1^2 - m2^2) / (2 m1 m2) and A+ = A- = 1 of the Ws' helicities,
// the angle between the two charged leptons' planes has <cos> = (9 pi^2 / 64) A0 / (A0^2 + 2).
TEST(ResonanceDecays, OfTheHiggsBosonCorrelateTheWs) {
  Mean excess, lighter;
  for_each_decay(25, 25, 125, 5e4, [&](Event event, int higgs) {
    Ids const pair = daughters_of(event, higgs);
    Particle const &a = event[pair[0]], &b = event[pair[1]];
    if (std::abs(a.id) != 24) return;
    auto const at_rest = [&](FourVector const& p) {
      return boost_to_rest(p, event[higgs].momentum, 125);
    };
    FourVector const axis = at_rest(a.momentum);
    auto const across = [&](int w) {
      FourVector const p = at_rest(down_type_of(event, w).momentum);
      return p - dot3(p, axis) / dot3(axis, axis) * axis;
    };
    FourVector const p = across(pair[0]), q = across(pair[1]);
    double const cosine = dot3(p, q) / (norm3(p) * norm3(q));
    double const a0 = dot(a.momentum, b.momentum) / (a.mass * b.mass);
    excess.add(cosine - 9 * pi * pi / 64 * a0 / (square(a0) + 2));
    lighter.add(std::min(a.mass, b.mass));
  });
  EXPECT_MEAN(excess, 0);

  double all = 0, moment = 0;
  auto const shape = [](double m) {
    return m / (square(m * m - w_mass * w_mass) + square(w_mass * w_width));
  };
  for (int i = 0; i < 1250; ++i) {
    for (int j = 0; j < i && i + j + 1 < 1250; ++j) {
      double const m1 = 0.1 * (i + 0.5), m2 = 0.1 * (j + 0.5);
      double const product = (125 * 125 - m1 * m1 - m2 * m2) / 2, transverse = square(m1 * m2);
      double const rate = shape(m1) * shape(m2) * std::sqrt(square(product) - transverse) *
                          (square(product) + 2 * transverse);
      all += rate, moment += rate * m2;
    }
  }
  EXPECT_MEAN(lighter, moment / all);
}

TEST(ResonanceDecays, EnterTheShowersVariationWeights) {
  auto const gluons = [](double scale_factor, std::vector<double> const& variations) {
    auto given = pairs_of(23, 23, z_mass, statistics(3000));
    given.weight_count = 3;
    given.weights.assign(3 * given.size(), 2);
    auto const stage = stage_with({.scale_factor = scale_factor, .scale_variations = variations},
                                  {"MUR=2__MUF=1", "PS:MUR=3"});
    auto const events = after(*stage, given);
    Mean mean;
    for (std::size_t i = 0; i < events.size(); ++i) {
      auto const weights = events.view().weights(i);
      EXPECT_EQ(weights[1], 2);
      auto const count = std::ranges::count(events.view().particles(i), 21, &Particle::id);
      mean.add(weights[2] / 2 * static_cast<double>(count));
    }
    return mean;
  };
  Mean const reweighted = gluons(1, {3}), fresh = gluons(3, {}), nominal = gluons(1, {});
  double const error = std::hypot(reweighted.error(), fresh.error());
  EXPECT_NEAR(reweighted.value(), fresh.value(), 4 * error);
  EXPECT_GT(nominal.value(), fresh.value() + 8 * error);
}

TEST(ResonanceDecays, SayWhatTheyCannotDecay) {
  auto const stage = stage_with(no_emissions());
  auto const heavy = after(*stage, pairs_of(25, 25, 400, 3));
  EXPECT_TRUE(heavy.headers[0].failed);
  EXPECT_EQ(heavy.headers[0].particle_count, 4);
  auto const neutralinos = pairs_of(1000022, 1000022, 100, 2);
  EXPECT_EQ(difference(after(*stage, neutralinos), neutralinos), "");
  EXPECT_EQ(stage->report().failed_events, 3);
  EXPECT_THAT(stage->report().warnings, Contains(HasSubstr("Higgs boson outside 110 to 150 GeV")));
  EXPECT_THAT(stage->report().warnings, Contains(HasSubstr("2 events have an outgoing particle")));
}

TEST(ResonanceDecays, TakeTopPairsToHadronsInOneRunOrInSteps) {
  TemporaryFolder const folder;
  auto const card = [](char const* level) {
    return run::parse_card(run::default_card("p p > t t~"), "card",
                           {level, "integration.precision=0.02", "shower.scale_variations=[2]"});
  };
  run::Options const options{.device = device()};
  auto const summary =
      run::run_chain(card("level=hadrons"), {60}, {.events = folder / "whole.h5"}, options);
  EXPECT_EQ(summary.sample->failed_events, 0);
  EXPECT_EQ(summary.sample->stage_counts.at("resonance_decays").at("decays"), 120);
  run::run_chain(card("level=partons"), {60}, {.events = folder / "partons.h5"}, options);
  run::run_shower(folder / "partons.h5", {"level=hadrons"}, {.events = folder / "steps.h5"},
                  {.device = device(), .batch = 7});
  EXPECT_TRUE(read_file(folder / "whole.h5") == read_file(folder / "steps.h5"));
}

}  // namespace
}  // namespace wellspring::test
