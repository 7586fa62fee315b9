#include "merge_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <set>

#include "bookkeeping.hpp"
#include "compatibility.hpp"
#include "final_states.hpp"
#include "merging/input_checks.hpp"
#include "tools/stored_file.hpp"
#include "wellspring/core/detail/hash.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::run {
namespace {

double events_of(MergeInput const* input) { return static_cast<double>(input->sample.events); }

/// A run as it was before any stage vetoed the events of its file, if all runs were treated so.
std::vector<Survey> origins_of(MergeGroup const& runs) {
  std::vector<Survey> own, surveyed;
  for (MergeInput const* run : runs) {
    own.push_back({run->sample.events, {run->sample.cross_section, run->sample.error}});
    if (auto const survey = recorded_survey(run->sample)) surveyed.push_back(*survey);
  }
  return surveyed.size() == runs.size() ? surveyed : own;
}

std::vector<double> normalised(std::vector<double> shares) {
  double const total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

std::vector<double> shares_of_events(std::vector<Survey> const& origins) {
  std::vector<double> shares(origins.size());
  std::ranges::transform(origins, shares.begin(), &Survey::events);
  return normalised(shares);
}

/// The share of each run in their process's cross section. Ours have it from their integrations,
/// of which those with a seed in common count once; other generators' have it from their events.
std::vector<double> shares_of(MergeGroup const& runs, std::vector<Survey> const& origins) {
  auto const has_error = [](Survey const& origin) { return origin.cross_section.error > 0; };
  if (runs.front()->sample.foreign || !std::ranges::all_of(origins, has_error)) {
    return shares_of_events(origins);
  }
  auto const error = [&](std::size_t i) { return origins[i].cross_section.error; };
  std::vector<double> shares(runs.size());
  std::vector<std::size_t> by_error(runs.size());
  std::iota(by_error.begin(), by_error.end(), 0);
  std::ranges::sort(by_error, {}, [&](std::size_t i) { return std::pair{error(i), i}; });
  std::set<std::uint64_t> counted;
  for (std::size_t const i : by_error) {
    auto const is_counted = [&](auto const& part) {
      return counted.contains(part.integration_seed);
    };
    if (std::ranges::any_of(runs[i]->parts, is_counted)) continue;
    for (auto const& part : runs[i]->parts) counted.insert(part.integration_seed);
    shares[i] = square(error(by_error.front()) / error(i));
  }
  return normalised(shares);
}

/// Each file has measured the survival rate anew, although they may share one integration. Turns
/// the shares of the origins into those of the runs, and returns the error of the cross section.
double average_survival(MergeGroup const& runs, std::vector<Survey> const& origins,
                        bases::Estimate const& before, std::vector<double>& shares) {
  shares = shares_of_events(origins);
  double rate = 0, variance = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    auto const [value, error] = origins[i].cross_section;
    double const own = runs[i]->sample.cross_section / value;
    rate += shares[i] * own;
    shares[i] *= before.value / value;
    variance +=
        square(shares[i]) * std::max(0.0, square(runs[i]->sample.error) - square(own * error));
  }
  return std::sqrt(variance + square(rate * before.error));
}

/// Adds the process's lines to the merged sample.
MergePlan::Process join(MergeGroup const& runs, physics::SampleInfo& merged) {
  MergePlan::Process process{.first_line = static_cast<int>(merged.processes.size())};
  merged.processes.resize(merged.processes.size() + runs.front()->sample.processes.size());
  auto const origins = origins_of(runs);
  auto shares = shares_of(runs, origins);
  Survey all;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    all.events += origins[i].events;
    auto& [value, error] = all.cross_section;
    value += shares[i] * origins[i].cross_section.value;
    error = std::hypot(error, shares[i] * origins[i].cross_section.error);
  }
  process.cross_section.error = all.cross_section.error;
  if (std::ranges::all_of(runs,
                          [](auto* run) { return recorded_survey(run->sample).has_value(); })) {
    process.survey = all;
    process.cross_section.error = average_survival(runs, origins, all.cross_section, shares);
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    auto const& sample = runs[i]->sample;
    process.runs.push_back({runs[i]});
    process.events += sample.events;
    process.cross_section.value += shares[i] * sample.cross_section;
    for (std::size_t line = 0; line < sample.processes.size(); ++line) {
      auto const& part = sample.processes[line];
      auto& sum = merged.processes[process.first_line + line];
      sum = {sum.cross_section + shares[i] * part.cross_section,
             std::hypot(sum.error, shares[i] * part.error), std::max(sum.particles, part.particles),
             i == 0 || sum.id == part.id ? part.id : std::nullopt};
    }
  }
  merged.events += process.events;
  merged.cross_section += process.cross_section.value;
  merged.error = std::hypot(merged.error, process.cross_section.error);
  return process;
}

