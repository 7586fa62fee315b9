#include "input_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <sstream>

#include "join/merge_input.hpp"
#include "merged_process.hpp"
#include "sample_record.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::run {
namespace {

constexpr char const* jets_note = "merging_jets";
constexpr char const* scale_note = "merging_scale";
constexpr char const* cut_note = "tightest_jet_cut";
/// Where so many events are expected, there are none once in 1e9 samples.
constexpr double beyond_chance = 21;

bool has_multiplicity(shower::MergingStatistics const& found, int jets) {
  auto const sum = [](auto const& counts) {
    return std::accumulate(std::begin(counts), std::end(counts), 0.0);
  };
  double all = 0;
  for (auto const& of_core : found.candidates) all += sum(of_core);
  auto const with_jets = static_cast<double>(found.candidates_with(jets));
  return with_jets > 0 && std::ranges::none_of(found.candidates, [&](auto const& of_core) {
           return of_core[jets] == 0 && sum(of_core) * with_jets > beyond_chance * all;
         });
}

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

/// A cut on jets, and the lowest merging scale above which it leaves no hole.
struct JetCut {
  double reach = 0;
  std::string text;
};

/// Of a stack of files, or else of MadGraph's run card.
JetCut tightest_jet_cut(physics::SampleInfo const& input) {
  if (input.provenance && input.provenance->notes.contains(cut_note)) {
    std::string_view note = input.provenance->notes.at(cut_note);
    double const reach = parse_real(take_word(note)).value_or(0);
    return {reach, std::string{trimmed(note)}};
  }
  auto settings = madgraph_settings(input.foreign->header);
  bool const hadronic = input.beams.has_hadron();
  double const any_scale = input.beams.sqrt_s();
  JetCut tightest;
  auto const offer = [&](char const* key, double reach) {
    if (!(settings[key] > 0 && reach > tightest.reach)) return;
    tightest = {reach, fmt::format("{} = {}", key, settings[key])};
  };
  for (char const* key : {"ptj", "ptj1min", "ptj2min", "ptj3min", "ptj4min", "htjmin"}) {
    offer(key, hadronic ? settings[key] : any_scale);
  }
  for (char const* key : {"xqcut", "ktdurham", "mmjj"}) offer(key, settings[key]);
  for (char const* key : {"ptlund", "drjl", "ptjmax"}) offer(key, any_scale);
  if (hadronic) offer("dparameter", settings["ktdurham"] * settings["dparameter"]);
  // So loose a cut only guards the integration: it needs a pT of 20 times the merging scale.
  if (settings["drjj"] > 0.05) offer("drjj", any_scale);
  offer("etaj", any_scale / 2 / std::cosh(settings["etaj"]));
  return tightest;
}

std::vector<std::string> check_madgraph_cuts(physics::SampleInfo const& input, double scale) {
  if (JetCut const cut = tightest_jet_cut(input); cut.reach > scale) {
    throw InputError(fmt::format(
        "the events' cut {} leaves a hole above the merging scale of {} GeV. Make them with "
        "ktdurham at most that, dparameter = 1, and no other cut on jets",
        cut.text, scale));
  }
  auto settings = madgraph_settings(input.foreign->header);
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

void judge_hard_stack(std::vector<MergeInput> const& inputs, physics::SampleInfo& stack) {
  JetCut tightest;
  for (MergeInput const& input : inputs) {
    if (is_made_for_merging(input.sample)) {
      throw InputError(fmt::format(
          "'{}' holds the hard events of a merged run, which cannot be stacked with others: shower "
          "each file, and stack the results",
          input.path));
    }
    int const core_jets = input.sample.beams.has_hadron() ? 0 : 2;
    auto const has_jets = [&](physics::FinalState const& state) {
      return state.second > core_jets;
    };
    if (!input.sample.foreign || std::ranges::none_of(input.final_states, has_jets)) continue;
    if (JetCut const cut = tightest_jet_cut(input.sample); cut.reach > tightest.reach)
      tightest = cut;
  }
  if (stack.foreign) {
    stack.provenance->notes[cut_note] = fmt::format("{} {}", tightest.reach, tightest.text);
  }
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
    return {};
  }
  // A stack's own card has the cuts of its first file alone.
  for (SamplePart const& part : parts_of(input, "the input")) {
    Card own = stored_card(part.card, "the input");
    own.merging = card.merging;
    check_own_unmerged(own);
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
  for (int jets = 0; jets <= *merging.jets; ++jets) {
    if (!has_multiplicity(found, jets)) {
      throw InputError(fmt::format(
          "for at least one boson or decay, no event has {} further jets above the merging scale "
          "of {} GeV, and merging.jets = {} needs every number from 0 to that. Give all the files "
          "in one command{}",
          jets, *merging.scale, *merging.jets, jets > 0 ? ", or lower merging.jets" : ""));
    }
    // Jets' rates fall at least as 1 / scale.
    double const gap = jets > 0 ? std::log(found.lowest_scale(jets) / *merging.scale) : 0;
    if (static_cast<double>(found.candidates_with(jets)) * gap > beyond_chance && gap > 0.01) {
      throw InputError(fmt::format(
          "the events with {} further jets have none below {:.4g} GeV, which leaves a hole above "
          "the merging scale of {} GeV. Raise merging.scale to that",
          jets, found.lowest_scale(jets), *merging.scale));
    }
  }
}

}  // namespace wellspring::run
