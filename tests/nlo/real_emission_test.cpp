// The terms of H events against the amplitude engine, and the shower's own maps and kernels.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "common/line_shape.hpp"
#include "nlo/flavour_terms.hpp"
#include "runs.hpp"
#include "support/environment.hpp"
#include "wellspring/physics/detail/particle_names.hpp"
#include "wellspring/physics/dipole_kernels.hpp"
#include "wellspring/physics/pdf.hpp"
#include "wellspring/processes/built_in.hpp"

namespace wellspring::processes::nlo {
namespace {

using physics::DipoleType;
using physics::FourVector;
using Recoil = physics::CataniSeymourRecoil;
namespace pdg = physics::pdg;

constexpr double alpha_s = 0.118;
/// Heavy, so that its terms are large.
constexpr double tau_mass = 12;

/// A Born subprocess, and how it radiates.
struct Case {
  Flavours flavours;
  bool hadronic;
  Part part = Part::emitted_gluon;
  int emitter = 0;

  bool is_stable() const { return flavours.colourless[1] == 0; }

  /// In the order of `in_order`.
  ProcessSettings settings(bool is_real) const {
    int partons[2] = {flavours.partons[0], flavours.partons[1]};
    int emitted = pdg::gluon;
    if (is_real && part == Part::incoming_gluon) {
      emitted = -std::exchange(partons[emitter], pdg::gluon);
    }
    auto const names = [](int const(&ids)[2]) {
      return physics::particle_name(ids[0]) +
             (ids[1] != 0 ? " " + physics::particle_name(ids[1]) : "");
    };
    std::string const line = hadronic ? names(partons) + " > " + names(flavours.colourless)
                                      : names(flavours.colourless) + " > " + names(partons);
    ProcessSettings made{.lines = {line + (is_real ? " " + physics::particle_name(emitted) : "")},
                         .beams = {hadronic ? BeamType::pp : BeamType::ee},
                         .model = {.alpha_s = alpha_s, .tau_mass = tau_mass}};
    made.model.ckm = CkmMatrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // as in `flavours`
    return made;
  }

  /// The engine's squared amplitude.
  double engine(Momenta const& momenta, bool is_real) const {
    std::vector<FourVector> in_order{momenta.partons[0], momenta.partons[1]};
    in_order.insert(hadronic ? in_order.end() : in_order.begin(), momenta.colourless,
                    momenta.colourless + (is_stable() ? 1 : 2));
    if (is_real) in_order.push_back(momenta.emitted);
    return squared_amplitudes(Device::cpu(1), settings(is_real), in_order).front();
  }

  BornCouplings couplings() const {
    return born_couplings(Model{settings(true).model}, flavours.partons[0], flavours.colourless,
                          hadronic);
  }

  RealEmission terms(Momenta const& momenta) const {
    return !hadronic                     ? final_state_gluon(momenta)
           : part == Part::emitted_gluon ? initial_state_gluon(momenta)
                                         : incoming_gluon(momenta, emitter);
  }
};

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (Flavours const& flavours : {Flavours{1, {2, -2}, {-11, 11}},
                                   {1, {-1, 1}, {-11, 11}},
                                   {1, {5, -5}, {-14, 14}},
                                   {1, {2, -1}, {-11, 12}},
                                   {1, {-3, 4}, {-13, 14}},
                                   {1, {1, -2}, {11, -12}},
                                   {1, {2, -2}, {-15, 15}},
                                   {1, {-1, 1}, {-15, 15}},
                                   {1, {2, -1}, {-15, 16}},
                                   {1, {-2, 1}, {15, -16}},
                                   {1, {2, -2}, {pdg::z, 0}},
                                   {1, {-2, 1}, {-pdg::w_plus, 0}}}) {
    for (Part const part : {Part::emitted_gluon, Part::incoming_gluon}) {
      for (int emitter = 0; emitter < 2; ++emitter)
        cases.push_back({flavours, true, part, emitter});
    }
  }
  for (Flavours const& flavours : {Flavours{1, {2, -2}, {-11, 11}}, {1, {1, -1}, {11, -11}}}) {
    for (int emitter = 0; emitter < 2; ++emitter) {
      cases.push_back({flavours, false, Part::emitted_gluon, emitter});
    }
  }
  return cases;
}

/// A Born event, and what the shower makes of it by one emission.
struct Branching {
  double mass;
  DipoleType type;
  physics::DipolePoint point;
  Momenta born{}, real{};

