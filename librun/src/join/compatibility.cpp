#include "compatibility.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "stacking.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::run {
namespace {

using Warnings = std::vector<std::string>;

void require_same_weights(MergeInput const& a, MergeInput const& b) {
  auto const& ours = a.sample.variation_names;
  auto const& theirs = b.sample.variation_names;
  if (ours == theirs) return;
  auto const [left, right] = std::ranges::mismatch(ours, theirs);
  refuse_merge(
      a, b,
      fmt::format("their lists of weights differ: they have {} and {}, and number {} is {} and {}",
                  ours.size() + 1, theirs.size() + 1, left - ours.begin() + 2,
                  left == ours.end() ? "missing" : "'" + excerpt(*left) + "'",
                  right == theirs.end() ? "missing" : "'" + excerpt(*right) + "'"));
}

/// What every merge needs, besides the cards.
void require_same_kind(MergeInput const& a, MergeInput const& b) {
  auto const& x = a.sample;
  auto const& y = b.sample;
  if (x.foreign.has_value() != y.foreign.has_value()) {
    refuse_merge(a, b, "only one of them comes from another generator");
  }
  if (x.is_showered() != y.is_showered()) refuse_merge(a, b, "only one of them is showered");
  if (recorded_stages(x) != recorded_stages(y)) {
    refuse_merge(a, b, "their events have not been through the same stages");
  }
  if (!std::ranges::equal(x.beams.id, y.beams.id)) refuse_merge(a, b, "their beams differ");
  if (!std::ranges::equal(x.beams.energy, y.beams.energy)) {
    refuse_merge(
        a, b,
        fmt::format("their settings differ: beams.energies is [{}, {}] and [{}, {}]",
                    x.beams.energy[0], x.beams.energy[1], y.beams.energy[0], y.beams.energy[1]));
  }
  require_same_weights(a, b);
  auto const hash = x.provenance->pdf_hash, other_hash = y.provenance->pdf_hash;
  if (x.pdf_id != y.pdf_id || (hash != 0 && other_hash != 0 && hash != other_hash)) {
    refuse_merge(a, b,
                 "their settings differ: beams.pdf is not the same set, or its files have changed");
  }
  auto const decay_table = [](physics::Provenance const& made) {
    auto const note = made.notes.find("decay_table_hash");
    return note == made.notes.end() ? "" : note->second;
  };
  auto const table = decay_table(*x.provenance), other_table = decay_table(*y.provenance);
  if (!table.empty() && !other_table.empty() && table != other_table) {
    refuse_merge(a, b, "their settings differ: the decay table is not the same");
  }
  if (x.foreign && x.foreign->matching != y.foreign->matching &&
      !(physics::is_tree_level(*x.foreign) && physics::is_tree_level(*y.foreign))) {
    refuse_merge(a, b, "they were made for unlike methods of matching");
  }
}

/// These change the random numbers or the speed, but no distribution. The PDF goes by its hash,
/// and a merge of histograms compares the analyses itself.
bool may_differ(std::string_view key, bool is_showered) {
  for (char const* start :
       {"integration.", "generation.", "phase_space.", "variations.", "analysis."}) {
    if (key.starts_with(start)) return true;
  }
  return key == "title" || key == "process" || key == "beams.pdf" || key == "shower.record_size" ||
         key == "shower.enabled" ||
         ((key.starts_with("shower.") || key.starts_with("hadrons.") || key == "level") &&
          !is_showered);
}

void require_same_settings(Card const& ours, Card const& theirs, MergeInput const& a,
                           MergeInput const& b) {
  auto const left = settings_of(ours), right = settings_of(theirs);
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (left[i].value != right[i].value && !may_differ(left[i].name, a.sample.is_showered())) {
      refuse_merge(a, b, "their settings differ: " + difference_of(left[i], right[i]));
    }
  }
}

/// Different processes need their own scales, and cuts on their own particles. Each key is compared
/// with the first file that sets it, and is warned of once.
void require_stackable_settings(std::vector<MergeGroup> const& groups, bool has_slices,
                                Warnings& warnings) {
  MergeInput const& first = *groups.front().front();
  auto usual = settings_of(first.card);
  std::vector<MergeInput const*> holders(usual.size(), &first);
  std::set<std::string> warned;
  for (MergeGroup const& group : groups) {
    MergeInput const& input = *group.front();
    auto const own = settings_of(input.card);
    for (std::size_t i = 0; i < own.size(); ++i) {
      auto const& [key, value] = own[i];
      if (value == usual[i].value || may_differ(key, input.sample.is_showered())) continue;
      if (has_slices && bounds_a_slice(key) &&
          (key != "cuts.require" || Slice{input.card}.conditions == Slice{first.card}.conditions)) {
        continue;
      }
      std::string const difference = difference_of(usual[i], own[i]);
      bool const is_cut_of_one =
          key.starts_with("cuts.") && (value.empty() || usual[i].value.empty());
      if (!key.starts_with("scales.") && !key.starts_with("bias.") && !is_cut_of_one) {
        refuse_merge(*holders[i], input, "their settings differ: " + difference);
      }
      if (warned.insert(key).second) {
        warnings.push_back(
            fmt::format("in '{}' and '{}', {}", holders[i]->path, input.path, difference));
      }
      if (usual[i].value.empty()) std::tie(usual[i], holders[i]) = std::pair{own[i], &input};
    }
  }
}

