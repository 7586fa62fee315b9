#include "merge_target.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/stored_file.hpp"

namespace wellspring::run {
namespace {

/// Nothing for another program's file, and for one that cannot be read.
std::optional<physics::SampleInfo> sample_at(std::string const& path) {
  try {
    if (kind_of(path) == FileKind::histograms) return sample_of(analysis::read_yoda(path), path);
    auto sample = open_events(path, "merge", {})->sample();
    return sample.provenance ? std::optional{sample} : std::nullopt;
  } catch (InputError const&) {
    return std::nullopt;
  }
}

/// The merge of consecutive parts of a run is that run's own file, and has no list of parts.
bool is_within(physics::SampleInfo const& old, physics::SampleInfo const& merged,
               std::string const& path) {
  SamplePart const own = parts_of(old, path).front();
  auto const parts = parts_of(merged, path);
  auto const slice = [&](SamplePart const& part) { return Slice{stored_card(part.card, path)}; };
  return std::ranges::any_of(parts, [&](SamplePart const& part) {
    return part.integration_seed == own.integration_seed &&
           part.generation_seed == own.generation_seed && part.shower_seed == own.shower_seed &&
           part.numbers.first <= own.numbers.first && own.numbers.end <= part.numbers.end &&
           slice(part) == slice(own);
  });
}

}  // namespace

void require_merge_at(std::string const& path, MergePlan const& plan, Options const& options) {
  if (options.force || !has_contents(path)) return;
  auto const old = sample_at(path);
  if (old && (parts_of(*old, path).size() > 1 || is_within(*old, plan.sample, path))) return;
  throw InputError(fmt::format(
      "the output '{}' exists, and is not a merge, so its contents would be lost. Is the output's "
      "name missing after -o? --force replaces it",
      path));
}

}  // namespace wellspring::run