  Branching(Case const& of, Rng& rng, double r, double zbar)
      : mass{of.is_stable() ? of.couplings().mass : 30 + 120 * rng.uniform()},
        type{of.hadronic ? DipoleType::ii : DipoleType::ff},
        point{physics::TransverseMomentumOrdering::point(type, r, zbar, 0)} {
    double const e = mass / 2, theta = pi * rng.uniform(), phi = 2 * pi * rng.uniform();
    FourVector const out = e * FourVector{1, std::sin(theta) * std::cos(phi),
                                          std::sin(theta) * std::sin(phi), std::cos(theta)};
    FourVector const back{e, -out.x, -out.y, -out.z}, forwards{e, 0, 0, e}, backwards{e, 0, 0, -e};
    born = of.hadronic ? Momenta{{forwards, backwards}, {out, back}}
                       : Momenta{{out, back}, {forwards, backwards}};
    if (of.is_stable()) born = {{forwards, backwards}, {{mass, 0, 0, 0}}};
    give_taus_their_mass(of, out);
    double const boost = 0.3 + 2 * rng.uniform();
    for (int i = 0; i < 2; ++i) {
      born.partons[i] = boost_along_z(born.partons[i], boost);
      born.colourless[i] = boost_along_z(born.colourless[i], boost);
    }

    FourVector const p = born.partons[of.emitter], n = born.partons[1 - of.emitter];
    auto const after = Recoil::branch(type, point, 2 * pi * rng.uniform(), p, n);
    real = born;
    real.partons[of.emitter] = after.emitter;
    real.partons[1 - of.emitter] = after.spectator;
    real.emitted = after.emitted;
    if (!of.hadronic) return;
    for (auto& particle : real.colourless) particle = Recoil::others(point, p, n, after)(particle);
  }

  void give_taus_their_mass(Case const& of, FourVector const& direction) {
    if (pdg::magnitude(of.flavours.colourless[0]) != pdg::tau) return;
    double const masses[2] = {tau_mass, of.flavours.colourless[1] == pdg::tau ? tau_mass : 0};
    double const momentum = pair_momentum(mass, masses[0], masses[1]);
    for (int i = 0; i < 2; ++i) {
      born.colourless[i] = (i == 0 ? momentum : -momentum) / direction.e * direction;
      born.colourless[i].e = energy_of(momentum, masses[i]);
    }
    born.mass_terms = {of.couplings(), masses, square(mass)};
  }