/// A last guard, for what no card shows, such as a user's own cuts.
void compare_cross_sections(MergeInput const& a, MergeInput const& b, Warnings& warnings) {
  auto const& x = a.sample;
  auto const& y = b.sample;
  double const gap = std::abs(x.cross_section - y.cross_section);
  double const error = std::hypot(x.error, y.error);
  double const size = std::max(std::abs(x.cross_section), std::abs(y.cross_section));
  if (gap <= 4 * error + 1e-6 * size) return;
  std::string const found =
      fmt::format("their cross sections are {:.6g} +- {:.2g} and {:.6g} +- {:.2g} pb",
                  x.cross_section, x.error, y.cross_section, y.error);
  if (gap > 5 * error + 0.05 * size)
    refuse_merge(a, b, found + ", so they are not runs of one process");
  warnings.push_back(fmt::format("'{}' and '{}' are joined, although {}", a.path, b.path, found));
}

void require_joinable(MergeInput const& a, MergeInput const& b, Warnings& warnings) {
  require_same_settings(a.card, b.card, a, b);
  if (a.sample.processes.size() != b.sample.processes.size()) {
    refuse_merge(a, b, "they have unlike numbers of processes");
  }
  compare_cross_sections(a, b, warnings);
}

/// The parts of one process must have like settings, and with one seed, no event number in common.
void require_new_events(MergeGroup const& inputs, bool is_stack) {
  struct Stretch {
    std::size_t process;
    std::uint64_t seed;
    physics::NumberRange numbers;
    MergeInput const* input;
  };
  std::vector<Stretch> stretches;
  std::map<std::string, std::size_t> process_of_card;
  struct Process {
    std::size_t index;
    Card card;
    MergeInput const* input;
  };
  std::map<Slice, Process> processes;
  for (MergeInput const* input : inputs) {
    for (SamplePart const& part : input->parts) {
      auto const [known, is_new] = process_of_card.emplace(part.card, 0);
      if (is_new) {
        Card card = stored_card(part.card, "a card in '" + input->path + "'");
        // It may have been showered and analysed since it was merged.
        card.shower = input->card.shower;
        auto const [same, is_first] =
            processes.emplace(Slice{card}, Process{processes.size(), card, input});
        known->second = same->second.index;
        if (!is_first && !is_stack) {
          require_same_settings(same->second.card, card, *same->second.input, *input);
        }
      }
      stretches.push_back({known->second, part.generation_seed, part.numbers, input});
    }
  }
  std::ranges::sort(stretches, {}, [](Stretch const& s) {
    return std::tuple{s.process, s.seed, s.numbers.first, s.input};
  });
  for (std::size_t i = 1; i < stretches.size(); ++i) {
    Stretch const& a = stretches[i - 1];
    Stretch const& b = stretches[i];
    if (a.process != b.process || a.seed != b.seed || a.numbers.end <= b.numbers.first) continue;
    auto const& sample = a.input->sample;
    if (sample.foreign)
      refuse_merge(*a.input, *b.input, "events repeat: they start with the same one");
    // Processes of a user's own have no names, and only their cross sections tell them apart.
    if (is_stack && sample.cross_section != b.input->sample.cross_section) continue;
    refuse_merge(
        *a.input, *b.input,
        fmt::format("events repeat: both have numbers {} to {} of seed {}. Give each run its own "
                    "--seed, or its own range with --first-event",
                    b.numbers.first, std::min(a.numbers.end, b.numbers.end) - 1, a.seed));
  }
}

std::vector<MergeGroup> sort_by_process(std::vector<MergeInput> const& inputs, MergeMode mode) {
  std::vector<MergeGroup> groups;
  std::map<std::set<Slice>, std::size_t> places;
  for (MergeInput const& input : inputs) {
    if (input.sample.foreign && mode == MergeMode::automatic) {
      throw InputError(fmt::format(
          "'{}' comes from another generator, and does not say which process it holds. Give --join "
          "for runs of one process, or --stack for different ones",
          input.path));
    }
    auto const [place, is_new] = places.emplace(input.slices, groups.size());
    if (is_new || (!input.names_its_process() && mode == MergeMode::stack)) {
      if (mode == MergeMode::join && !groups.empty()) {
        MergeInput const& first = *groups.front().front();
        if (first.card.process.lines == input.card.process.lines) {
          require_same_settings(first.card, input.card, first, input);
        }
        refuse_merge(first, input, "--join needs one process, and theirs differ");
      }
      groups.push_back({&input});
    } else if (mode == MergeMode::stack) {
      refuse_merge(*groups[place->second].front(), input,
                   "--stack would count their common process twice");
    } else {
      groups[place->second].push_back(&input);
    }
  }
  return groups;
}

}  // namespace

std::vector<MergeGroup> group_inputs(std::vector<MergeInput> const& inputs, MergeMode mode,
                                     Options const& options, Warnings& warnings) {
  for (MergeInput const& input : inputs) require_same_kind(inputs.front(), input);
  auto groups = sort_by_process(inputs, mode);
  MergeGroup unnamed;
  for (MergeGroup const& group : groups) {
    for (std::size_t i = 1; i < group.size(); ++i) {
      require_joinable(*group.front(), *group[i], warnings);
    }
    require_new_events(group, false);
    if (!group.front()->names_its_process()) unnamed.push_back(group.front());
  }
  require_stackable_settings(groups, require_no_overlap(groups, options, warnings), warnings);
  require_new_events(unnamed, true);
  if (inputs.front().sample.foreign) return groups;
  for (MergeGroup& group : groups) {
    std::ranges::sort(group, {}, [](MergeInput const* input) {
      return std::tuple{input->parts.front().generation_seed, input->parts.front().numbers.first,
                        input};
    });
  }
  return groups;
}

}  // namespace wellspring::run
