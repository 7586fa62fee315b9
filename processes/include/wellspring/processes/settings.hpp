#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// What defines a process. Each struct is a section of the run card, and each member the
// key of the same name. Units: GeV. make_process checks every value.
namespace wellspring::processes {

enum class Order {
  lo,
  nlo,  ///< In alpha_s, and matched to the shower: see docs/nlo.md.
};

/// With ep, the lepton is beam 1.
enum class BeamType { pp, ppbar, ee, ep };

/// [beams]. The card's `sqrt_s` gives each beam half of it.
struct BeamSettings {
  BeamType type = BeamType::pp;
  std::array<double, 2> energies{6800, 6800};
  /// "name" or "name/member". With ee beams, only its alpha_s is used.
  std::string pdf = "cteq6l1";
  /// Whether ee beams radiate photons, and the lowest s' / s that they leave.
  bool isr = false;
  double isr_min_fraction = 0.01;
};

/// In the card: a number, "HT/2", "HT'/2", "sqrt_shat" or an expression (docs/observables.md).
struct Scale {
  enum class Kind {
    fixed,
    half_ht,        ///< HT: the sum of the transverse masses of all outgoing particles
    half_ht_prime,  ///< HT': the same, with all leptons taken as one particle
    sqrt_shat,
    expression,
  };
  Kind kind = Kind::half_ht;
  double fixed_value = 0;
  std::string expression = {};
};

/// [scales]. A scale that is not given is HT/2 for hadron beams, and sqrt_shat for ee and at
/// NLO. At NLO, sqrt_shat is that of the Born process: the mass of the boson.
struct ScaleSettings {
  std::optional<Scale> renormalisation;
  std::optional<Scale> factorisation;
  double renormalisation_factor = 1;
  double factorisation_factor = 1;
};

/// Of leading-order amplitudes.
enum class Arithmetic {
  doubles,
  mixed,  ///< Currents and the colour sum are floats; momenta and propagators come from doubles.
};

/// A set of electroweak inputs.
enum class ModelInputs {
  measured,  ///< The PDG's values, in the G_mu scheme, with an effective weak mixing angle.
  madgraph,  ///< Those of MadGraph's Standard Model, with a diagonal CKM matrix.
};

/// Magnitudes; rows u, c, t and columns d, s, b.
using CkmMatrix = std::array<std::array<double, 3>, 3>;

/// [model]. An electroweak parameter that is not given comes from `inputs`: docs/card.md has the
/// values, and how the others are derived.
struct ModelSettings {
  /// `measured`, if it is not given.
  std::optional<ModelInputs> inputs;
  /// A fixed coupling; without it, the PDF set's at the renormalisation scale.
  std::optional<double> alpha_s;
  std::optional<double> alpha_inverse;
  std::optional<double> fermi_constant;
  std::optional<double> z_mass;
  std::optional<double> z_width;
  std::optional<double> w_mass;
  std::optional<double> w_width;
  /// Whether a propagator has i s width / mass, and not i mass width.
  std::optional<bool> running_widths;
  /// In the Z's vector couplings.
  std::optional<double> sin2_theta_w;
  std::optional<CkmMatrix> ckm;
  std::optional<double> top_mass;
  /// Of tops that decay. Those that do not have none.
  std::optional<double> top_width;
  std::optional<double> tau_mass;
  /// The massless quarks in `p` and `j`: 4 or 5.
  int flavours = 5;
  Arithmetic arithmetic = Arithmetic::doubles;

  bool operator==(ModelSettings const&) const = default;
};

/// The keys of [model] for a process from MadGraph, which takes only `alpha_s` of those above.
struct GeneratedSettings {
  /// The path of an SLHA file.
  std::optional<std::string> parameter_card;
  /// Such as "mass 6 = 172.5". They take the place of that file's entries.
  std::optional<std::vector<std::string>> parameters;
  /// Whether spacelike propagators have widths. They have none if it is not given.
  std::optional<bool> t_channel_widths;
  /// If it is given, it must be GeneratedProcess::identity.
  std::optional<std::string> amplitudes;

  bool is_given() const { return parameter_card || parameters || t_channel_widths || amplitudes; }
};

/// [cuts], in the laboratory frame. A cut that is not given is off. A jet is an outgoing gluon or
/// massless quark.
struct CutSettings {
  std::optional<double> jet_pt;
  std::optional<double> jet_eta;
  std::optional<double> jet_dr;
  /// Hadron beams: min(pT) dR of each pair of jets. ee: their Durham kT.
  std::optional<double> jet_kt;
  std::optional<double> leading_jet_pt;
  /// The minimum mass of each pair of jets.
  std::optional<double> dijet_mass;
  /// Charged leptons.
  std::optional<double> lepton_pt;
  std::optional<double> lepton_eta;
  std::optional<double> lepton_jet_dr;
  /// The mass of each pair of a charged lepton and its antiparticle.
  std::optional<double> mll_min;
  std::optional<double> mll_max;
  /// The pT of the neutrinos' sum.
  std::optional<double> missing_pt;
  /// The minimum transverse mass of each charged lepton and the neutrinos' sum.
  std::optional<double> transverse_mass;
  std::optional<double> photon_pt;
  std::optional<double> photon_eta;
  /// From each jet, charged lepton and other photon.
  std::optional<double> photon_dr;
  /// With ep beams: of the boson that the lepton exchanges, in GeV^2.
  std::optional<double> q2_min = {};
  std::optional<double> q2_max = {};
  /// Further conditions, as expressions.
  std::vector<std::string> require = {};
};

enum class BiasVariable { none, boson_pt, leading_jet_pt, expression };

/// [bias]. Events are drawn (1 + variable / scale)^power times as often, and weigh that much less.
struct BiasSettings {
  BiasVariable variable = BiasVariable::none;
  double power = 2;
  double scale = 100;
  /// The text of the card's `variable`, if that is an expression.
  std::string expression = {};
};

/// [variations]: further event weights. They do not change the integrand, so one grid serves all.
struct VariationSettings {
  /// The 7-point variation of the two scales by factors of 2.
  bool scales = false;
  /// Every member of the PDF set.
  bool pdf = false;
};

enum class Mapping {
  automatic,  ///< collider for hadron beams, cascade for ee
  collider,   ///< pT, rapidity and azimuth of each jet
  cascade,    ///< a chain of two-body decays: for hadron beams, a slow cross-check
  ranked,     ///< as collider, with every choice as a coordinate: for a learned map
};

/// [phase_space]
struct PhaseSpaceSettings {
  Mapping mapping = Mapping::automatic;
};

/// Where the shower of an H event starts.
enum class HardStart {
  kt,    ///< At the kT of its emission.
  gaps,  ///< As in GAPS 2.1: at sqrt(s) for hadron beams, and at sqrt(y) kT for ee.
};

/// [matching], for NLO. It does not change the integrand.
struct MatchingSettings {
  HardStart h_start = HardStart::kt;
};

class UserStage;

struct ProcessSettings {
  /// The card's top-level `process`: one process line, or a list of them.
  std::vector<std::string> lines;
  BeamSettings beams;
  ScaleSettings scales;
  ModelSettings model;
  CutSettings cuts;
  BiasSettings bias;
  VariationSettings variations;
  PhaseSpaceSettings phase_space;
  /// The card's top-level `order`.
  Order order = Order::lo;
  MatchingSettings matching;
  GeneratedSettings generated = {};
  /// A user's own cuts and scales (user_stage.hpp), which no card can hold.
  std::vector<std::shared_ptr<UserStage const>> user_stages;
};

}  // namespace wellspring::processes