double merged_acceptance(std::vector<MergeInput> const& inputs) {
  double const first = inputs.front().sample.acceptance;
  double events = 0, trials = 0;
  bool are_equal = true;
  for (MergeInput const& input : inputs) {
    events += events_of(&input);
    trials += events_of(&input) / input.sample.acceptance;
    are_equal = are_equal && input.sample.acceptance == first;
  }
  return are_equal ? first : events / trials;
}

bool is_biased(Card const& card) {
  return card.process.bias.variable != processes::BiasVariable::none;
}

void set_factors(MergePlan& plan) {
  physics::SampleInfo& merged = plan.sample;
  for (auto& process : plan.processes) {
    double const rarity = static_cast<double>(merged.events) / static_cast<double>(process.events);
    for (auto& run : process.runs) {
      auto const& sample = run.input->sample;
      run.factor = rarity * (sample.acceptance / merged.acceptance);
      // A biased run's weights owe nothing to the estimate of its cross section.
      if (!sample.foreign && !is_biased(run.input->card) &&
          sample.cross_section * process.cross_section.value > 0) {
        run.factor *= process.cross_section.value / sample.cross_section;
      }
      merged.unit_weight = std::max(merged.unit_weight, run.factor * sample.unit_weight);
    }
  }
}

bool is_same_run(SamplePart const& a, SamplePart const& b) {
  return a.integration_seed == b.integration_seed && a.generation_seed == b.generation_seed &&
         a.shower_seed == b.shower_seed;
}

/// With stretches of one run joined where they touch.
std::vector<SamplePart> merged_parts(MergePlan const& plan) {
  std::vector<SamplePart> parts;
  for (auto const& process : plan.processes) {
    std::size_t const earlier = parts.size();
    for (auto const& run : process.runs) {
      for (SamplePart const& part : run.input->parts) {
        if (parts.size() > earlier && is_same_run(parts.back(), part) &&
            parts.back().card == part.card && parts.back().numbers.end == part.numbers.first) {
          parts.back().numbers.end = part.numbers.end;
        } else {
          parts.push_back(part);
        }
      }
    }
  }
  return parts;
}

void set_provenance(MergePlan& plan, MergeGroup const& first_group) {
  MergeInput const& first = *first_group.front();
  physics::SampleInfo& merged = plan.sample;
  auto const is_part_of_first = [&](MergeInput const* input) {
    return input->sample.provenance->parts.empty() &&
           is_same_run(input->parts.front(), first.parts.front());
  };
  plan.keeps_numbers = plan.processes.size() == 1 && !merged.foreign &&
                       std::ranges::all_of(first_group, is_part_of_first);
  merged.numbers = {0, merged.events};
  if (plan.keeps_numbers) {
    merged.numbers = {first.sample.numbers.first, first_group.back()->sample.numbers.end};
  }

  auto const parts = merged_parts(plan);
  physics::Provenance& made = merged.provenance.emplace(*first.sample.provenance);
  Card card = first.card;
  std::set<ProcessNames> listed(card.process.lines.begin(), card.process.lines.end());
  for (std::size_t i = 1; i < plan.processes.size(); ++i) {
    Card const& other = plan.processes[i].runs.front().input->card;
    for (auto const& line : other.process.lines) {
      if (listed.emplace(line).second) {
        card.process.lines.push_back(line);
      } else {
        widen_cuts(card, other);
      }
    }
  }
  record_survey(plan.processes.size() == 1 ? plan.processes[0].survey : std::nullopt, merged);
  // A text file's reader drops the blank lines of a card.
  made.card = merged.foreign ? to_foreign_toml(card) : to_toml(card);
  if (plan.keeps_numbers && parts.size() == 1) return;
  made.parts = parts_text(parts);
  // A later shower is keyed on this seed, and must not repeat the random numbers of a part's.
  if (!plan.keeps_numbers && !merged.foreign) made.generation_seed = fnv_hash(made.parts);
}

