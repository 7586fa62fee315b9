#include "merge_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "compatibility.hpp"
#include "tools/stored_file.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::run {
namespace {

double events_of(MergeInput const* input) { return static_cast<double>(input->sample.events); }

/// The share of each run in their process's cross section. Ours have it from their integrations,
/// of which those with a seed in common count once; other generators' have it from their events.
std::vector<double> shares_of(MergeGroup const& runs) {
  std::vector<double> shares(runs.size());
  auto const has_error = [](MergeInput const* run) { return run->sample.error > 0; };
  if (runs.front()->sample.foreign || !std::ranges::all_of(runs, has_error)) {
    std::ranges::transform(runs, shares.begin(), events_of);
  } else {
    std::vector<std::size_t> by_error(runs.size());
    std::iota(by_error.begin(), by_error.end(), 0);
    std::ranges::sort(by_error, {},
                      [&](std::size_t i) { return std::pair{runs[i]->sample.error, i}; });
    std::set<std::uint64_t> counted;
    for (std::size_t const i : by_error) {
      auto const is_counted = [&](auto const& part) {
        return counted.contains(part.integration_seed);
      };
      if (std::ranges::any_of(runs[i]->parts, is_counted)) continue;
      for (auto const& part : runs[i]->parts) counted.insert(part.integration_seed);
      shares[i] = square(runs[by_error.front()]->sample.error / runs[i]->sample.error);
    }
  }
  double const total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

/// Adds the process's lines to the merged sample.
MergePlan::Process join(MergeGroup const& runs, physics::SampleInfo& merged) {
  MergePlan::Process process{.first_line = static_cast<int>(merged.processes.size())};
  merged.processes.resize(merged.processes.size() + runs.front()->sample.processes.size());
  auto const shares = shares_of(runs);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    auto const& sample = runs[i]->sample;
    process.runs.push_back({runs[i]});
    process.events += sample.events;
    process.cross_section.value += shares[i] * sample.cross_section;
    process.cross_section.error = std::hypot(process.cross_section.error, shares[i] * sample.error);
    for (std::size_t line = 0; line < sample.processes.size(); ++line) {
      auto const& part = sample.processes[line];
      auto& sum = merged.processes[process.first_line + line];
      sum = {sum.cross_section + shares[i] * part.cross_section,
             std::hypot(sum.error, shares[i] * part.error),
             std::max(sum.particles, part.particles)};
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

void set_factors(MergePlan& plan) {
  physics::SampleInfo& merged = plan.sample;
  for (auto& process : plan.processes) {
    double const rarity = static_cast<double>(merged.events) / static_cast<double>(process.events);
    for (auto& run : process.runs) {
      auto const& sample = run.input->sample;
      run.factor = rarity * (sample.acceptance / merged.acceptance);
      if (!sample.foreign && sample.cross_section * process.cross_section.value > 0) {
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

/// FNV-1a.
std::uint64_t hash_of(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (unsigned char const byte : text) hash = (hash ^ byte) * 0x100000001B3;
  return hash;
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
  for (std::size_t i = 1; i < plan.processes.size(); ++i) {
    auto const& lines = plan.processes[i].runs.front().input->card.process.lines;
    card.process.lines.insert(card.process.lines.end(), lines.begin(), lines.end());
  }
  // A text file's reader drops the blank lines of a card.
  made.card = merged.foreign ? to_foreign_toml(card) : to_toml(card);
  if (plan.keeps_numbers && parts.size() == 1) return;
  made.parts = parts_text(parts);
  // A later shower is keyed on this seed, and must not repeat the random numbers of a part's.
  if (!plan.keeps_numbers && !merged.foreign) made.generation_seed = hash_of(made.parts);
}

}  // namespace

MergePlan plan_merge(std::vector<MergeInput> const& inputs, MergeMode mode) {
  MergePlan plan;
  auto const groups = group_inputs(inputs, mode, plan.warnings);
  physics::SampleInfo const& first = inputs.front().sample;
  plan.sample = {.beams = first.beams,
                 .pdf_id = first.pdf_id,
                 .acceptance = merged_acceptance(inputs),
                 .variation_names = first.variation_names,
                 .foreign = first.foreign};
  for (MergeGroup const& group : groups) plan.processes.push_back(join(group, plan.sample));
  if (plan.sample.processes.size() > physics::EventReader::max_processes) {
    throw InputError(fmt::format("the files have {} processes in all; the limit is {}",
                                 plan.sample.processes.size(),
                                 physics::EventReader::max_processes));
  }
  set_factors(plan);
  set_provenance(plan, groups.front());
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
