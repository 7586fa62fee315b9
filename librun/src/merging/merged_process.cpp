#include "merged_process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

#include "card/process_names.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/detail/event_filter.hpp"
#include "wellspring/physics/pdf.hpp"
#include "wellspring/processes/built_in.hpp"
#include "wellspring/processes/detail/merging.hpp"
#include "wellspring/shower/detail/coupling.hpp"
#include "wellspring/shower/detail/merging.hpp"

namespace wellspring::run {
namespace {

using processes::BeamType;
using processes::Order;

bool has_lepton_beams(Card const& card) { return card.process.beams.type == BeamType::ee; }

bool has_top_pair(std::string const& line) {
  return std::ranges::count(ProcessNames{line}.outgoing, "t") > 0;
}

/// No history has a coupling much above the shower's at the merging scale. The margin is for the
/// ratios of PDFs, and for branchings whose kT is below their jets' separation.
double hard_coupling(Card const& card) {
  constexpr double margin = 1.2;
  shower::Settings const settings = merged_shower(card);
  shower::validate(settings);
  std::optional<physics::Pdf> pdf;
  if (settings.alpha_s_from_pdf) pdf.emplace(card.process.beams.pdf);
  double const factor = has_lepton_beams(card) ? 1 : std::min(settings.initial_scale_factor, 1.0);
  double const log_t =
      std::log(square(factor) * std::max(square(*card.merging.scale), settings.cutoff));
  double const alpha_s =
      shower::make_coupling(settings)(log_t, pdf ? pdf->view().alpha_s : physics::PdfCoupling{});
  return std::round(1000 * margin * alpha_s) / 1000;
}

/// Where the PDF's coupling is merging.alpha_s, in GeV.
double scale_of_hard_coupling(Card const& card) {
  physics::Pdf const pdf{card.process.beams.pdf};
  double scale = pdf.q_min() * 1.01;
  while (scale < pdf.q_max() / 100 && pdf.view().alpha_s(square(scale)) > *card.merging.alpha_s) {
    scale *= 1.01;
  }
  return scale;
}

/// How the scale of a jet's coupling rises with its pT. Following the pT in full would keep more
/// events, but too many of them as overweights.
constexpr double jet_scale_power = 0.7;

processes::Scale expression(std::string text) {
  return {.kind = processes::Scale::Kind::expression, .expression = std::move(text)};
}

/// That of the hard coupling for jets at the merging scale. It rises with their mean pT.
processes::Scale running_scale(Card const& card) {
  return expression(fmt::format("{:.4g} * exp({} * sum(jets, log(pt / {})) / max(count(jets), 1))",
                                scale_of_hard_coupling(card), jet_scale_power,
                                *card.merging.scale));
}

/// The same with a top pair, whose own two couplings are at its mean transverse mass. A coupling is
/// nearly 1 / ln(scale / lambda), so the one at this scale is the geometric mean of all.
processes::Scale running_scale_with_tops(Card const& card) {
  constexpr double lambda = 0.15;
  return expression(fmt::format(
      "{} * exp(exp((2 * log(log({} * sum(tops, mt))) + sum(jets, log({:.4g} + {} * log(pt / "
      "{})))) "
      "/ (2 + count(jets))))",
      lambda, card.process.scales.renormalisation_factor / (2 * lambda),
      std::log(scale_of_hard_coupling(card) / lambda), jet_scale_power, *card.merging.scale));
}

/// Without the cuts that act after the shower.
processes::ProcessSettings hard_settings(Card const& card, std::vector<std::string> lines) {
  processes::ProcessSettings settings = card.process;
  settings.lines = std::move(lines);
  auto& cuts = settings.cuts;
  for (auto* cut : {&cuts.jet_pt, &cuts.jet_kt, &cuts.leading_jet_pt, &cuts.dijet_mass,
                    &cuts.lepton_pt, &cuts.lepton_eta, &cuts.missing_pt, &cuts.transverse_mass}) {
    cut->reset();
  }
  cuts.require.clear();
  return settings;
}

processes::ProcessSettings tree_settings(Card const& card, std::vector<std::string> lines) {
  processes::ProcessSettings settings = hard_settings(card, std::move(lines));
  int const jets = *card.merging.jets;
  bool const hadronic = !has_lepton_beams(card);
  settings.order = Order::lo;
  settings.matching = {};
  if (hadronic && jets > 0) settings.cuts.jet_pt = card.merging.scale;
  if (jets > (hadronic ? 1 : 0)) settings.cuts.jet_kt = card.merging.scale;

  // A Born event has the scales of its history, so its merging weight is 1.
  using Kind = processes::Scale::Kind;
  auto& scales = settings.scales;
  scales = {{{Kind::sqrt_shat}}, {{Kind::sqrt_shat}}, 1, scales.factorisation_factor};
  settings.model.alpha_s.reset();
  if (std::ranges::any_of(settings.lines, has_top_pair)) {
    scales.renormalisation = running_scale_with_tops(card);
    scales.factorisation = expression("(sum(tops, mt) + ht(jets)) / 2");
  } else if (jets > 0 && hadronic) {
    scales = {running_scale(card), {{Kind::half_ht_prime}}, 1, 2 * scales.factorisation_factor};
  } else if (jets > 0) {
    settings.model.alpha_s = card.merging.alpha_s;
  }
  return settings;
}

/// Cuts act before stable tops and bosons decay, so their leptons would escape them.
void require_leptons_for_cuts(processes::CutSettings const& cuts, std::string const& line) {
  ProcessNames const names{line};
  auto const can_decay = [](std::string const& name) {
    return name == "t" || name == "z" || name == "w+" || name == "w-";
  };
  if (std::ranges::none_of(names.outgoing, can_decay)) return;
  bool has_lepton = false, has_neutrino = false;
  for (auto const& of_parent : names.decays) {
    for (std::string const& name : of_parent.second | std::views::join) {
      has_lepton = has_lepton || names_charged_lepton(name);
      has_neutrino = has_neutrino || name.starts_with('v');
    }
  }
  for (auto const& [key, is_idle] :
       {std::pair{"lepton_pt", cuts.lepton_pt && !has_lepton},
        {"lepton_eta", cuts.lepton_eta && !has_lepton},
        {"missing_pt", cuts.missing_pt && !has_neutrino},
        {"transverse_mass", cuts.transverse_mass && !(has_lepton && has_neutrino)}}) {
    if (!is_idle) continue;
    throw InputError(fmt::format(
        "cuts.{} would do nothing: '{}' has no such leptons, and cuts act before the hadron "
        "level's decays. Give the line a decay chain, or cut with analysis.select",
        key, excerpt(line)));
  }
}

void warn_of_overridden(Card const& card, std::vector<std::string>& warnings) {
  auto const& settings = card.process;
  for (auto const& [key, is_given] :
       {std::pair{"scales.renormalisation", settings.scales.renormalisation.has_value()},
        {"scales.factorisation", settings.scales.factorisation.has_value()},
        {"model.alpha_s", settings.model.alpha_s.has_value()}}) {
    if (!is_given || settings.order == Order::nlo) continue;
    warnings.push_back(fmt::format(
        "{} does nothing: merging takes the shower's coupling, and the scales of each event's "
        "history",
        key));
  }
}

}  // namespace

void complete_merging_scale(Card& card, physics::Beams const& beams) {
  MergingSettings& merging = card.merging;
  if (*merging.jets < 0 || *merging.jets > shower::max_merged_jets) {
    throw InputError(fmt::format("merging.jets is {}; it must be from 0 to {}", *merging.jets,
                                 shower::max_merged_jets));
  }
  // For lepton beams this is a Durham y of 10^-2.25, as is usual at LEP.
  if (!merging.scale) {
    merging.scale = beams.has_hadron() ? 20 : std::round(7.5 * beams.sqrt_s()) / 100;
  }
  if (!(*merging.scale > 0)) {
    throw InputError(fmt::format("merging.scale is {}; it must be above 0", *merging.scale));
  }
}

std::vector<std::string> core_lines(Card const& card) {
  int const core_jets = has_lepton_beams(card) ? 2 : 0;
  auto const further_jets = [&](std::string const& line) {
    return std::ranges::count_if(ProcessNames{line}.outgoing, names_parton) - core_jets;
  };
  std::vector<std::string> cores = card.process.lines;
  std::erase_if(cores, [&](std::string const& line) { return further_jets(line) > 0; });
  for (std::string const& line : card.process.lines) {
    ProcessNames const names{line};
    auto const is_one_flavour = [](std::string const& name) {
      return names_parton(name) && name != "j";
    };
    if (card.process.beams.type == BeamType::ep || further_jets(line) < 0 ||
        has_top_pair(line) != has_top_pair(card.process.lines.front()) ||
        std::ranges::any_of(names.incoming, is_one_flavour) ||
        std::ranges::any_of(names.outgoing, is_one_flavour)) {
      throw InputError(fmt::format(
          "'{}' cannot be merged: a merged run is of e+ e- > j j, of p p > t t~, or of p p > w+, "
          "w-, z or their leptons. The shower makes partons of every flavour, so they must be p "
          "and j",
          excerpt(line)));
    }
    for (auto const& [parent, decays] : names.decays) {
      if (has_top_pair(line) || std::ranges::none_of(decays.front(), names_parton)) continue;
      throw InputError(fmt::format(
          "'{}' cannot be merged: the histories take no {} that decays to quarks. Leave it stable, "
          "and it decays at the hadron level",
          excerpt(line), excerpt(parent)));
    }
    auto const is_its_core = [&](std::string const& core) {
      return differ_in_jets_alone(names, ProcessNames{core});
    };
    if (further_jets(line) > 0 &&
        (further_jets(line) > *card.merging.jets || std::ranges::none_of(cores, is_its_core))) {
      throw InputError(fmt::format(
          "merging starts from the process without further jets, and not from '{}': leave them out "
          "of the line, and give their number in merging.jets",
          excerpt(line)));
    }
  }
  return cores;
}

std::vector<std::string> merged_lines(Card const& card) {
  std::vector<std::string> lines = core_lines(card);
  std::size_t const cores = lines.size();
  lines.reserve(cores * (1 + *card.merging.jets));
  for (std::size_t i = 0; i < cores * *card.merging.jets; ++i) {
    std::string line = lines[i];
    line.insert(std::min(line.find(','), line.size()), " j");  // before any decays
    lines.push_back(std::move(line));
  }
  return lines;
}

shower::Settings merged_shower(Card const& card) {
  shower::Settings settings = card.shower;
  settings.scale_factor *= card.process.scales.renormalisation_factor;
  return settings;
}

void require_no_holes(Card const& card) {
  auto const& cuts = card.process.cuts;
  double const scale = *card.merging.scale;
  auto const refuse_if = [&](char const* key, bool makes_hole) {
    if (!makes_hole) return;
    throw InputError(fmt::format(
        "cuts.{} would leave a hole in the merged sample: the shower makes no jets above the "
        "merging scale of {} GeV, so the matrix elements must make them all. Remove the cut, and "
        "select jets with analysis.select; [bias] makes them more frequent",
        key, scale));
  };
  refuse_if("jet_pt", cuts.jet_pt > (has_lepton_beams(card) ? 0 : scale));
  refuse_if("leading_jet_pt", cuts.leading_jet_pt > (has_lepton_beams(card) ? 0 : scale));
  refuse_if("jet_kt", cuts.jet_kt > scale);
  refuse_if("dijet_mass", cuts.dijet_mass > scale);
  refuse_if("jet_eta", cuts.jet_eta.has_value());
  refuse_if("jet_dr", cuts.jet_dr > 0);
  refuse_if("lepton_jet_dr", cuts.lepton_jet_dr > 0);
  for (std::string const& condition : cuts.require) {
    refuse_if("require, with its jets or event shapes,",
              !physics::EventFilter::can_test(condition, "cuts.require"));
  }
  if ((cuts.mll_min || cuts.mll_max) && std::ranges::any_of(card.process.lines, has_top_pair)) {
    throw InputError(
        "cuts.mll_min and cuts.mll_max would bias merged top pairs, as the shower changes that "
        "mass. Write the cut in cuts.require, which acts after the shower");
  }
}

std::vector<std::string> cuts_after_shower(processes::CutSettings const& cuts) {
  std::vector<std::string> conditions = cuts.require;
  auto const add = [&](std::optional<double> cut, char const* condition) {
    if (cut) conditions.push_back(fmt::format(fmt::runtime(condition), *cut));
  };
  add(cuts.lepton_pt, "all(leptons, pt >= {})");
  add(cuts.lepton_eta, "all(leptons, abs(eta) <= {})");
  add(cuts.missing_pt, "count(neutrinos) == 0 or pt(sum(neutrinos)) >= {}");
  add(cuts.transverse_mass,
      "count(neutrinos) == 0 or all(leptons, mt(this, sum(neutrinos)) >= {})");
  return conditions;
}

std::unique_ptr<processes::Process> make_merged_process(Card& card,
                                                        std::function<void()> const& before_batch,
                                                        std::vector<std::string>& warnings) {
  auto const& energies = card.process.beams.energies;
  int const beam = has_lepton_beams(card) ? physics::pdg::electron : physics::pdg::proton;
  complete_merging_scale(card, {{beam, beam}, {energies[0], energies[1]}});
  auto const lines = merged_lines(card);
  require_no_holes(card);
  for (std::string const& line : card.process.lines)
    require_leptons_for_cuts(card.process.cuts, line);
  if (!card.process.user_stages.empty()) {
    throw InputError(
        "merging cannot be used with a user's own cuts or scales: they may leave holes");
  }
  if (!card.merging.alpha_s) card.merging.alpha_s = hard_coupling(card);
  warn_of_overridden(card, warnings);

  if (card.process.order == Order::lo) {
    return processes::make_process(tree_settings(card, lines), before_batch);
  }
  auto const first_tree = lines.begin() + std::ssize(core_lines(card));
  auto lowest = hard_settings(card, {lines.begin(), first_tree});
  if (first_tree == lines.end()) return processes::make_process(lowest, before_batch);
  lowest.bias = {};
  auto trees = tree_settings(card, {first_tree, lines.end()});
  trees.variations = {};
  return processes::make_menlops_process(lowest, trees, before_batch);
}

}  // namespace wellspring::run
