#include "stacking.hpp"

#include <fmt/core.h>

#include <map>
#include <optional>
#include <utility>

#include "bookkeeping.hpp"
#include "merging/unmerged_mark.hpp"

namespace wellspring::run {
namespace {

struct Holder {
  Slice const* slice;
  MergeInput const* input;
};
using Holders = std::vector<Holder>;

/// Two different inputs, in their order, whose slices may have events in common.
std::optional<std::pair<Holder, Holder>> find_meeting(Holders const& left, Holders const& right) {
  for (Holder const& a : left) {
    for (Holder const& b : right) {
      if (a.input == b.input || are_disjoint(*a.slice, *b.slice)) continue;
      return a.input < b.input ? std::pair{a, b} : std::pair{b, a};
    }
  }
  return std::nullopt;
}

[[noreturn]] void refuse_overlap(Holder const& a, Holder const& b) {
  auto const ours = settings_of(a.input->card), theirs = settings_of(b.input->card);
  for (std::size_t i = 0; a.slice->lines == b.slice->lines && i < ours.size(); ++i) {
    if (!bounds_a_slice(ours[i].name) || ours[i].value == theirs[i].value) continue;
    refuse_merge(*a.input, *b.input,
                 fmt::format("their settings differ: {}. As slices, they overlap, and events would "
                             "be counted twice",
                             difference_of(ours[i], theirs[i])));
  }
  refuse_merge(*a.input, *b.input,
               "their processes are not the same, but share subprocesses, which would be counted "
               "twice. Join the runs of each process first, and then stack the results");
}

std::string judge_unlike_jets(MergeInput const& a, MergeInput const& b, Options const& options) {
  if (!a.sample.is_showered()) return unmerged_mark;
  return refuse_unless_forced(
      fmt::format("'{}' and '{}' differ in their number of jets, and no merging scheme is applied, "
                  "so their showers count the same events twice",
                  a.path, b.path),
      "Use the sample with the fewest jets that your analysis needs", options);
}

}  // namespace

bool require_no_overlap(std::vector<MergeGroup> const& groups, Options const& options,
                        std::vector<std::string>& warnings) {
  std::map<ProcessNames, Holders> by_line;
  for (MergeGroup const& group : groups) {
    for (Slice const& slice : group.front()->slices) {
      for (ProcessNames const& line : slice.lines) by_line[line].push_back({&slice, group.front()});
    }
  }
  bool has_slices = false;
  std::optional<std::pair<Holder, Holder>> unlike_jets;
  for (auto a = by_line.begin(); a != by_line.end(); ++a) {
    for (auto b = a; b != by_line.end(); ++b) {
      if (overlap(a->first, b->first) || overlap_by_decay(a->first, b->first)) {
        if (auto const met = find_meeting(a->second, b->second)) {
          refuse_overlap(met->first, met->second);
        }
        has_slices = has_slices || a != b || a->second.size() > 1;
      } else if (!unlike_jets && differ_in_jets_alone(a->first, b->first)) {
        unlike_jets = find_meeting(a->second, b->second);
      }
    }
  }
  if (unlike_jets) {
    warnings.push_back(
        judge_unlike_jets(*unlike_jets->first.input, *unlike_jets->second.input, options));
  }
  return has_slices;
}

}  // namespace wellspring::run
