#include "input_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bookkeeping.hpp"
#include "join/merge_input.hpp"
#include "madgraph_cuts.hpp"
#include "merged_process.hpp"
#include "sample_record.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::run {
namespace {

constexpr char const* jets_note = "merging_jets";
constexpr char const* scale_note = "merging_scale";
constexpr char const* flavours_note = "four_flavours";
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

std::vector<std::string> check_madgraph_cuts(MadGraphCuts const& cuts, double scale,
                                             Options const& options) {
  if (cuts.reach > scale) {
    throw InputError(fmt::format(
        "the events' cut {} leaves a hole above the merging scale of {} GeV. Make them with "
        "ktdurham at most that, for light partons alone, dparameter = 1, and no other cut on jets",
        cuts.jet_cut, scale));
  }
  if (cuts.decay_cut.empty()) return {};
  return {refuse_unless_forced(
      fmt::format("the events' cut {} acted before the shower, so the merged sample lacks those "
                  "that the shower would move across it",
                  cuts.decay_cut),
      "Make them without that cut, and cut with analysis.select", options)};
}

}  // namespace

void record_merging(MergingSettings const& merging, physics::SampleInfo& sample) {
  sample.provenance->notes[jets_note] = std::to_string(*merging.jets);
  sample.provenance->notes[scale_note] = fmt::format("{}", *merging.scale);
}

void record_four_flavours(physics::SampleInfo& sample) {
  sample.provenance->notes[flavours_note] = "true";
}

void judge_hard_stack(std::vector<MergeInput> const& inputs, physics::SampleInfo& stack) {
  MadGraphCuts cuts;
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
    if (input.sample.foreign) {
      cuts.join(MadGraphCuts{input.sample}, std::ranges::any_of(input.final_states, has_jets));
    } else if (!input.sample.provenance->notes.contains(flavours_note)) {
      // With five flavours too, a W with few jets may have no b quarks.
      stack.provenance->notes.erase(flavours_note);
    }
  }
  if (stack.foreign) cuts.record(stack);
}

bool is_made_for_merging(physics::SampleInfo const& sample) {
  return sample.provenance && sample.provenance->notes.contains(jets_note);
}

int flavours_of(Card const& card, physics::SampleInfo const& input) {
  if (input.foreign) return MadGraphCuts{input}.flavours;
  return input.provenance->notes.contains(flavours_note) ? 4 : card.process.model.flavours;
}

std::vector<std::string> check_merging_input(Card const& card, physics::SampleInfo const& input,
                                             Options const& options) {
  if (input.foreign) {
    if (!physics::is_tree_level(*input.foreign)) {
      throw InputError(fmt::format(
          "these events are marked as '{}', and merging needs plain tree-level ones. In MadGraph, "
          "set ickkw = 0 and cut with ktdurham",
          excerpt(input.foreign->matching)));
    }
    return check_madgraph_cuts(MadGraphCuts{input}, *card.merging.scale, options);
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
        "{} events cannot be merged: merging is there for a W, a Z, their leptons or a top pair "
        "with light jets, and for e+ e- > jets, each with a colour flow",
        found.unknown_processes));
  }
  if (found.heavy_quarks > 0) {
    throw InputError(fmt::format(
        "{} events have quarks beyond the sample's maxjetflavor or model.flavours, which merging "
        "leaves to the shower. Make all the events with five flavours",
        found.heavy_quarks));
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
          "for at least one process or decay, no event has {} further jets above the merging scale "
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