/// The merge has the first file's header, and the others' declarations of weights and tags too.
void join_origins(std::vector<MergeInput> const& inputs, MergePlan& plan) {
  if (!plan.sample.foreign) return;
  physics::ForeignOrigin& origin = *plan.sample.foreign;
  bool has_other_headers = false, has_ids = false;
  for (MergeInput const& input : inputs) {
    physics::ForeignOrigin const& own = *input.sample.foreign;
    origin.weights.insert(own.weights.begin(), own.weights.end());
    if (origin.matching.empty()) origin.matching = own.matching;
    add_warnings(own.event_tags, origin.event_tags);
    has_other_headers = has_other_headers || own.header != origin.header;
    for (auto const& line : input.sample.processes) has_ids = has_ids || line.id;
  }
  if (has_other_headers) {
    plan.omissions.push_back(
        fmt::format("the files' headers differ, and only that of '{}' is kept, with its SLHA block",
                    inputs.front().path));
  }
  std::set<int> ids;
  for (auto const& line : plan.sample.processes) {
    if (line.id) ids.insert(*line.id);
  }
  if (ids.size() == plan.sample.processes.size()) return;
  for (auto& line : plan.sample.processes) line.id.reset();
  if (!has_ids) return;
  plan.omissions.emplace_back(
      "the files' numbers for their processes (LPRUP) clash, so these are counted from 1");
}

/// Other generators' hard events with unlike numbers of jets are marked, so that a plain shower
/// refuses them. Once they are showered, it is too late for that.
void judge_final_states(std::vector<MergeInput> const& inputs, physics::SampleInfo& merged,
                        Options const& options) {
  std::set<physics::FinalState> all;
  for (MergeInput const& input : inputs)
    all.insert(input.final_states.begin(), input.final_states.end());
  record_final_states(all, merged);
  auto const differ_in_jets = [](auto const& a, auto const& b) { return a.first == b.first; };
  if (std::ranges::adjacent_find(all, differ_in_jets) == all.end() || !merged.foreign ||
      !merged.foreign->matching.empty()) {
    return;
  }
  if (!merged.is_showered()) {
    merged.foreign->matching = physics::overlapping_jets;
  } else if (!inputs.front().card.merging.jets) {
    merged.warnings.push_back(refuse_unless_forced(
        "the files' hard events differ in their number of jets and are not merged, so their "
        "showers count the same events twice",
        "Give all the files to one `shower`, with merging.jets", options));
  }
}

/// Warnings with counts in them differ from file to file, so only some are kept. Marks of a forced
/// run come first.
std::vector<std::string> merged_warnings(std::vector<MergeInput> const& inputs,
                                         std::vector<std::string> const& own) {
  constexpr std::size_t most = 50;
  std::vector<std::string> all;
  std::set<std::string_view> seen;
  auto const add = [&](std::vector<std::string> const& warnings) {
    for (auto const& warning : warnings) {
      if (seen.insert(warning).second) all.push_back(warning);
    }
  };
  for (MergeInput const& input : inputs) add(input.sample.warnings);
  add(own);
  if (all.size() <= most) return all;
  auto const is_mark = [](auto const& warning) { return warning.starts_with(forced_mark); };
  std::vector<std::string> marks;
  std::ranges::copy_if(all, std::back_inserter(marks), is_mark);
  std::erase_if(all, is_mark);
  all.insert(all.begin(), marks.begin(), marks.end());
  all[most - 1] = fmt::format("the merged files have {} more warnings", all.size() - most + 1);
  all.resize(most);
  return all;
}

}  // namespace

MergePlan plan_merge(std::vector<MergeInput> const& inputs, MergeMode mode,
                     Options const& options) {
  MergePlan plan;
  std::vector<std::string> warnings;
  auto const groups = group_inputs(inputs, mode, options, warnings);
  physics::SampleInfo const& first = inputs.front().sample;
  plan.sample = {.beams = first.beams,
                 .pdf_id = first.pdf_id,
                 .acceptance = merged_acceptance(inputs),
                 .variation_names = first.variation_names,
                 .foreign = first.foreign,
                 .warnings = merged_warnings(inputs, warnings)};
  for (MergeGroup const& group : groups) plan.processes.push_back(join(group, plan.sample));
  if (plan.sample.processes.size() > physics::EventReader::max_processes) {
    throw InputError(fmt::format("the files have {} processes in all; the limit is {}",
                                 plan.sample.processes.size(),
                                 physics::EventReader::max_processes));
  }
  join_origins(inputs, plan);
  set_factors(plan);
  set_provenance(plan, groups.front());
  judge_final_states(inputs, plan.sample, options);
  if (groups.size() > 1 && !first.is_showered()) judge_hard_stack(inputs, plan.sample);
  return plan;
}

Summary merge_files(std::vector<std::string> const& paths, Target const& target, MergeMode mode,
                    Options const& options) {
  if (paths.empty() || paths.size() > max_merged_files) {
    throw InputError(fmt::format("a merge is given {} files; it takes from 1 to {}", paths.size(),
                                 max_merged_files));
  }
  return kind_of(paths.front()) == FileKind::histograms
             ? merge_histograms(paths, target, mode, options)
             : merge_events(paths, target, mode, options);
}

}  // namespace wellspring::run
