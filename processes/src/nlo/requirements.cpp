#include "requirements.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "built_in/process_line.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes::nlo {
namespace {

[[noreturn]] void refuse(std::string_view what, std::string_view why) {
  throw InputError(fmt::format(R"(order = "nlo" cannot be used with {}: {})", what, why));
}

void check_line(ProcessLine const& line, bool hadronic) {
  std::string const process = fmt::format("the process '{}'", line.text);
  auto const jets = std::ranges::count_if(
      line.outgoing, [](Choices const& choices) { return physics::pdg::is_parton(choices[0]); });
  if (jets != (hadronic ? 0 : 2)) {
    refuse(process,
           "it is there for e+ e- > j j, and for p p > w+, w-, z or their leptons with no jet");
  }
  for (Choices const& choices : line.boson_products) {
    if (physics::pdg::is_parton(choices[0])) refuse(process, "a decay to quarks has no NLO terms");
  }
  if (hadronic && (line.incoming[0].size() == 1 || line.incoming[1].size() == 1)) {
    refuse(process, "incoming quarks and gluons mix at NLO, so both must be p");
  }
}

void check_missing_pt(ProcessLine const& line, CutSettings const& cuts) {
  auto const is_neutrino = [](Choices const& ids) { return physics::pdg::is_neutrino(ids[0]); };
  if (cuts.missing_pt.value_or(0) > 0 &&
      std::ranges::all_of(line.boson_products.empty() ? line.outgoing : line.boson_products,
                          is_neutrino)) {
    refuse(fmt::format("cuts.missing_pt in '{}'", line.text),
           "no Born event passes it, so what is left is the leading order with one jet");
  }
}

std::vector<std::string> jet_cuts(CutSettings const& cuts) {
  using NamedCut = std::pair<char const*, std::optional<double>>;
  std::vector<std::string> keys;
  for (auto const& [key, cut] : {NamedCut{"jet_pt", cuts.jet_pt},
                                 {"jet_eta", cuts.jet_eta},
                                 {"jet_dr", cuts.jet_dr},
                                 {"jet_kt", cuts.jet_kt},
                                 {"leading_jet_pt", cuts.leading_jet_pt},
                                 {"dijet_mass", cuts.dijet_mass},
                                 {"lepton_jet_dr", cuts.lepton_jet_dr}}) {
    if (cut) keys.emplace_back(key);
  }
  return keys;
}

void check_lepton_beams(ProcessSettings const& settings) {
  if (auto const keys = jet_cuts(settings.cuts); !keys.empty()) {
    refuse(fmt::format("cuts.{} and ee beams", keys.front()),
           "it acts on partons, which is not infrared safe. Cut the showered events");
  }
  using NamedScale = std::pair<char const*, std::optional<Scale>>;
  for (auto const& [key, scale] : {NamedScale{"renormalisation", settings.scales.renormalisation},
                                   {"factorisation", settings.scales.factorisation}}) {
    if (scale && scale->kind != Scale::Kind::fixed && scale->kind != Scale::Kind::sqrt_shat) {
      refuse(fmt::format("an HT or an expression in scales.{} and ee beams", key),
             R"(give a number, or "sqrt_shat")");
    }
  }
}

}  // namespace

void require_matchable(ProcessSettings const& settings) {
  bool const hadronic = settings.beams.type != BeamType::ee;
  for (auto const& text : settings.lines) {
    ProcessLine const line = parse_process_line(text, settings.beams.type, settings.model.flavours);
    check_line(line, hadronic);
    check_missing_pt(line, settings.cuts);
  }
  if (!hadronic) check_lepton_beams(settings);
  if (settings.bias.variable != BiasVariable::none) {
    refuse("bias.variable", "the shower of S events fills the tails, and no bias reaches it");
  }
  if (settings.phase_space.mapping != Mapping::automatic) {
    refuse("phase_space.mapping", "its phase space is that of the shower's dipoles");
  }
  if (!settings.user_stages.empty()) {
    refuse("a user's own cuts or scales", "they would spoil the subtraction");
  }
}

}  // namespace wellspring::processes::nlo
