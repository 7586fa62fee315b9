#include <gmock/gmock.h>

#include "generated/bounds.hpp"
#include "generated/diagram_set.hpp"
#include "simulation.hpp"
#include "support/environment.hpp"
#include "toy_process.hpp"
#include "wellspring/bases/integrate.hpp"
#include "wellspring/physics/pdf.hpp"

namespace wellspring::test {
namespace {

using namespace processes;

bases::Result integrate(ToyProcess const& toy, ProcessSettings const& settings,
                        bases::Options const& options = {.goal = bases::Goal::integral,
                                                         .precision = 2e-3},
                        Device const& on = device()) {
  return bases::integrate(on, *make_process(toy.generated(), settings), options).result;
}

void expect_equal(bases::Estimate const& a, bases::Estimate const& b) {
  EXPECT_NEAR(a.value, b.value, 4 * std::hypot(a.error, b.error) + 1e-9 * b.value);
}

/// Of a squared amplitude of 1, with n massless particles, in pb.
double flat_cross_section(int n, double s) {
  return pb_gev2 / (2 * s) * std::pow(s / (16 * pi * pi), n - 2) /
         (8 * pi * std::tgamma(n) * std::tgamma(n - 1));
}

TEST(GeneratedPhaseSpace, EveryKindOfChannelHasTheVolumeOfPhaseSpace) {
  std::vector<std::uint16_t> const legs{electron, positron, muon, muon, antimuon, antimuon};
  ToyProcess::Diagram const cascade{{0b111100, z_boson}, {0b011100, higgs}, {0b010100, z_boson}};
  ToyProcess::Diagram const pairs{{0b010101, z_boson}, {0b010100, z_boson}, {0b101000, higgs}};
  ToyProcess::Diagram const ladder{{0b000101, z_boson}, {0b010101, higgs}, {0b100010, z_boson}};
  for (auto const& diagrams : std::vector<std::vector<ToyProcess::Diagram>>{
           {{}}, {cascade}, {pairs}, {ladder}, {cascade, pairs, ladder, {{0b001100, higgs}}}}) {
    ToyProcess const toy{legs, diagrams};
    expect_equal(integrate(toy, toy.settings()).integral, {flat_cross_section(4, 500 * 500), 0});
  }
}

TEST(GeneratedPhaseSpace, TwoMassiveParticlesHaveTheirVolume) {
  ToyProcess const toy{{electron, positron, z_boson, higgs}, {{{0b0101, electron}}}};
  double const velocity = std::sqrt((1 - square(216. / 500)) * (1 - square(34. / 500)));
  expect_equal(integrate(toy, toy.settings()).integral,
               {velocity * flat_cross_section(2, 500 * 500), 0});
}

TEST(GeneratedPhaseSpace, OneParticleHasTheLuminosityAtItsMass) {
  ToyProcess const toy{{gluon, gluon, higgs}, {}};
  physics::Pdf const pdf{"cteq6l1"};
  auto const density = [&](double x) {
    return pdf.view().xf(21, pdf.view().locate_x(x), pdf.view().locate_q2(square(62.5)));
  };
  constexpr int steps = 2000;
  double const range = 2 * std::log(4.0);
  double luminosity = 0;
  for (int i = 0; i < steps; ++i) {
    double const boost = std::exp(((i + 0.5) / steps - 0.5) * range);
    luminosity += density(boost / 4) * density(1 / boost / 4) * range / steps;
  }
  expect_equal(integrate(toy, toy.settings()).integral,
               {pb_gev2 * pi * luminosity / std::pow(125, 4), 0});
}

TEST(GeneratedPhaseSpace, WithHadronsAndCutsTheDiagramsDoNotMatter) {
  std::vector<std::uint16_t> const legs{gluon, gluon, higgs, gluon, gluon};
  ToyProcess const contact{legs, {{}}};
  ToyProcess const radiating{
      legs, {{{0b01001, gluon}, {0b10010, gluon}}, {{0b11000, gluon}, {0b11001, gluon}}}};
  auto settings = contact.settings();
  settings.beams.energies = {400, 900};
  settings.cuts = {.jet_pt = 20, .jet_dr = 0.7};
  expect_equal(integrate(radiating, settings).integral, integrate(contact, settings).integral);
}

TEST(GeneratedPhaseSpace, TheResultDoesNotDependOnBatchesOrThreads) {
  ToyProcess const toy{{electron, positron, muon, muon, higgs},
                       {{{0b00101, z_boson}, {0b01010, z_boson}}, {{0b01100, z_boson}}}};
  auto const with = [&](std::size_t batch, int threads) {
    return integrate(toy, toy.settings(), {.precision = 0.01, .batch = batch}, Device::cpu(threads))
        .integral.value;
  };
  EXPECT_EQ(with(96, 1), with(0, 3));
}

TEST(GeneratedPhaseSpace, NoPointThatPassesTheCutsIsOutOfBounds) {
  ToyProcess const toy{{gluon, gluon, gluon, gluon, antimuon, muon, neutrino, photon}, {{}}};
  auto const group = generated::make_groups(toy.generated(), {toy.generated(), toy.settings()})[0];
  FinalState const state = group.final_state();
  Rng rng{1, Stage::user, 0};
  int passed = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    auto momenta = random_point(rng, 8);
    physics::FourVector const frame = momenta[0] + momenta[1];
    double const energy = mass(frame);
    for (auto& p : momenta) p = boost_to_rest(p, frame, energy);
    HardPoint const point{state, momenta.data()};
    auto const up_to = [&](double most) { return most * square(rng.uniform()); };
    Cuts const cuts = make_cuts({.jet_pt = up_to(energy / 6),
                                 .jet_dr = up_to(4),
                                 .jet_kt = up_to(energy / 4),
                                 .leading_jet_pt = up_to(energy / 4),
                                 .lepton_pt = up_to(energy / 6),
                                 .lepton_jet_dr = up_to(2),
                                 .mll_min = up_to(energy / 4),
                                 .missing_pt = up_to(energy / 6),
                                 .transverse_mass = up_to(energy / 6),
                                 .photon_pt = up_to(energy / 6),
                                 .photon_dr = up_to(2)},
                                trial % 2 == 0);
    if (!cuts.pass(point)) continue;
    ++passed;
    generated::Bounds const bounds{group, cuts, energy};
    for (unsigned set = 4; set < 256; set += 4) {
      physics::FourVector sum{};
      for (int leg = 2; leg < 8; ++leg) sum += (set >> leg & 1) * momenta[leg];
      ASSERT_LE(bounds.least_mass(set), mass(sum) + 1e-6 * energy);
      ASSERT_GE(bounds.most_mass(set), mass(sum) - 1e-6 * energy);
      ASSERT_LE(bounds.least_pt(set), pt(sum) + 1e-6 * energy);
    }
  }
  EXPECT_GT(passed, 500);
}

TEST(GeneratedPhaseSpace, ADivergenceIsRefusedWithItsRemedy) {
  auto const refusal = [](ToyProcess const& toy, CutSettings const& cuts = {},
                          char const* width = "decay 25 = 1") -> std::string {
    auto settings = toy.settings();
    settings.cuts = cuts;
    settings.generated.parameters->at(1) = width;
    try {
      make_process(toy.generated(), settings);
    } catch (InputError const& error) {
      return error.what();
    }
    return "";
  };
  using testing::HasSubstr;
  ToyProcess const jet{{gluon, gluon, higgs, gluon}, {{{0b1001, gluon}}}};
  EXPECT_THAT(refusal(jet, {.jet_eta = 2}), HasSubstr("set cuts.jet_pt"));
  EXPECT_EQ(refusal(jet, {.leading_jet_pt = 5}), "");
  EXPECT_THAT(refusal(jet, {.jet_pt = 240}), HasSubstr("no point passes the cuts"));

  ToyProcess const pair{{electron, positron, muon, antimuon, z_boson}, {{{0b01100, photon}}}};
  EXPECT_THAT(refusal(pair, {.lepton_pt = 10}), HasSubstr("set cuts.mll_min"));
  EXPECT_EQ(refusal(pair, {.mll_min = 1}), "");

  ToyProcess const forward{{electron, positron, electron, positron}, {{{0b0101, photon}}}};
  EXPECT_THAT(refusal(forward), HasSubstr("set cuts.lepton_pt"));
  EXPECT_EQ(refusal(forward, {.lepton_eta = 2}), "");

  ToyProcess const soft{{electron, positron, higgs, z_boson, photon}, {{{0b10100, higgs}}}};
  EXPECT_THAT(refusal(soft, {.photon_eta = 2}), HasSubstr("set cuts.photon_pt"));

  ToyProcess const resonant{{electron, positron, muon, antimuon, z_boson}, {{{0b01100, higgs}}}};
  EXPECT_THAT(refusal(resonant, {}, "decay 25 = 0"), HasSubstr("h is on its mass shell"));
  EXPECT_EQ(refusal(resonant, {.mll_max = 110}, "decay 25 = 0"), "");
}

TEST(GeneratedDiagrams, AHelicityIsDroppedOnlyIfItVanishesWithTheCardInUse) {
  ToyProcess const toy{{electron, positron, muon, antimuon}, {{}}};
  auto const helicities = [&](char const* second) {
    auto settings = toy.settings();
    settings.generated.parameters->back() = second;
    generated::ModelValues const values{toy.generated(), settings};
    auto const groups = generated::make_groups(toy.generated(), values);
    return generated::DiagramSet{device(), groups, values}.helicity_count(0);
  };
  EXPECT_EQ(helicities("toy 2 = 0"), 1);
  EXPECT_EQ(helicities("toy 2 = 1e-200"), 2);
}

}  // namespace
}  // namespace wellspring::test