  double squared_amplitude(Case const& of, Angular const& term) const {
    return 8 * pi * alpha_s / square(mass) *
           of.flavours.squared_amplitude(of.couplings().at(square(mass)), term);
  }
};

TEST(RealEmission, IsTheAmplitudeEnginesAndItsDipolesAreTheShowers) {
  Rng rng{1, Stage::user, 0};
  double worst_real = 0, worst_dipole = 0;
  int points = 0;
  for (Case const& of : all_cases()) {
    SCOPED_TRACE(of.settings(true).lines[0]);
    for (int i = 0; i < 20; ++i, ++points) {
      double const zbar = 0.02 + 0.96 * rng.uniform();
      double const r = std::pow(1e-3, rng.uniform()) * (of.hadronic ? 10 : zbar * (1 - zbar));
      Branching const branching{of, rng, r, zbar};
      RealEmission const terms = of.terms(branching.real);
      double const real = branching.squared_amplitude(of, terms.exact);
      worst_real = std::max(worst_real, std::abs(real / of.engine(branching.real, true) - 1));

      // The shower's dt / t dz J V is (1 - y) dy / y dz V for FF, and dx dv / v V for II.
      auto const splitting = of.part == Part::emitted_gluon ? physics::Splitting::quark_emits_gluon
                                                            : physics::Splitting::quark_from_gluon;
      double const shower =
          8 * pi * alpha_s / (square(branching.mass) * branching.point.y) *
          physics::CataniSeymourKernels::value(branching.type, splitting, branching.point) *
          of.engine(branching.born, false);
      double const dipole = branching.squared_amplitude(of, terms.dipoles[of.emitter]);
      worst_dipole = std::max(worst_dipole, std::abs(dipole / shower - 1));
      ASSERT_TRUE(std::isfinite(real + dipole));
      if (!of.hadronic) continue;
      Momenta const before = InitialStateEmission{branching.real}.before(of.emitter);
      FourVector const off = before.colourless[0] - branching.born.colourless[0];
      ASSERT_LT(std::hypot(off.e, norm3(off)), 1e-7 * branching.mass);
    }
    ASSERT_LT(worst_real, 1e-8);
    ASSERT_LT(worst_dipole, 1e-8);
  }
  test::report(
      fmt::format("NLO, {} points: real emission within {:.1e} of the engine's, dipoles "
                  "within {:.1e} of the shower's",
                  points, worst_real, worst_dipole));
}

TEST(RealEmission, CancelsAgainstItsDipolesInSoftAndCollinearLimits) {
  Rng rng{2, Stage::user, 0};
  for (Case const& of : all_cases()) {
    SCOPED_TRACE(of.settings(true).lines[0]);
    auto const remainder = [&](double r, double zbar) {
      RealEmission const terms = of.terms(Branching{of, rng, r, zbar}.real);
      return std::hypot(terms.subtracted().even, terms.subtracted().odd) / terms.exact.even;
    };
    // What is left is of the order of kT / M.
    EXPECT_LT(remainder(1e-10, 0.4), 1e-4);
    EXPECT_LT(remainder(1e-10, 2e-5), 1e-4);
  }
}

/// With the exact amplitude in place of the subtracted one, and cuts, H events are the leading
/// order with one more jet. The cut on the lepton makes that depend on the spin correlations.
TEST(RealEmission, IntegratesToTheLeadingOrderWithOneMoreJet) {
  Flavours const w{1, {2, -1}, {-11, 12}};
  physics::Pdf const pdf{"cteq6l1"};
  for (Case const& of :
       {Case{w, true}, Case{w, true, Part::incoming_gluon, 0},
        Case{w, true, Part::incoming_gluon, 1}, Case{{1, {2, -2}, {-11, 11}}, false}}) {
    constexpr double scale = 80, least_pt = 20, least_mass = 15;
    run::Card card = test::card("pp_wp1j", 0.003);
    card.process = of.settings(true);
    card.process.beams.energies.fill(of.hadronic ? 2000 : 45);
    card.process.scales.factorisation = Scale{Scale::Kind::fixed, scale};
    card.process.cuts = of.hadronic ? CutSettings{.jet_pt = least_pt, .lepton_pt = 2 * least_pt}
                                    : CutSettings{.dijet_mass = least_mass};
    auto const passes = [&](Momenta const& p) {
      if (of.hadronic) return pt(p.emitted) > least_pt && pt(p.colourless[0]) > 2 * least_pt;
      return std::min({mass(p.partons[0] + p.partons[1]), mass(p.partons[0] + p.emitted),
                       mass(p.partons[1] + p.emitted)}) > least_mass;
    };

    int const beam = of.hadronic ? pdg::proton : pdg::electron;
    double const energy = card.process.beams.energies[0];
    MatchedView const view{.born = {.beams = {{beam, beam}, {energy, energy}},
                                    .cuts = make_cuts({}, of.hadronic),
                                    .renormalisation = {Scale::Kind::fixed, scale},
                                    .factorisation = {Scale::Kind::fixed, scale},
                                    .fixed_alpha_s = alpha_s}};
    BornCouplings const couplings = of.couplings();
    Contribution const contribution{of.part,
                                    of.emitter,
                                    {.colourless = 2,
                                     .recoilers = 2,
                                     .boson = LineShape::resonance(couplings.mass, couplings.width,
                                                                   0, square(2 * energy), 0.1)},
                                    {.colourless = 2, .colourless_ids = {-11, 12}},
                                    couplings};
    constexpr int count = 400'000;
    double sum = 0, squares = 0;
    for (int i = 0; i < count; ++i) {
      Rng rng{3, Stage::user, static_cast<std::uint64_t>(i)};
      double u[6];
      for (double& coordinate : u) coordinate = rng.uniform();
      MatchedPoint point{view, contribution, {{.coordinates = u, .stride = 1}, 0}, rng};
      if (point.weight == 0 || !passes(point.momenta)) continue;
      point.pieces[0] = {of.terms(point.momenta).exact, {scale, scale}};
      point.piece_count = 1;
      FlavourTerms terms;
      terms.compute(view.born, contribution, point, {&of.flavours, 1}, pdf.view());
      double const value = point.weight * terms[0];
      sum += value / count;
      squares += square(value / count);
    }
    bases::Estimate const ours{sum, std::sqrt(squares - sum * sum / count)};
    bases::Estimate const leading = test::cross_section(card);
    test::report(
        fmt::format("{} on the H events' phase space: {:.5g} +- {:.2g} pb; at leading "
                    "order {:.5g} +- {:.2g}",
                    card.process.lines[0], ours.value, ours.error, leading.value, leading.error));
    EXPECT_LT(ours.error, 0.02 * ours.value);
    EXPECT_LT(std::abs(test::pull(ours, leading)), 4) << card.process.lines[0];
  }
}

}  // namespace
}  // namespace wellspring::processes::nlo
