// The rate, kind, flavour and momenta of the first emission, against a direct integral.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>

#include "hard_events.hpp"
#include "sudakov_integral.hpp"
#include "support/environment.hpp"
#include "wellspring/physics/event_check.hpp"

namespace wellspring::test {
namespace {

using physics::FourVector;
using physics::HostEvents;

/// Counts against their expected values. Those too small for a chi2 are pooled.
template <class Key>
void expect_counts(std::string const& what, std::map<Key, double> counts,
                   std::map<Key, double> const& shares, double events) {
  double chi2 = 0, pooled_count = events, pooled_share = 1;
  int bins = 0;
  for (auto const& [key, share] : shares) {
    if (share * events < 20) continue;
    chi2 += square(counts[key] - share * events) / (share * events);
    ++bins;
    pooled_count -= counts[key];
    pooled_share -= share;
  }
  chi2 += square(pooled_count - pooled_share * events) / std::max(pooled_share * events, 20.0);
  ASSERT_GT(bins, 0) << what;
  // Wilson and Hilferty's normal form of a chi2.
  double const variance = 2.0 / (9 * bins);
  double const sigmas = (std::cbrt(chi2 / bins) - 1 + variance) / std::sqrt(variance);
  report(fmt::format("first emission, {}: chi2 {:.1f} for {} bins", what, chi2, bins));
  EXPECT_LT(sigmas, 4) << what;
}

std::map<std::string, double> counts_by_kind(shower::Statistics const& statistics) {
  constexpr char const* types[] = {"FF", "FI", "IF", "II"};
  constexpr char const* splittings[] = {" q>qg", " g>gg", " g>qq", " q<g", " g<q"};
  std::map<std::string, double> counts;
  for (int i = 0; i < physics::dipole_type_count; ++i) {
    for (int k = 0; k < physics::splitting_count; ++k) {
      counts[std::string{types[i]} + splittings[k]] = statistics.emissions_by_kind[i][k];
    }
  }
  return counts;
}

/// A hard event with two partons, which are each other's only colour partners.
struct OneDipole {
  std::string name;
  physics::Beams beams;
  Lines lines;
  int first, second;
  double start, lowest;  // GeV^2
  shower::Settings settings = {};
  std::function<double(double)> alpha_s = tutorial_alpha_s;
  /// Whether the integral knows of the masses.
  bool is_massive = true;

  /// Then only the first radiates, from their mother's mass, and the collision does not.
  bool is_decay() const { return parent_resonance(lines[first]) >= 0; }

  IntegratedEnd end(physics::Pdf const& pdf, int emitter, int spectator) const {
    IntegratedEnd result{.type = {emitter < 2 ? 'I' : 'F', spectator < 2 ? 'I' : 'F'},
                         .count = lines[emitter].id == 21 ? 2 : 1,
                         .emitter_is_first = emitter == first,
                         .emitter = lines[emitter].id,
                         .alpha_s = alpha_s,
                         .is_decay = is_decay()};
    if (is_massive) {
      result.emitter_mass = lines[emitter].mass;
      result.spectator_mass = lines[spectator].mass;
      if (settings.massive_charm) result.quark_masses[4] = settings.charm_mass;
      if (settings.massive_bottom) result.quark_masses[5] = settings.bottom_mass;
    }
    if (result.type == "FF") return result;
    if (result.type == "II") {
      result.alpha_s = [this](double t) {
        return alpha_s(square(settings.initial_scale_factor) * t);
      };
    }
    physics::Particle const& parton = lines[emitter < 2 ? emitter : spectator];
    int const beam = parton.momentum.z > 0 ? 0 : 1;
    result.incoming = parton.id;
    result.eta = parton.momentum.e / beams.energy[beam];
    result.xf = [&pdf, is_antiproton = beams.id[beam] < 0](int id, double x, double t) {
      return pdf.view().xf(is_antiproton && id != 21 ? -id : id, x, t);
    };
    return result;
  }

