// The measured inputs against what was measured.
#include <gmock/gmock.h>

#include "built_in/model.hpp"
#include "processes/simulation.hpp"
#include "support/environment.hpp"

namespace wellspring::processes {
namespace {

/// Of e- e+ > mu- mu+, at this cosine between the electron and the muon.
double muon_pair_square(ModelSettings const& model, double sqrt_s, double cosine) {
  double const e = sqrt_s / 2, x = e * std::sqrt(1 - square(cosine)), z = e * cosine;
  return squared_amplitudes(
      test::device(),
      {.lines = {"e- e+ > mu- mu+"}, .beams = {BeamType::ee, {e, e}}, .model = model},
      {{e, 0, 0, e}, {e, 0, 0, -e}, {e, x, 0, z}, {e, -x, 0, -z}})[0];
}

/// The distribution is 1 + cos^2 + 8/3 A cos.
double asymmetry(ModelSettings const& model, double sqrt_s) {
  double const forward = muon_pair_square(model, sqrt_s, 1);
  double const backward = muon_pair_square(model, sqrt_s, -1);
  return 0.75 * (forward - backward) / (forward + backward);
}

bases::Estimate total(ProcessSettings const& settings) {
  return test::simulate(settings, test::precision(2e-3)).cross_sections.total;
}

/// LEP's values here are those of hep-ex/0509008.
TEST(MeasuredInputs, GiveLepsAsymmetryWhateverTheWMass) {
  EXPECT_NEAR(asymmetry({}, 91.188), 0.0171, 0.0010);
  EXPECT_NEAR(asymmetry({.w_mass = 79}, 91.188), asymmetry({}, 91.188), 1e-4);
  EXPECT_NEAR(asymmetry({.sin2_theta_w = 0.25}, 91.188), 0, 1e-6);
}

TEST(MeasuredInputs, GiveLepsLineShape) {
  ModelSettings const no_photon{.sin2_theta_w = 0.25};
  constexpr double mass = 91.188, width = 2.4955;
  auto const z_alone = [&](double sqrt_s) {
    // With no vector coupling the photon does not interfere, and adds e^4 at right angles.
    return muon_pair_square(no_photon, sqrt_s, 0) - square(4 * pi * Model{no_photon}.alpha);
  };
  for (double const sqrt_s : {88.0, 90.0, 93.0, 200.0}) {
    double const s = square(sqrt_s);
    double const running = square(s * width / mass);
    EXPECT_NEAR(z_alone(sqrt_s) / z_alone(mass), running / (square(s - square(mass)) + running),
                1e-9);
  }
  // The pole cross section is 2.0003(27) nb, the photon adds 0.6%, and tree level lacks about 1%.
  auto muons = test::lep("e+ e- > mu+ mu-");
  muons.model = {};
  EXPECT_NEAR(total(muons).value, 2000, 20);
}

TEST(MeasuredInputs, GiveTheLeptonicBranchingFractionOfTheW) {
  ProcessSettings settings{.lines = {"p p > w+"}};
  settings.scales.factorisation = Scale{Scale::Kind::fixed, 80};
  double const stable = total(settings).value;
  settings.lines = {"p p > e+ ve"};
  // The PDG has 10.86(9)%.
  EXPECT_NEAR(total(settings).value / stable, 0.1086, 0.002);
}

TEST(MeasuredInputs, HaveCabibbosAngle) {
  auto const with_charm = [](char const* line) {
    return total({.lines = {line}, .cuts = {.jet_pt = 30}}).value;
  };
  EXPECT_NEAR(with_charm("p p > w- c") / with_charm("p p > w+ c~"), 1.09, 0.02);
}

TEST(ModelInputs, AreOverriddenKeyByKey) {
  ModelSettings as_madgraph = complete_model(test::madgraph_model);
  Model const madgraph{as_madgraph};
  as_madgraph.inputs = ModelInputs::measured;
  as_madgraph.w_mass = madgraph.w_mass;
  as_madgraph.sin2_theta_w = madgraph.sin2_theta_w;
  double const expected = muon_pair_square(test::madgraph_model, 90, 0.3);
  EXPECT_DOUBLE_EQ(muon_pair_square(as_madgraph, 90, 0.3), expected);
  // MadGraph's inputs obey the tree-level relations, so the G_mu scheme gives the same.
  as_madgraph.alpha_inverse.reset();
  EXPECT_NEAR(muon_pair_square(as_madgraph, 90, 0.3) / expected, 1, 1e-10);

  Model const measured{{}};
  Model const with_alpha{{.alpha_inverse = 1 / measured.alpha}};
  EXPECT_DOUBLE_EQ(with_alpha.w_coupling(), measured.w_coupling());
  EXPECT_DOUBLE_EQ(with_alpha.z_coupling(11, Chirality::left),
                   measured.z_coupling(11, Chirality::left));
  EXPECT_EQ(Model{{.sin2_theta_w = 0.24}}.w_mass, measured.w_mass);
}

}  // namespace
}  // namespace wellspring::processes
