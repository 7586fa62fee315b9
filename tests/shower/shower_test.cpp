// What holds for every event: validity, reproducibility, and the fate of events that cannot be
// showered.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <set>
#include <string>

#include "hard_events.hpp"
#include "support/environment.hpp"
#include "support/events.hpp"
#include "support/pdf_set.hpp"
#include "wellspring/core/random.hpp"
#include "wellspring/physics/dipole_kernels.hpp"
#include "wellspring/physics/event_check.hpp"

namespace wellspring::test {
namespace {

using physics::Beams;
using physics::DipoleType;
using physics::EventFault;
using physics::FourVector;
using physics::HostEvents;
using physics::Particle;
using physics::Splitting;
using physics::Status;
using shower::Failure;
using shower::Settings;
using shower::Shower;
using shower::Statistics;
using ::testing::HasSubstr;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr Beams unequal_ppbar{{2212, -2212}, {7000, 900}};
constexpr Beams unequal_ee{{-11, 11}, {500, 60}};
constexpr Beams lhc14{{2212, 2212}, {7000, 7000}};

physics::Pdf const& cteq() {
  static physics::Pdf const pdf{"cteq6l1"};
  return pdf;
}

struct Outcome {
  HostEvents events;
  Statistics statistics;
};

Outcome run(HostEvents const& hard, Beams const& beams, Settings const& settings = {},
            Device const& where = device(), physics::Pdf const& pdf = cteq(),
            std::uint64_t seed = 1) {
  Shower shower{where, settings, beams, &pdf, seed};
  HostEvents events = shower_all(shower, where, hard);
  return {std::move(events), shower.statistics()};
}

EventFault fault(Lines const& lines) { return check_event(Span{lines.data(), lines.size()}); }

void expect_valid_shower(Lines const& before, Lines const& after, Beams const& beams) {
  ASSERT_EQ(fault(after), EventFault::none) << describe(fault(after));
  ASSERT_GE(after.size(), before.size());
  for (std::size_t i = 0; i < before.size(); ++i) {
    ASSERT_EQ(after[i].status, before[i].status);
    ASSERT_EQ(after[i].mother1, before[i].mother1);
    if (physics::pdg::is_parton(before[i].id)) continue;
    ASSERT_EQ(after[i].id, before[i].id);
    ASSERT_NEAR(after[i].mass, before[i].mass, 1e-7 * before[i].mass);
  }
  for (int i = 0; i < 2; ++i) {
    FourVector const& p = after[i].momentum;
    ASSERT_EQ(pt2(p), 0);
    ASSERT_GT(p.z * before[i].momentum.z, 0);
    ASSERT_LE(p.e, beams.energy[p.z > 0 ? 0 : 1]);
  }
}

void expect_all_valid(HostEvents const& hard, Outcome const& outcome, Beams const& beams) {
  ASSERT_EQ(outcome.events.size(), hard.size());
  EXPECT_EQ(outcome.events.weights, hard.weights);
  EXPECT_EQ(outcome.statistics.events, hard.size());
  EXPECT_EQ(outcome.statistics.failed_events(), 0U);
  std::uint64_t emissions = 0;
  for (std::size_t i = 0; i < hard.size(); ++i) {
    ASSERT_EQ(outcome.events.headers[i].number, hard.headers[i].number);
    ASSERT_NO_FATAL_FAILURE(
        expect_valid_shower(lines_of(hard, i), lines_of(outcome.events, i), beams))
        << "event " << i;
    emissions += outcome.events.headers[i].particle_count - hard.headers[i].particle_count;
  }
  EXPECT_EQ(outcome.statistics.emissions(), emissions);
  EXPECT_GT(emissions, 0U);
}

bool same_counts(Statistics const& a, Statistics const& b) {
  return std::memcmp(&a, &b, sizeof a) == 0;
}

/// The share of events with the same particles, and momenta to 1e-9 of the event's energy.
double share_alike(HostEvents const& a, HostEvents const& b) {
  std::size_t alike = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    Lines const first = lines_of(a, i);
    double const limit = 1e-9 * (first[0].momentum.e + first[1].momentum.e);
    alike += std::ranges::equal(first, lines_of(b, i), [&](auto const& p, auto const& q) {
      return p.id == q.id && p.colour == q.colour && p.anticolour == q.anticolour &&
             is_within(p.momentum - q.momentum, limit);
    });
  }
  return static_cast<double>(alike) / a.size();
}

/// u u~ > Z Z, with one Z going to quarks of the given mass and the other stable.
Lines hadronic_z(double quark_mass) {
  FourVector const z{std::hypot(z_mass, 130), 30, 40, 120};
  FourVector const other{std::hypot(z_mass, 50), -30, -40, 0}, total = z + other;
  double const p = std::sqrt(square(z_mass / 2) - square(quark_mass));
  FourVector const quark = boost_from_rest({z_mass / 2, 0.6 * p, 0, 0.8 * p}, z, z_mass);
  Lines lines{incoming(2, (total.e + total.z) / 2, 501, 0),
              incoming(-2, (total.z - total.e) / 2, 0, 501),
              outgoing(23, z, 0, 0, z_mass),
              outgoing(23, other, 0, 0, z_mass),
              outgoing(5, quark, 502, 0, quark_mass),
              outgoing(-5, z - quark, 0, 502, quark_mass)};
  lines[2].status = Status::resonance;
  for (int const i : {4, 5}) lines[i].mother1 = lines[i].mother2 = 3;
  return lines;
}

// The lepton takes no recoil, and the quark radiates as it would opposite a colourless part of a
// proton.
TEST(Shower, TakesALeptonOnAProton) {
  Lines const scattering{incoming(11, 30), incoming(2, -30, 501), outgoing(11, {30, 24, 0, 18}),
                         outgoing(2, {30, -24, 0, -18}, 501)};
  HostEvents const hard = copies(scattering, 30, 2000);
  Beams const hera{{11, 2212}, {30, 920}};
  Outcome const outcome = run(hard, hera);
  expect_all_valid(hard, outcome, hera);
  EXPECT_EQ(difference(outcome.events, run(hard, {{2212, 2212}, {30, 920}}).events), "");
  for (std::size_t i = 0; i < hard.size(); ++i) {
    FourVector const kick = lines_of(outcome.events, i)[2].momentum - scattering[2].momentum;
    ASSERT_LT(norm3(kick), 1e-9);
  }
  EXPECT_EQ(run(hard, {{2212, 11}, {920, 30}}).statistics.failed(Failure::beams).events, 2000U);
}

TEST(EventCheck, NamesEachFault) {
  auto const fault_after = [](std::function<void(Lines&)> const& change) {
    Lines lines = hadronic_z(0);
    change(lines);
    return fault(lines);
  };
  using enum EventFault;
  EXPECT_EQ(fault_after([](Lines&) {}), none);
  EXPECT_EQ(fault_after([](Lines& l) { l.clear(); }), structure);
  EXPECT_EQ(fault_after([](Lines& l) { l.resize(4); }), structure);
  EXPECT_EQ(fault_after([](Lines& l) { l[4].mother1 = 4; }), structure);
  EXPECT_EQ(fault_after([](Lines& l) { l[3].mother1 = 300; }), structure);
  EXPECT_EQ(fault_after([](Lines& l) { l[3].momentum.y += 1e-5; }), momentum);
  EXPECT_EQ(fault_after([](Lines& l) { l[5].momentum.x = nan; }), momentum);
  EXPECT_EQ(fault_after([](Lines& l) { l[3].mass += 1e-4; }), mass_shell);
  EXPECT_EQ(fault_after([](Lines& l) { l[4].id = 4; }), charge);
  EXPECT_EQ(fault_after([](Lines& l) { l[4].colour = 503; }), colour);
  EXPECT_EQ(fault_after([](Lines& l) { l[4].colour = l[5].anticolour = 501; }), colour);
  EXPECT_EQ(fault_after([](Lines& l) { std::swap(l[4].id, l[5].id); }), colour);
}

TEST(DipoleKernels, StayBelowTheirBounds) {
  using Kernels = physics::CataniSeymourKernels;
  using enum Splitting;
  Rng rng{1, Stage::user, 0};
  for (int i = 0; i < 200'000; ++i) {
    auto const type = static_cast<DipoleType>(i % 4);
    double const r = std::exp(24 * rng.uniform() - 14);
    double const zbar = 1 / (1 + std::exp(24 * rng.uniform() - 12));
    auto const point = physics::TransverseMomentumOrdering::point(type, r, zbar, 1e-9);
    if (!(point.jacobian > 0)) continue;
    for (Splitting const splitting :
         has_incoming_emitter(type)
             ? std::vector{quark_emits_gluon, gluon_emits_gluon, quark_from_gluon, gluon_from_quark}
             : std::vector{quark_emits_gluon, gluon_emits_gluon, gluon_to_quarks}) {
      auto const bound = Kernels::bound(type, splitting);
      double const h = type == DipoleType::if_ ? 1 / std::sqrt(zbar) : 1;
      ASSERT_LE(point.jacobian * Kernels::value(type, splitting, point),
                (1 + 1e-6) * (bound.soft * zbar / (zbar * zbar + r) + bound.flat * h +
                              bound.small_z / (1 - zbar)))
          << "type " << i % 4 << ", splitting " << static_cast<int>(splitting) << ", r " << r
          << ", 1 - z " << zbar;
    }
  }
}

TEST(Shower, MakesValidEventsOfAnyShape) {
  for (Beams const& beams : {lhc, unequal_ppbar, lep, unequal_ee}) {
    HostEvents const hard = random_events(beams, std::min<std::size_t>(statistics(5000), 100'000));
    Outcome const outcome = run(hard, beams);
    expect_all_valid(hard, outcome, beams);
    EXPECT_THAT(outcome.statistics.warnings(), ::testing::IsEmpty());
  }
}

TEST(Shower, MakesEveryKindOfSplitting) {
  Statistics const counts = run(random_events(lhc, 2000), lhc).statistics;
  for (int i = 0; i < physics::dipole_type_count; ++i) {
    for (int k = 0; k < physics::splitting_count; ++k) {
      auto const type = static_cast<DipoleType>(i);
      auto const splitting = static_cast<Splitting>(k);
      bool const exists = has_incoming_emitter(type) ? splitting != Splitting::gluon_to_quarks
                                                     : splitting <= Splitting::gluon_to_quarks;
      EXPECT_EQ(counts.emissions(type, splitting) > 0, exists) << i << ' ' << k;
    }
  }
}

TEST(Shower, CopiesHeadersAndAllWeights) {
  HostEvents hard = copies(z_production(1, 0), z_mass, 2);
  hard.headers[1] = {77, 0, 5, 3, 3, 2, false, false, 40, 41, 42, 0.007, 0.13};
  hard.weight_count = 3;
  hard.weights = {1, 2, 3, -4, 5, 6};
  EXPECT_EQ(difference(run(hard, lhc, {.max_emissions = 0}).events, hard), "");
  EXPECT_EQ(difference(run(hard, lhc, {.cutoff = 1e9}).events, hard), "");
  EXPECT_EQ(run({}, lhc).events.size(), 0U);
}

TEST(Shower, StartsNoHigherThanTheCollisionAllows) {
  Lines const lines = z_production(2, 1);
  EXPECT_EQ(share_alike(run(copies(lines, infinity, 100), lhc).events,
                        run(copies(lines, lhc.sqrt_s(), 100), lhc).events),
            1);
}

TEST(Shower, TurnsIncomingHeavyQuarksIntoGluonsAboveTheirThreshold) {
  TemporaryFolder const folder;
  ToyPdfSet{}.write(folder.path());
  std::vector<physics::Pdf> pdfs{cteq(), physics::Pdf{"toy", {folder.path()}}};
  if (auto const pdf = ct14lo()) pdfs.push_back(*pdf);
  for (physics::Pdf const& pdf : pdfs) {
    // A few have a partner so close that no emission above the threshold fits.
    HostEvents const hard = copies(z_production(5, 1), z_mass, reducible(5000));
    Outcome const outcome = run(hard, lhc, {}, device(), pdf);
    expect_all_valid(hard, outcome, lhc);
    EXPECT_LE(outcome.statistics.bound_violations, 3U) << pdf.name();
    auto const is_incoming_b = [](Particle const& line) {
      return line.status == Status::incoming && std::abs(line.id) == 5;
    };
    int left = 0;
    for (std::size_t i = 0; i < hard.size(); ++i) {
      left += std::ranges::count_if(lines_of(outcome.events, i), is_incoming_b);
    }
    EXPECT_LE(left, 10) << pdf.name();

    // At and below the threshold there is no density to divide by, and so no emission.
    double const mass = pdf.quark_mass(5);
    for (double const scale : {mass, std::nextafter(mass, 0), 0.9 * mass}) {
      HostEvents const low = copies(z_production(5, 1), scale, 50);
      EXPECT_EQ(difference(run(low, lhc, {}, device(), pdf).events, low), "") << pdf.name();
    }
  }
}

TEST(Shower, SurvivesTheEdgesOfThePdf) {
  double const edge = std::log(lhc.sqrt_s() / z_mass);
  HostEvents hard;
  for (int i = 0; i < 1200; ++i) {
    int const id = i % 6 == 0 ? 21 : -(i % 6);
    append(hard, z_production(id, edge - std::pow(0.1, i % 13)), i % 5 == 0 ? 1e4 : z_mass);
  }
  Lines all_of_both_beams{incoming(2, 6500, 501, 0), incoming(-2, -6500, 0, 501),
                          outgoing(23, {13000, 0, 0, 0}, 0, 0, 13000)};
  append(hard, all_of_both_beams, 13000);
  expect_all_valid(hard, run(hard, lhc), lhc);
}

/// The toy set, without b quarks, and with a strange density that is negative below 3 GeV.
physics::Pdf awkward_pdf(std::string const& folder) {
  ToyPdfSet const set{.flavours = {-4, -3, -2, -1, 21, 1, 2, 3, 4}};
  set.write(folder);
  std::string text = "Format: lhagrid1\n---\n";
  for (auto const& scales : set.scales) {
    text += fmt::format("{}\n{}\n{}\n", fmt::join(ToyPdfSet::x_knots(), " "),
                        fmt::join(scales, " "), fmt::join(set.flavours, " "));
    for (double const x : ToyPdfSet::x_knots()) {
      for (double const q : scales) {
        for (int const id : set.flavours) {
          double const factor = std::abs(id) == 3 ? std::tanh(std::log(q / 3)) : 1;
          text += fmt::format("{} ", factor * ToyPdfSet::xf(0, id, x, q));
        }
        text += '\n';
      }
    }
    text += "---\n";
  }
  write_file(set.member_path(folder, 0), text);
  return physics::Pdf{set.name, {folder}};
}

TEST(Shower, CountsViolationsWhereThePdfPassesThroughZero) {
  TemporaryFolder const folder;
  physics::Pdf const pdf = awkward_pdf(folder.path());
  HostEvents const hard = copies(z_production(3, 1), 3.01, 2000);
  Outcome const outcome = run(hard, lhc, {}, device(), pdf);
  expect_all_valid(hard, outcome, lhc);
  EXPECT_GT(outcome.statistics.bound_violations, 100U);
  EXPECT_LT(outcome.statistics.trials, 1000 * hard.size());
  EXPECT_THAT(outcome.statistics.warnings(), ::testing::Contains(HasSubstr("above their bound")));

  HostEvents const absent = copies(z_production(5, 1), z_mass, 50);
  EXPECT_EQ(difference(run(absent, lhc, {}, device(), pdf).events, absent), "");
}

TEST(Shower, FinishesLightPairsAt100TeVWithGlobalRecoil) {
  constexpr double mass = 4, forward = 3e4;
  Lines lines{incoming(2, forward, 501), incoming(-2, -square(mass) / (4 * forward), 0, 501)};
  lines.push_back(outgoing(23, lines[0].momentum + lines[1].momentum, 0, 0, mass));
  Outcome const outcome = run(copies(lines, mass, statistics(1e5)), {{2212, 2212}, {5e4, 5e4}},
                              {.recoil = shower::RecoilScheme::global});
  EXPECT_EQ(outcome.statistics.failed_events(), 0U);
  auto const& turned = outcome.statistics.emissions_by_kind[static_cast<int>(DipoleType::if_)];
  EXPECT_GT(turned[static_cast<int>(Splitting::gluon_emits_gluon)], 0U);
}

TEST(Shower, FinishesEventsWithAVeryLowCutoffAt14TeV) {
  HostEvents const hard = random_events(lhc14, reducible(100));
  Outcome const outcome = run(hard, lhc14, {.cutoff = 0.01});
  expect_all_valid(hard, outcome, lhc14);
  EXPECT_GT(outcome.statistics.emissions(), 100 * hard.size());

  // With less room, an event is that same event or a counted failure.
  Outcome const limited = run(hard, lhc14, {.cutoff = 0.01, .max_particles = 150});
  HostEvents expected;
  std::uint64_t too_long = 0;
  for (std::size_t i = 0; i < hard.size(); ++i) {
    bool const fails = outcome.events.headers[i].particle_count > 150;
    append(expected, lines_of(fails ? hard : outcome.events, i), hard.headers[i].scale,
           hard.weights[i]);
    expected.headers[i].failed = fails;
    too_long += fails;
  }
  EXPECT_EQ(difference(limited.events, expected), "");
  EXPECT_GT(too_long, 0U);
  EXPECT_EQ(limited.statistics.failed(Failure::too_many_particles).events, too_long);
  EXPECT_THAT(limited.statistics.warnings(), ::testing::Contains(HasSubstr("raise the cutoff")));
}

TEST(Shower, StartsADecayAtItsResonancesMass) {
  // Whatever the collision's scale, the decay has the shower of e+ e- at that mass.
  std::size_t const count = reducible(20'000);
  double const expected =
      1.0 * run(copies(lepton_annihilation(5), z_mass, count), lep).statistics.emissions();
  for (double const scale : {0.5, 20.0, 500.0}) {
    HostEvents const hard = copies(hadronic_z(0), scale, count);
    Outcome const outcome = run(hard, lhc, {}, device(), cteq(), 2);
    expect_all_valid(hard, outcome, lhc);
    double from_decay = 0;
    for (std::size_t i = 0; i < count; ++i) {
      from_decay += std::ranges::count(lines_of(outcome.events, i), 3, &Particle::mother1) - 2;
    }
    EXPECT_NEAR(from_decay, expected, 4 * std::sqrt(2 * 1.5 * expected));  // variance/mean < 1.5
    EXPECT_EQ(from_decay == outcome.statistics.emissions(), scale < 1);
  }
}

TEST(Shower, MendsRoundedAndMassiveInput) {
  for (Beams const& beams : {lhc, lep}) {
    HostEvents const exact = random_events(beams, 500);
    HostEvents rounded = exact;
    for (Particle& line : rounded.pool) {
      FourVector& p = line.momentum;
      p = {float(p.e), float(p.x), float(p.y), float(p.z)};
    }
    Outcome const outcome = run(rounded, beams);
    EXPECT_EQ(outcome.statistics.failed_events() + outcome.statistics.made_massless, 0U);
    for (std::size_t i = 0; i < exact.size(); ++i) {
      ASSERT_EQ(fault(lines_of(outcome.events, i)), EventFault::none) << i;
    }
  }

  HostEvents const massive = copies(hadronic_z(4.7), z_mass, 200);
  Outcome const outcome = run(massive, lhc);
  expect_all_valid(massive, outcome, lhc);
  EXPECT_EQ(outcome.statistics.made_massless, 200U);
  EXPECT_THAT(outcome.statistics.warnings(), ::testing::Contains(HasSubstr("massless")));
  EXPECT_EQ(share_alike(run(massive, lhc, {.max_emissions = 0}).events,
                        copies(hadronic_z(0), z_mass, 200)),
            1);
}

TEST(Shower, MarksAndCountsBadEventsAndGoesOn) {
  struct Case {
    Failure cause;
    std::function<void(Lines&, physics::EventHeader&)> spoil;
  };
  using enum Failure;
  std::vector<Case> const cases{
      {earlier_stage, [](Lines&, auto& h) { h.failed = true; }},
      {structure, [](Lines& l, auto&) { l.clear(); }},
      {structure, [](Lines& l, auto&) { std::swap(l[0], l[3]); }},
      {coloured_particle, [](Lines& l, auto&) { l[0].id = 6, l[1].id = -6; }},
      {colour_flow, [](Lines& l, auto&) { l[2].id = 6; }},
      {coloured_particle, [](Lines& l, auto&) { l[2].colour = 502; }},
      {colour_flow, [](Lines& l, auto&) { l[0].colour = 0; }},
      {colour_flow, [](Lines& l, auto&) { std::swap(l[1].anticolour, l[4].colour); }},  // via the Z
      {colour_flow, [](Lines& l, auto&) { l[5].anticolour = 501; }},
      {colour_flow, [](Lines& l, auto&) { l[4].colour = l[5].anticolour = INT32_MAX; }},
      {momenta, [](Lines& l, auto&) { l[3].momentum.x *= -1; }},
      {momenta, [](Lines& l, auto&) { l[3].mass = 80; }},
      {momenta, [](Lines& l, auto&) { l[0].momentum.e = infinity; }},
      {beams,
       [](Lines& l, auto&) {
         for (Particle& line : l) line.momentum = 100.0 * line.momentum, line.mass *= 100;
       }},
      {scale, [](Lines&, auto& h) { h.scale = -1; }},
      {scale, [](Lines&, auto& h) { h.scale = 0; }},
      {too_many_particles, [](Lines& l, auto&) { l.resize(5000); }}};

  HostEvents const good = copies(hadronic_z(0), z_mass, 3);
  HostEvents const showered = run(good, lhc).events;
  for (Case const& bad : cases) {
    Lines lines = hadronic_z(0);
    physics::EventHeader header{.scale = z_mass};
    bad.spoil(lines, header);
    HostEvents hard, expected;
    for (int i = 0; i < 3; ++i) {
      append(hard, i == 1 ? lines : lines_of(good, i), i == 1 ? header.scale : z_mass);
      append(expected, i == 1 ? lines : lines_of(showered, i), hard.headers[i].scale);
    }
    hard.headers[1].failed = header.failed;
    expected.headers[1].failed = true;

    SCOPED_TRACE(fmt::format("case {}: {}", &bad - cases.data(), describe(bad.cause)));
    Outcome const outcome = run(hard, lhc);
    EXPECT_EQ(difference(outcome.events, expected), "");
    EXPECT_EQ(outcome.statistics.failed_events(), 1U);
    EXPECT_EQ(outcome.statistics.failed(bad.cause).first_number, 1U);
    EXPECT_THAT(outcome.statistics.warnings(),
                ::testing::ElementsAre(HasSubstr(fmt::format("event 1: {}", describe(bad.cause)))));
  }
  EXPECT_EQ(run(good, lep).statistics.failed(beams).events, 3U);
}

TEST(Shower, RefusesBadSettings) {
  auto const make = [](Settings const& settings, Beams const& beams = lep) {
    Shower const shower{device(), settings, beams, nullptr, 1};
  };
  for (double const cutoff : {0.007, 0.0, -1.0, nan, infinity}) {
    EXPECT_INPUT_ERROR(make({.cutoff = cutoff}), "Landau pole is at 0.00771 GeV^2");
  }
  EXPECT_INPUT_ERROR(make({.alpha_s_mz = 0.2}), "cutoff is 1 GeV^2");
  for (double const alpha_s : {0.0, -0.118, 118.0, nan}) {
    EXPECT_INPUT_ERROR(make({.alpha_s_mz = alpha_s}), "alpha_s_mz");
  }
  EXPECT_INPUT_ERROR(make({.max_emissions = -1}), "max_emissions is -1");
  EXPECT_INPUT_ERROR(make({.max_particles = 100'000}), "max_particles is 100000");
  EXPECT_INPUT_ERROR(make({.record_size = 0}), "record_size is 0");
  EXPECT_INPUT_ERROR(make({}, lhc), "needs a PDF");
  EXPECT_INPUT_ERROR(make({}, Beams{{11, 211}, {27, 920}}), "11 and 211");
  EXPECT_INPUT_ERROR(make({}, Beams{{11, -11}, {45, nan}}), "beam 2");
}

TEST(Shower, BoundsAnyAllowedCoupling) {
  HostEvents const hard = random_events(lep, 200);
  for (Settings const& settings : {Settings{1e-6, 0.01}, Settings{1, 0.175}, Settings{300, 0.4}}) {
    Outcome const outcome = run(hard, lep, settings);
    expect_all_valid(hard, outcome, lep);
    EXPECT_EQ(outcome.statistics.bound_violations, 0U);
  }
}

TEST(ShowerReproducibility, BatchSizeChangesNothing) {
  HostEvents const hard = random_events(lhc, reducible(1100));
  Outcome const whole = run(hard, lhc);
  for (std::size_t const batch : {1, 32, 1000}) {
    Shower shower{device(), {}, lhc, &cteq(), 1};
    HostEvents joined;
    for (std::size_t first = 0; first < hard.size(); first += batch) {
      HostEvents part;
      for (std::size_t i = first; i < std::min(first + batch, hard.size()); ++i) {
        append(part, lines_of(hard, i), hard.headers[i].scale, hard.weights[i], first);
      }
      part = shower_all(shower, device(), part);
      for (std::size_t i = 0; i < part.size(); ++i) {
        append(joined, lines_of(part, i), part.headers[i].scale, part.weights[i]);
      }
    }
    EXPECT_EQ(difference(joined, whole.events), "") << batch;
    EXPECT_TRUE(same_counts(shower.statistics(), whole.statistics)) << batch;
  }
}

TEST(ShowerReproducibility, RecordSizeChangesNothing) {
  HostEvents const hard = random_events(lhc, 2000);
  Outcome const usual = run(hard, lhc);
  for (int const size : {3, 13, 1024}) {
    Outcome const other = run(hard, lhc, {.record_size = size});
    EXPECT_EQ(difference(other.events, usual.events), "") << size;
    EXPECT_TRUE(same_counts(other.statistics, usual.statistics)) << size;
  }
}

TEST(ShowerReproducibility, ThreadCountChangesNothing) {
  HostEvents const hard = random_events(lhc, 2000);
  Outcome const one = run(hard, lhc, {}, Device::cpu(1));
  for (int const threads : {2, 7}) {
    Outcome const many = run(hard, lhc, {.record_size = 20}, Device::cpu(threads));
    EXPECT_EQ(difference(many.events, one.events), "") << threads;
    EXPECT_TRUE(same_counts(many.statistics, one.statistics)) << threads;
  }
}

TEST(ShowerReproducibility, SeedsAndEventNumbersShareNoShower) {
  std::set<double> seen;
  std::size_t showered = 0;
  for (std::uint64_t const seed : {0UL, 1UL, (1UL << 32) + 1, UINT64_MAX}) {
    HostEvents hard = copies(lepton_annihilation(1), z_mass, 300);
    for (std::size_t i = 0; i < 300; ++i) hard.headers[i].number = (i % 3 << 32) + i / 3;
    HostEvents const events = run(hard, lep, {}, device(), cteq(), seed).events;
    for (std::size_t i = 0; i < 300; ++i) {
      if (events.headers[i].particle_count == 4) continue;
      ++showered;
      seen.insert(lines_of(events, i)[4].momentum.e);
    }
  }
  EXPECT_GT(showered, 1000U);
  EXPECT_EQ(seen.size(), showered);
}

/// What lets a CPU and a GPU agree, tried without a GPU.
TEST(ShowerReproducibility, RoundingErrorsDoNotGrow) {
  for (Beams const& beams : {lhc, lep}) {
    HostEvents const hard = random_events(beams, reducible(5000));
    HostEvents nudged = hard;
    for (Particle& line : nudged.pool) line.momentum = (1 + 1e-15) * line.momentum;
    EXPECT_GE(share_alike(run(hard, beams).events, run(nudged, beams).events), 0.9995);
  }
}

TEST(ShowerReproducibility, CpuAndGpuMakeTheSameEvents) {
  SKIP_WITHOUT_GPU();
  auto const compare = [](char const* name, HostEvents const& hard, Beams const& beams) {
    double const share = share_alike(run(hard, beams, {}, Device::cpu()).events,
                                     run(hard, beams, {}, Device::gpu()).events);
    report(fmt::format("CPU and GPU agree to 1e-9 in {:.4f}% of {} showered events: {}",
                       100 * share, hard.size(), name));
    EXPECT_GE(share, 0.999) << name;
  };
  std::size_t const count = reducible(100'000);
  compare("e+ e- > q q~", ee_to_quarks(0, count), lep);
  compare("p p > Z", pp_to_z(cteq(), 0, count), lhc);
  compare("W or Z with jets", random_events(unequal_ppbar, count), unequal_ppbar);
}

/// A GPU makes such trials 32 at a time.
TEST(ShowerReproducibility, LongRunsOfRejectionsGiveTheEventsAndWeightsOfOneThread) {
  HostEvents const hard = copies(z_production(physics::pdg::bottom, 4.8), z_mass, 500);
  Settings const settings{.massive_bottom = true, .scale_variations = {0.8, 2}};
  Outcome const plain = run(hard, lhc, settings, Device::cpu(1)), other = run(hard, lhc, settings);
  EXPECT_GT(plain.statistics.trials, 32 * plain.statistics.emissions());
  EXPECT_NEAR(other.statistics.trials, plain.statistics.trials, 0.01 * plain.statistics.trials);
  EXPECT_GE(share_alike(plain.events, other.events), 0.99);
  std::size_t alike = 0;
  for (std::size_t i = 0; i < plain.events.weights.size(); ++i) {
    alike += std::abs(other.events.weights[i] / plain.events.weights[i] - 1) < 1e-6 ? 1 : 0;
  }
  EXPECT_GE(alike, 0.99 * plain.events.weights.size());
}

}  // namespace
}  // namespace wellspring::test
