#include "compatibility.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "wellspring/core/text_input.hpp"

namespace wellspring::run {
namespace {

using Warnings = std::vector<std::string>;

[[noreturn]] void refuse(MergeInput const& a, MergeInput const& b, std::string const& reason) {
  throw InputError(fmt::format("cannot merge '{}' and '{}': {}", a.path, b.path, reason));
}

std::vector<ProcessNames> lines_of(Card const& card) {
  std::vector<ProcessNames> lines(card.process.lines.begin(), card.process.lines.end());
  return lines;
}

void require_same_weights(MergeInput const& a, MergeInput const& b) {
  auto const& ours = a.sample.variation_names;
  auto const& theirs = b.sample.variation_names;
  if (ours == theirs) return;
  auto const [left, right] = std::ranges::mismatch(ours, theirs);
  refuse(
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
    refuse(a, b, "only one of them comes from another generator");
  }
  if (x.is_showered() != y.is_showered()) refuse(a, b, "only one of them is showered");
  if (!std::ranges::equal(x.beams.id, y.beams.id)) refuse(a, b, "their beams differ");
  if (!std::ranges::equal(x.beams.energy, y.beams.energy)) {
    refuse(a, b,
           fmt::format("their settings differ: beams.energies is [{}, {}] and [{}, {}]",
                       x.beams.energy[0], x.beams.energy[1], y.beams.energy[0], y.beams.energy[1]));
  }
  require_same_weights(a, b);
  auto const hash = x.provenance->pdf_hash, other_hash = y.provenance->pdf_hash;
  if (x.pdf_id != y.pdf_id || (hash != 0 && other_hash != 0 && hash != other_hash)) {
    refuse(a, b, "their settings differ: beams.pdf is not the same set, or its files have changed");
  }
  if (x.foreign && x.foreign->matching != y.foreign->matching) {
    refuse(a, b, "they were made for unlike methods of matching");
  }
}

/// These change the random numbers or the speed, but no distribution. The PDF goes by its hash.
bool may_differ(std::string_view key, bool is_showered) {
  for (char const* start : {"integration.", "generation.", "phase_space.", "variations."}) {
    if (key.starts_with(start)) return true;
  }
  return key == "title" || key == "process" || key == "beams.pdf" || key == "shower.record_size" ||
         key == "shower.enabled" || (key.starts_with("shower.") && !is_showered);
}

/// Different processes need their own scales, and cuts on their own particles.
bool may_differ_in_a_stack(Setting const& a, Setting const& b) {
  return a.name.starts_with("scales.") || a.name.starts_with("bias.") ||
         (a.name.starts_with("cuts.") && (a.value.empty() || b.value.empty()));
}

void compare_cards(Card const& ours, Card const& theirs, bool is_stack, MergeInput const& a,
                   MergeInput const& b, Warnings& warnings) {
  auto const left = settings_of(ours);
  auto const right = settings_of(theirs);
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (left[i].value == right[i].value || may_differ(left[i].name, a.sample.is_showered()))
      continue;
    auto const shown = [](Setting const& key) { return key.value.empty() ? "not set" : key.value; };
    std::string const difference =
        fmt::format("{} is {} and {}", left[i].name, shown(left[i]), shown(right[i]));
    if (!is_stack || !may_differ_in_a_stack(left[i], right[i])) {
      refuse(a, b, "their settings differ: " + difference);
    }
    warnings.push_back(fmt::format("in '{}' and '{}', {}", a.path, b.path, difference));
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
  if (gap > 5 * error + 0.05 * size) refuse(a, b, found + ", so they are not runs of one process");
  warnings.push_back(fmt::format("'{}' and '{}' are joined, although {}", a.path, b.path, found));
}

void require_joinable(MergeInput const& a, MergeInput const& b, Warnings& warnings) {
  compare_cards(a.card, b.card, false, a, b, warnings);
  if (a.sample.processes.size() != b.sample.processes.size()) {
    refuse(a, b, "they have unlike numbers of processes");
  }
  compare_cross_sections(a, b, warnings);
}

void require_stackable(MergeInput const& a, MergeInput const& b, Warnings& warnings) {
  bool have_unlike_jets = false;
  for (auto const& ours : a.lines) {
    for (auto const& theirs : b.lines) {
      if (overlap(ours, theirs)) {
        refuse(a, b,
               "their processes are not the same, but share subprocesses, which would be counted "
               "twice. Join the runs of each process first, and then stack the results");
      }
      have_unlike_jets = have_unlike_jets || differ_in_jets_alone(ours, theirs);
    }
  }
  compare_cards(a.card, b.card, true, a, b, warnings);
  if (!have_unlike_jets) return;
  warnings.push_back(fmt::format(
      "'{}' and '{}' differ in their number of jets, and no merging scheme is applied: once "
      "showered, they count the same events twice",
      a.path, b.path));
}

/// The parts of one process must have like settings, and with one seed, no event number in common.
void require_new_events(MergeGroup const& inputs, bool is_stack, Warnings& warnings) {
  struct Stretch {
    std::size_t process;
    std::uint64_t seed;
    physics::NumberRange numbers;
    MergeInput const* input;
  };
  std::vector<Stretch> stretches;
  std::map<std::string, std::size_t> process_of_card;
  std::vector<std::pair<Card, MergeInput const*>> processes;
  for (MergeInput const* input : inputs) {
    for (SamplePart const& part : input->parts) {
      auto const [known, is_new] = process_of_card.emplace(part.card, processes.size());
      if (is_new) {
        Card card = parse_card(part.card, "a card in '" + input->path + "'");
        card.shower = input->card.shower;  // it may have been showered since it was merged
        auto const same = std::ranges::find(
            processes, lines_of(card), [](auto const& other) { return lines_of(other.first); });
        known->second = same - processes.begin();
        if (same == processes.end()) {
          processes.emplace_back(card, input);
        } else if (!is_stack) {
          compare_cards(same->first, card, false, *same->second, *input, warnings);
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
    if (sample.foreign) refuse(*a.input, *b.input, "events repeat: they start with the same one");
    // Processes of a user's own have no names, and only their cross sections tell them apart.
    if (is_stack && sample.cross_section != b.input->sample.cross_section) continue;
    refuse(
        *a.input, *b.input,
        fmt::format("events repeat: both have numbers {} to {} of seed {}. Give each run its own "
                    "--seed, or its own range with --first-event",
                    b.numbers.first, std::min(a.numbers.end, b.numbers.end) - 1, a.seed));
  }
}

std::vector<MergeGroup> sort_by_process(std::vector<MergeInput> const& inputs, MergeMode mode) {
  std::vector<MergeGroup> groups;
  for (MergeInput const& input : inputs) {
    if (input.sample.foreign && mode == MergeMode::automatic) {
      throw InputError(fmt::format(
          "'{}' comes from another generator, and does not say which process it holds. Give --join "
          "for runs of one process, or --stack for different ones",
          input.path));
    }
    auto const same = std::ranges::find(groups, input.lines,
                                        [](MergeGroup const& group) { return group[0]->lines; });
    if (same == groups.end() || (input.lines.empty() && mode == MergeMode::stack)) {
      if (mode == MergeMode::join && !groups.empty()) {
        refuse(*groups[0][0], input, "--join needs one process, and theirs differ");
      }
      groups.push_back({&input});
    } else if (mode == MergeMode::stack) {
      refuse(*same->front(), input, "--stack would count their common process twice");
    } else {
      same->push_back(&input);
    }
  }
  return groups;
}

}  // namespace

MergeInput::MergeInput(std::string its_path, physics::SampleInfo its_sample)
    : path{std::move(its_path)},
      sample{std::move(its_sample)},
      card{parse_card(sample.provenance->card, "the card in '" + path + "'")},
      lines{lines_of(card)},
      parts{parts_of(sample, path)} {}

std::vector<MergeGroup> group_inputs(std::vector<MergeInput> const& inputs, MergeMode mode,
                                     Warnings& warnings) {
  for (MergeInput const& input : inputs) require_same_kind(inputs.front(), input);
  auto groups = sort_by_process(inputs, mode);
  MergeGroup unnamed;
  for (auto group = groups.begin(); group != groups.end(); ++group) {
    for (std::size_t i = 1; i < group->size(); ++i) {
      require_joinable(*group->front(), *(*group)[i], warnings);
    }
    require_new_events(*group, false, warnings);
    for (auto other = groups.begin(); other != group; ++other) {
      require_stackable(*other->front(), *group->front(), warnings);
    }
    if (group->front()->lines.empty()) unnamed.push_back(group->front());
  }
  require_new_events(unnamed, true, warnings);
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