  void expect_momenta(HostEvents const& events, FirstEmission::Shares const& shares) const {
    std::map<int, double> by_id, by_cell;
    for (std::size_t i = 0; i < events.size(); ++i) {
      auto const after = events.view().particles(i);
      if (after.size() == lines.size()) continue;
      physics::Particle const& emitted = after[lines.size()];
      ++by_id[emitted.id];
      ++by_cell[invariant_cell(2 * dot(after[first].momentum, emitted.momentum) / q2(),
                               2 * dot(after[second].momentum, emitted.momentum) / q2())];
    }
    expect_counts(name + ", flavour", by_id, shares.by_emitted_id, events.size());
    expect_counts(name + ", invariants", by_cell, shares.by_cell, events.size());
  }

  double q2() const { return 2 * dot(lines[first].momentum, lines[second].momentum); }

  /// The spectrum in t comes from runs with falling cutoffs.
  void check() const {
    physics::Pdf const pdf{"cteq6l1"};
    std::size_t const count = statistics(1e4);
    std::vector ends{end(pdf, first, second)};
    if (!is_decay()) ends.push_back(end(pdf, second, first));
    FirstEmission const integral{ends, q2(), start, lowest,
                                 std::clamp<std::size_t>(count, 50'000, 1'000'000)};
    physics::EventBatch hard{device()}, showered{device()};
    hard.assign(copies(lines, std::sqrt(is_decay() ? lowest / 2 : start), count));
    for (int const edge : {100, 160, 240, 340, FirstEmission::steps}) {
      double const cutoff = integral.edge(edge);
      shower::Settings own = settings;
      own.cutoff = cutoff;
      own.max_emissions = 1;
      shower::Shower shower{device(), own, beams, &pdf, static_cast<std::uint64_t>(edge)};
      shower.run(hard, showered);
      EXPECT_EQ(shower.statistics().failed_events(), 0U);
      EXPECT_EQ(shower.statistics().bound_violations, 0U);
      expect_counts(fmt::format("{}, kinds above {:.4g} GeV^2", name, cutoff),
                    counts_by_kind(shower.statistics()), integral.above_edge(edge).by_kind, count);
    }
    expect_momenta(showered.to_host(), integral.above_edge(FirstEmission::steps));
  }
};

/// A parton along -z scatters off a photon.
Lines scattering(int id, double energy, double final_mass = 0) {
  int const colour = id > 0 ? 501 : 0, anticolour = id < 0 || id == 21 ? 502 : 0;
  Lines lines{incoming(22, 200), incoming(id, -energy, colour, anticolour)};
  FourVector const parton{std::hypot(50, final_mass), 24, 18, 40};
  FourVector const rest = lines[0].momentum + lines[1].momentum - parton;
  lines.push_back(outgoing(23, rest, 0, 0, mass(rest)));
  lines.push_back(outgoing(id, parton, colour, anticolour, final_mass));
  if (id == 6) lines[1].id = 2;
  return lines;
}

constexpr physics::Beams unequal_ppbar{{2212, -2212}, {2000, 500}};

TEST(FirstEmission, FinalFinal) {
  OneDipole{"FF quarks", lep, lepton_annihilation(2), 2, 3, lep.s(), 1}.check();
  OneDipole{"FF gluons", lep, lepton_annihilation(21), 2, 3, lep.s(), 1}.check();
}

TEST(FirstEmission, InitialInitial) {
  OneDipole{"II quarks", unequal_ppbar, z_production(2, 0.4), 0, 1, square(z_mass), 2}.check();
  OneDipole{"II gluons", lhc, z_production(21, 2), 0, 1, 1e5, 2}.check();
}

TEST(FirstEmission, InitialFinalAndFinalInitial) {
  OneDipole{"IF and FI antiquarks", unequal_ppbar, scattering(-1, 100), 1, 3, 4000, 2}.check();
  OneDipole{"IF and FI gluons", unequal_ppbar, scattering(21, 30), 1, 3, 4000, 2}.check();
}

TEST(FirstEmission, BottomQuarksCloseToTheirThreshold) {
  OneDipole{"II b quarks", lhc, z_production(5, 1), 0, 1, 30, 1.002 * square(4.5)}.check();
  OneDipole{"IF and FI b quarks", lhc, scattering(5, 100), 1, 3, 30, 1.002 * square(4.5)}.check();
}

constexpr shower::Settings heavy{.massive_charm = true, .massive_bottom = true};

TEST(FirstEmission, MassiveFinalFinal) {
  OneDipole{"FF b quarks", lep, massive_pair(5, 4.75), 2, 3, lep.s(), 1, heavy}.check();
  OneDipole{"FF slow top quarks", lep, massive_pair(6, 35), 2, 3, 300, 0.1}.check();
  OneDipole{"FF gluons to massive quarks", lep, lepton_annihilation(21), 2, 3, lep.s(), 1, heavy}
      .check();
}

TEST(FirstEmission, HasAMasslessLimit) {
  OneDipole{"FF quarks of 10 MeV", lep,  massive_pair(6, 0.01), 2, 3, lep.s(), 1, {},
            tutorial_alpha_s,      false}
      .check();
}

TEST(FirstEmission, MassiveWithAnIncomingParton) {
  OneDipole{"IF and FI top quarks", unequal_ppbar, scattering(6, 100, 40), 1, 3, 4000, 2}.check();
  OneDipole{
      "IF and FI gluons, with masses", unequal_ppbar, scattering(21, 30), 1, 3, 4000, 2, heavy}
      .check();
  OneDipole{"II b quarks, with masses", lhc, z_production(5, 1), 0, 1, 200, 21, heavy}.check();
}

TEST(FirstEmission, AGluonBetweenMassiveQuarks) {
  double const mass = 20, energy = 30, along = 15,
               across = std::sqrt(square(30.6) - square(mass) - square(along));
  Lines const lines{incoming(11, 45.6), incoming(-11, -45.6),
                    outgoing(6, {30.6, across, 0, along}, 501, 0, mass),
                    outgoing(21, {energy, 0, 0, -energy}, 502, 501),
                    outgoing(-6, {30.6, -across, 0, along}, 0, 502, mass)};
  std::size_t const count = statistics(2e4);
  FirstEmission const integral{{{.type = "FF", .count = 2, .emitter = 6, .emitter_mass = mass},
                                {.type = "FF", .count = 2, .emitter = 21, .spectator_mass = mass}},
                               2 * dot(lines[2].momentum, lines[3].momentum),
                               lep.s(),
                               1,
                               200'000};
  for (int const edge : {200, 280, 400}) {
    shower::Shower shower{device(),
                          {.cutoff = integral.edge(edge), .max_emissions = 1},
                          lep,
                          nullptr,
                          static_cast<std::uint64_t>(edge)};
    shower_all(shower, device(), copies(lines, lep.sqrt_s(), count));
    EXPECT_EQ(shower.statistics().bound_violations + shower.statistics().failed_events(), 0U);
    expect_counts("a gluon between top quarks", counts_by_kind(shower.statistics()),
                  integral.above_edge(edge).by_kind, count);
  }
}

TEST(FirstEmission, InATopsDecay) {
  constexpr double top_mass = 173, w_mass = 80.4, energy = 250;
  double const across = std::sqrt(square(energy) - square(top_mass));
  FourVector const top{energy, across, 0, 0};
  for (shower::Settings const& settings : {shower::Settings{}, heavy}) {
    double const b_mass = settings.massive_bottom ? settings.bottom_mass : 0;
    double const b_energy = (square(top_mass) + square(b_mass) - square(w_mass)) / (2 * top_mass);
    double const b_momentum = std::sqrt(square(b_energy) - square(b_mass));
    FourVector const b =
        boost_from_rest(FourVector{b_energy, 0.6 * b_momentum, 0.8 * b_momentum, 0}, top, top_mass);
    Lines lines{incoming(11, energy),
                incoming(-11, -energy),
                outgoing(6, top, 501, 0, top_mass),
                outgoing(-6, {energy, -across, 0, 0}, 0, 501, top_mass),
                outgoing(5, b, 501, 0, b_mass),
                outgoing(24, top - b, 0, 0, w_mass)};
    lines[2].status = physics::Status::resonance;
    lines[4].mother1 = lines[4].mother2 = lines[5].mother1 = lines[5].mother2 = 3;
    OneDipole{fmt::format("a top's decay to a b of {} GeV", b_mass),
              {{11, -11}, {energy, energy}},
              lines,
              4,
              5,
              square(top_mass - w_mass) / 4,  // no emission can be above it
              1,
              settings}
        .check();
  }
}

TEST(FirstEmission, TheGlobalRecoilKeepsTheInvariants) {
  shower::Settings const global{.massive_bottom = true, .recoil = shower::RecoilScheme::global};
  OneDipole{"IF gluons, global recoil", unequal_ppbar, scattering(21, 30), 1, 3, 4000, 2, global}
      .check();
  OneDipole{
      "IF top quarks, global recoil", unequal_ppbar, scattering(6, 100, 40), 1, 3, 4000, 2, global}
      .check();
}

double running(double at_origin, double origin, int flavours, double t) {
  double const b0 = (33 - 2 * flavours) / (12 * pi), b1 = (153 - 19 * flavours) / (24 * pi * pi);
  double const w = 1 + b0 * at_origin * std::log(t / origin);
  return at_origin / w * (1 - b1 / b0 * at_origin * std::log(w) / w);
}

double with_thresholds(double t) {
  double const bottom = square(4.75), charm = square(1.3);
  if (t > bottom) return tutorial_alpha_s(t);
  double const at_charm = running(tutorial_alpha_s(bottom), bottom, 4, std::max(t, charm));
  return t > charm ? at_charm : running(at_charm, charm, 3, t);
}

TEST(FirstEmission, WithEachCoupling) {
  physics::Pdf const pdf{"cteq6l1"};
  auto const check = [](char const* name, shower::Settings const& settings, auto const& alpha_s) {
    OneDipole{name, lep, lepton_annihilation(2), 2, 3, 30, 1, settings, alpha_s}.check();
  };
  check("one loop", {.alpha_s_mz = 0.13, .alpha_s_loops = 1},
        [](double t) { return 1 / (1 / 0.13 + 23 / (12 * pi) * std::log(t / square(z_mass))); });
  check("thresholds", {.alpha_s_thresholds = true}, with_thresholds);
  check("CMW with thresholds", {.alpha_s_thresholds = true, .cmw = true}, [](double t) {
    double const k = t > square(4.75) ? 3.45409 : t > square(1.3) ? 4.00964 : 4.56520;
    return with_thresholds(t) * (1 + k * with_thresholds(t) / (2 * pi));
  });
  check("half the scale", {.scale_factor = 0.5}, [](double t) { return tutorial_alpha_s(t / 4); });
  check("the PDF's coupling", {.alpha_s_from_pdf = true},
        [&](double t) { return pdf.view().alpha_s(t); });
}

TEST(FirstEmission, HasTheInitialScaleFactorBetweenIncomingPartonsOnly) {
  OneDipole{"II", lhc, z_production(2, 1), 0, 1, 4000, 2, {.initial_scale_factor = 0.4}}.check();
  OneDipole{
      "IF and FI", unequal_ppbar, scattering(2, 30), 1, 3, 4000, 2, {.initial_scale_factor = 3}}
      .check();
}

TEST(FirstEmission, HasAFlatAzimuth) {
  std::size_t const count = statistics(1e4);
  physics::Pdf const pdf{"cteq6l1"};
  for (bool const hadrons : {false, true}) {
    Lines const lines = hadrons ? z_production(2, 1) : lepton_annihilation(2, -1);
    shower::Shower shower{device(), {.max_emissions = 1}, hadrons ? lhc : lep, &pdf, 1};
    HostEvents const events = shower_all(shower, device(), copies(lines, z_mass, count));
    std::map<int, double> counts, shares;
    for (std::size_t i = 0; i < count; ++i) {
      auto const after = events.view().particles(i);
      if (after.size() == lines.size()) continue;
      ++counts[static_cast<int>(8 * (azimuth(after[lines.size()].momentum) / pi + 1))];
    }
    for (int bin = 0; bin < 16; ++bin) shares[bin] = 1.0 / 16;
    expect_counts("azimuth", counts, shares, shower.statistics().emissions());
  }
}

}  // namespace
}  // namespace wellspring::test
