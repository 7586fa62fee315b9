#include "input_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "merged_process.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::run {
namespace {

constexpr char const* jets_note = "merging_jets";
constexpr char const* scale_note = "merging_scale";

void check_own_merged(MergingSettings const& merging, physics::Provenance const& made) {
  auto const recorded = [&](char const* key) {
    return made.notes.contains(key) ? parse_real(made.notes.at(key)).value_or(0) : 0;
  };
  if (*merging.jets <= recorded(jets_note) && *merging.scale >= recorded(scale_note)) return;
  throw InputError(fmt::format(
      "the hard events have up to {} further jets above {} GeV, so merging.jets cannot be higher, "
      "nor merging.scale lower. Run bases again",
      recorded(jets_note), recorded(scale_note)));
}

void check_own_unmerged(Card const& card) {
  require_no_holes(card);
  if (card.process.order == processes::Order::nlo) {
    throw InputError("NLO events can be merged only if [merging] was in their card from the start");
  }
  if (!cuts_after_shower(card.process.cuts).empty()) {
    throw InputError(
        "these hard events have cuts on their leptons, or cuts.require, which bias a merged "
        "sample. "
        "Make them without, and cut with analysis.select");
  }
}

/// The numbers in MadGraph's run card, whose lines are "value = key ! comment".
std::map<std::string, double> madgraph_settings(std::string const& header) {
  std::map<std::string, double> settings;
  std::istringstream lines{header};
  for (std::string text; std::getline(lines, text);) {
    std::string_view const line = std::string_view{text}.substr(0, text.find_first_of("!#"));
    std::size_t const equals = line.find('=');
    if (equals == std::string_view::npos) continue;
    if (auto const value = parse_real(trimmed(line.substr(0, equals)))) {
      settings[lower_case(trimmed(line.substr(equals + 1)))] = *value;
    }
  }
  return settings;
}

std::vector<std::string> check_madgraph_cuts(physics::SampleInfo const& input, double scale) {
  auto settings = madgraph_settings(input.foreign->header);
  bool const hadronic = input.beams.has_hadron();
  auto const refuse_if = [&](char const* key, bool makes_hole) {
    if (!makes_hole) return;
    throw InputError(fmt::format(
        "the file's cut {} = {} leaves a hole above the merging scale of {} GeV. Make the events "
        "with ktdurham at most that, dparameter = 1, and no other cut on jets",
        key, settings[key], scale));
  };
  for (char const* key : {"ptj", "ptj1min", "ptj2min", "ptj3min", "ptj4min", "htjmin"}) {
    refuse_if(key, settings[key] > (hadronic ? scale : 0));
  }
  for (char const* key : {"xqcut", "ktdurham", "mmjj"}) refuse_if(key, settings[key] > scale);
  for (char const* key : {"ptlund", "drjl", "ptjmax"}) refuse_if(key, settings[key] > 0);
  refuse_if("dparameter", hadronic && settings["ktdurham"] * settings["dparameter"] > scale);
  // Such loose ones only guard the integration: the first needs a pT of 20 times the scale.
  refuse_if("drjj", settings["drjj"] > 0.05);
  refuse_if("etaj",
            settings["etaj"] > 0 && scale * std::cosh(settings["etaj"]) < input.beams.sqrt_s() / 2);

  std::vector<std::string> warnings;
  if (settings["maxjetflavor"] > 0 && settings["maxjetflavor"] < 5) {
    warnings.emplace_back(
        "the file's maxjetflavor is below 5: unless its matrix elements have b quarks, the merged "
        "sample lacks those above the merging scale");
  }
  for (char const* key : {"ptl", "etal", "drll", "misset", "ptllmin"}) {
    if (!(settings[key] > 0)) continue;
    warnings.push_back(fmt::format(
        "the file's cut {} = {} acted before the shower: an analysis of the merged events must cut "
        "much harder",
        key, settings[key]));
  }
  return warnings;
}

}  // namespace

void record_merging(MergingSettings const& merging, physics::SampleInfo& sample) {
  sample.provenance->notes[jets_note] = std::to_string(*merging.jets);
  sample.provenance->notes[scale_note] = fmt::format("{}", *merging.scale);
}

bool is_made_for_merging(physics::SampleInfo const& sample) {
  return sample.provenance && sample.provenance->notes.contains(jets_note);
}

std::vector<std::string> check_merging_input(Card const& card, physics::SampleInfo const& input) {
  if (input.foreign) {
    if (!physics::is_tree_level(*input.foreign)) {
      throw InputError(fmt::format(
          "these events are marked as '{}', and merging needs plain tree-level ones. In MadGraph, "
          "set ickkw = 0 and cut with ktdurham",
          excerpt(input.foreign->matching)));
    }
    return check_madgraph_cuts(input, *card.merging.scale);
  }
  if (is_made_for_merging(input)) {
    check_own_merged(card.merging, *input.provenance);
  } else {
    check_own_unmerged(card);
  }
  return {};
}

void check_merged_events(shower::MergingStatistics const& found, MergingSettings const& merging,
                         bool covers_all) {
  if (found.unknown_processes > 0) {
    throw InputError(fmt::format(
        "{} events cannot be merged: merging is there for a W, a Z or their leptons with light "
        "jets, and for e+ e- > jets, each with a colour flow",
        found.unknown_processes));
  }
  if (found.unknown_scales > 0) {
    throw InputError(fmt::format(
        "{} events lack their alpha_s or their factorisation scale, which merging must divide out",
        found.unknown_scales));
  }
  if (covers_all) return;
  double with_jets = 0;
  for (int jets = 0; jets <= *merging.jets; ++jets) {
    if (found.candidates[jets] == 0) {
      throw InputError(fmt::format(
          "no event has {} further jets above the merging scale of {} GeV, and merging.jets = {} "
          "needs every number from 0 to that. Give all the files in one command{}",
          jets, *merging.scale, *merging.jets, jets > 0 ? ", or lower merging.jets" : ""));
    }
    if (jets > 0) with_jets += static_cast<double>(found.candidates[jets]);
  }
  // Jets' rates fall at least as 1 / scale, so this gap comes by chance once in 1e9 samples.
  double const gap = std::log(found.lowest_scale() / *merging.scale);
  if (with_jets * gap > 21 && gap > 0.01) {
    throw InputError(fmt::format(
        "the events have no jets below {:.4g} GeV, which leaves a hole above the merging scale of "
        "{} GeV. Raise merging.scale to that",
        found.lowest_scale(), *merging.scale));
  }
}

}  // namespace wellspring::run
