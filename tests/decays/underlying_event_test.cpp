#include "wellspring/hadrons/detail/underlying_event.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "support/events.hpp"
#include "support/stage_samples.hpp"
#include "underlying_event/scatter_table.hpp"
#include "wellspring/hadrons/detail/decays.hpp"
#include "wellspring/hadrons/detail/hadronisation.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/physics/pdf.hpp"
#include "wellspring/shower/shower.hpp"

namespace wellspring::hadrons {
namespace {

namespace pdg = physics::pdg;
using physics::Beams;
using physics::HostEvents;
using physics::Particle;
using physics::Status;

constexpr Beams lhc{{2212, 2212}, {6500, 6500}};

physics::Pdf const& cteq() {
  static physics::Pdf const pdf{"cteq6l1"};
  return pdf;
}

struct Leg {
  int id, colour = 0, anticolour = 0;
};

/// Two legs with these energies make a Z if there are no more, or else two massless particles.
HostEvents hard_events(std::vector<Leg> const& legs, double first, double second, std::size_t count,
                       std::uint64_t first_number = 0) {
  double const mass = 2 * std::sqrt(first * second);
  physics::FourVector const total{first + second, 0, 0, first - second};
  std::vector<Particle> lines{{.momentum = {first, 0, 0, first}, .status = Status::incoming},
                              {.momentum = {second, 0, 0, -second}, .status = Status::incoming},
                              {.momentum = total, .mass = mass, .id = pdg::z}};
  if (legs.size() == 4) {
    lines[2] = {.momentum = boost_from_rest({mass / 2, 0.3 * mass, 0, 0.4 * mass}, total, mass)};
    lines.push_back({.momentum = total - lines[2].momentum});
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i >= 2) lines[i].mother1 = 1, lines[i].mother2 = 2;
    if (i >= legs.size()) continue;
    lines[i].id = legs[i].id, lines[i].colour = legs[i].colour;
    lines[i].anticolour = legs[i].anticolour;
  }
  auto events = test::repeated({lines.begin() + 2, lines.end()}, count, first_number);
  for (auto& header : events.headers) {
    header.scale = 0.3 * mass;
    std::copy_n(lines.begin(), 2, events.pool.begin() + header.first_particle);
  }
  return events;
}

HostEvents z_events(std::size_t count, std::uint64_t first_number = 0) {
  return hard_events({{2, 501, 0}, {-2, 0, 501}}, 45, 45, count, first_number);
}

auto stage(Beams const& beams, UnderlyingEventSettings const& settings = {}) {
  return make_underlying_event_stage(test::device(), settings, {}, beams, 1);
}

/// Three times the charge and the baryon number of the outgoing lines, less those of the incoming.
std::pair<int, int> imbalance(Span<Particle const> lines) {
  int charge = 0, quarks = 0;
  for (Particle const& line : lines) {
    int const sign = line.status == Status::resonance ? 0 : static_cast<int>(line.status);
    auto const digits = pdg::quark_digits(line.id);
    int const count = pdg::is_quark(line.id) ? 1
                      : digits.first == 0    ? 0
                      : digits.third == 0    ? 2
                                             : 3;
    charge += sign * pdg::any_three_charge(line.id);
    quarks += sign * (line.id > 0 ? count : -count);
  }
  return {charge, quarks};
}

void expect_complete(HostEvents const& events, Beams const& beams) {
  double const limit = 1e-9 * beams.sqrt_s();
  for (std::size_t event = 0; event < events.size(); ++event) {
    auto const lines = events.view().particles(event);
    ASSERT_FALSE(events.headers[event].failed) << event;
    physics::FourVector left{beams.energy[0] + beams.energy[1], 0, 0,
                             beams.energy[0] - beams.energy[1]};
    std::map<int, std::pair<int, int>> ends;
    for (Particle const& line : lines) {
      if (line.status != Status::outgoing) continue;
      left -= line.momentum;
      ASSERT_TRUE(is_on_shell(line, 100 * limit)) << line.id;
      ASSERT_TRUE(line.colour == 0 || line.colour != line.anticolour);
      if (line.colour != 0) ++ends[line.colour].first;
      if (line.anticolour != 0) ++ends[line.anticolour].second;
    }
    ASSERT_TRUE(is_within(left, limit));
    ASSERT_TRUE(lines[0].id == beams.id[0] && lines[1].id == beams.id[1]);
    ASSERT_EQ(imbalance(lines), std::pair(0, 0));
    for (auto const& [tag, count] : ends) ASSERT_EQ(count, std::pair(1, 1)) << tag;
  }
}

TEST(UnderlyingEvent, CompletesAnyCollisionWithItsBeams) {
  struct Case {
    Beams beams;
    std::vector<Leg> legs;
    double first, second;
  };
  std::vector<Leg> const gluons{{21, 1, 2}, {21, 2, 1}};
  Case const cases[] = {
      {lhc, {{2, 1, 0}, {-2, 0, 1}}, 45, 45},
      {lhc, {{-5, 0, 1}, {5, 1, 0}}, 6400, 0.4},
      {lhc, gluons, 20, 200},
      {lhc, {{22}, {22}, {13}, {-13}}, 30, 30},
      {{{2212, -2212}, {980, 980}}, {{1, 1, 0}, {-1, 0, 1}}, 45, 45},
      {{{-2212, 2212}, {4000, 100}}, {{-2, 0, 1}, {21, 2, 3}, {-2, 0, 3}, {21, 2, 1}}, 300, 10},
      {{{2212, 2212}, {20, 20}}, {{2, 1, 0}, {-2, 0, 1}}, 4, 3},
      {{{11, 2212}, {27.5, 920}}, {{11}, {2, 1, 0}, {11}, {2, 1, 0}}, 27.5, 50},
      {{{2212, -11}, {920, 27.5}}, {{-3, 0, 1}, {-11}, {-3, 0, 1}, {-11}}, 5, 27.5}};
  auto const table = SpeciesTable::load();
  for (auto const& [beams, legs, first, second] : cases) {
    SCOPED_TRACE(fmt::format("{} on {} with {} GeV", legs[0].id, legs[1].id, first));
    physics::EventBatch hard{test::device()}, showered{test::device()};
    hard.assign(hard_events(legs, first, second, test::statistics(150)));
    shower::Shower{test::device(), {}, beams, &cteq(), 1}.run(hard, showered);
    auto events = test::after(*stage(beams), showered.to_host());
    expect_complete(events, beams);
    events = test::after(*make_hadronisation_stage(test::device(), {}, table, beams, 1), events);
    expect_complete(test::after(*make_decay_stage(test::device(), table, 10, beams, 1), events),
                    beams);
  }
}

TEST(UnderlyingEvent, KeepsAScatteredLepton) {
  auto const hard = hard_events({{11}, {2, 1, 0}, {11}, {2, 1, 0}}, 27.5, 50, 1);
  auto const events = test::after(*stage({{11, 2212}, {27.5, 920}}), hard);
  EXPECT_TRUE(is_within(events.pool[2].momentum - hard.pool[2].momentum, 0));
}

TEST(UnderlyingEvent, DoesNotDependOnTheBatch) {
  auto const underlying = stage(lhc);
  HostEvents parts;
  for (auto const& [first, count] : {std::pair{0, 1}, {1, 0}, {1, 90}, {91, 9}}) {
    auto const part = test::after(*underlying, z_events(count, first));
    for (std::size_t i = 0; i < part.size(); ++i) parts.append(part, i);
  }
  EXPECT_EQ(test::difference(parts, test::after(*stage(lhc), z_events(100))), "");
}

TEST(UnderlyingEvent, GivesTheHardProcessItsIntrinsicKt) {
  UnderlyingEventSettings settings;
  settings.multiple_interactions = false;
  settings.intrinsic_kt = 2;
  settings.intrinsic_kt_power = 0;
  auto const underlying = stage(lhc, settings);
  auto const events = test::after(*underlying, z_events(test::irreducible(5000)));
  test::Mean pt2;
  for (std::size_t i = 0; i < events.size(); ++i) {
    auto const& boson = events.view().particles(i)[2].momentum;
    pt2.add(physics::pt2(boson));
    ASSERT_NEAR(mass(boson), 90, 1e-9);
  }
  EXPECT_MEAN(pt2, 4 * square(2.0 * 90 / 91));
  EXPECT_EQ(underlying->report().counts.at("scatters"), 0);
}

TEST(UnderlyingEvent, RefusesWhatItCannotComplete) {
  UnderlyingEventSettings settings;
  settings.pt0 = 0;
  EXPECT_INPUT_ERROR(stage(lhc, settings), "hadrons.pt0 is 0");
  EXPECT_INPUT_ERROR(stage({{2212, 211}, {100, 100}}), "only protons and antiprotons");
  auto const underlying = stage(lhc);
  auto hard = hard_events({{2, 1, 0}, {-2, 0, 1}}, 6500, 6500, 1);
  auto const result = test::after(*underlying, hard);
  hard.headers[0].failed = true;
  EXPECT_EQ(test::difference(result, hard), "");
  EXPECT_EQ(underlying->report().failed_events, 1);
}

/// The squared amplitudes of Combridge, Kripfganz and Ranft, Phys. Lett. B 70 (1977) 234, summed
/// over final states, at s = 1.
double combridge(int a, int b, double t, double u, int flavours) {
  double const t2 = t * t, u2 = u * u;
  double const fusion = (t2 + u2) * (1 / (6 * t * u) - 3.0 / 8);
  double const exchange = 4.0 / 9 * (1 + u2) / t2;
  if (a == 0 && b == 0) return 9.0 / 4 * (3 - t * u - u / t2 - t / u2) + flavours * fusion;
  if (a == 0 || b == 0) return (1 + u2) * (1 / t2 - 4 / (9 * u));
  if (a == b) return (exchange + 4.0 / 9 * (1 + t2) / u2 - 8 / (27 * t * u)) / 2;
  if (a != -b) return exchange;
  return exchange - 8.0 / 27 * u2 / t + flavours * 4.0 / 9 * (t2 + u2) + 32.0 / 9 * fusion;
}

/// In mb, over the momentum fractions and the scattering angle.
test::Mean direct_cross_section(ScatterModel const& model) {
  Rng rng{1, Stage::user, 0};
  test::Mean sigma;
  double const s = model.beams.s(), range = std::log(s / 4 / square(ScatterModel::min_pt));
  for (int i = 0; i < 300'000; ++i) {
    double const pt2 = square(ScatterModel::min_pt) * std::exp(range * rng.uniform());
    double const tau_range = std::log(s / (4 * pt2)), w = rng.uniform();
    double const tau = 4 * pt2 / s * std::exp(tau_range * w * w), shat = tau * s;
    double const x1 = std::pow(tau, rng.uniform()), cosine = std::sqrt(1 - 4 * pt2 / shat);
    double const t = -(1 - cosine) / 2, u = -1 - t;
    auto const first = model.densities(x1, pt2), second = model.densities(tau / x1, pt2);
    int const flavours = pt2 > 25 ? 5 : pt2 > 2.25 ? 4 : 3;
    double sum = 0;
    for (int a = -5; a <= 5; ++a) {
      for (int b = -5; b <= 5; ++b) {
        sum += first[a] * second[b] *
               (combridge(a, b, t, u, flavours) + combridge(a, b, u, t, flavours));
      }
    }
    double const scale2 = pt2 + square(model.pt0);
    sigma.add(0.3893794 * pi * square(ScatterModel::alpha_s(scale2) / shat * pt2 / scale2) * sum /
              cosine * pt2 * range * 2 * w * tau_range * -std::log(tau));
  }
  return sigma;
}

// With these settings, Pythia 8.312's tune 4C has 263 mb.
TEST(UnderlyingEvent, HasTheCrossSectionOfADirectIntegral) {
  UnderlyingEventSettings settings;
  settings.pt0 = 2.085 * std::pow(13000.0 / 1800, 0.19);
  settings.pt0_power = 0;
  ScatterModel const model{lhc, cteq().view(), cteq().x_min(), square(cteq().q_min()),
                           settings.pt0};
  auto const cumulative = tabulate_scatter_bound(model);
  ScatterBoundView const bound{{cumulative.data(), cumulative.size()}};
  Rng rng{1, Stage::user, 1};
  test::Mean sigma, excess;
  for (int i = 0; i < 100'000; ++i) {
    double point[3];
    double const limit = bound.draw(point, rng);
    double const ratio = Scatter{model, point[0], point[1], point[2]}.density() / limit;
    sigma.add(cumulative.back() * std::min(ratio, 1.0));
    excess.add(cumulative.back() * std::max(ratio - 1, 0.0));
  }
  auto const direct = direct_cross_section(model);
  test::report(fmt::format("{:.1f} +- {:.1f} mb, with a bound of {:.1f}; directly {:.1f} +- {:.1f}",
                           sigma.value(), sigma.error(), cumulative.back(), direct.value(),
                           direct.error()));
  EXPECT_NEAR(sigma.value(), direct.value(), 4 * std::hypot(sigma.error(), direct.error()));
  EXPECT_NEAR(sigma.value(), 263, 0.05 * 263);
  EXPECT_LT(excess.value(), 1e-3 * sigma.value());

  // So few scatters rarely exhaust a beam. Their number has a variance of n + 17 n^2 / 64.
  settings.sigma_eff_mb = sigma.value();
  settings.overlap_shape = 0.5;
  auto const underlying = stage(lhc, settings);
  std::size_t const events = test::irreducible(20'000);
  test::after(*underlying, z_events(events));
  EXPECT_NEAR(1.0 * underlying->report().counts.at("scatters") / events, 1,
              4 * std::sqrt(81.0 / 64 / events));
}

}  // namespace
}  // namespace wellspring::hadrons
