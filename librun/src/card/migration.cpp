#include "migration.hpp"

#include <algorithm>

namespace wellspring::run {
namespace {

struct AddedKey {
  char const* name;
  char const* old_value;
  /// A key that shows whether the new one applies. The card of another program's events has no
  /// [model], and that of a process from MadGraph has none of the built-in inputs.
  char const* beside;
};

/// The keys whose defaults differ from what the releases before them did.
constexpr AddedKey added_keys[] = {
    // Since 0.2.
    {"model.inputs", "madgraph", "model.z_mass"},
    {"model.running_widths", "false", "model.z_mass"},
    {"integration.sampler", "vegas", "integration.precision"},
    {"shower.preset", "gaps", "shower.cutoff"},
};

}  // namespace

std::vector<Entry> migrated(std::vector<Entry> entries) {
  auto const has = [&](char const* name) {
    return std::ranges::find(entries, name, &Entry::name) != entries.end();
  };
  for (AddedKey const& key : added_keys) {
    if (has(key.name) || !has(key.beside)) continue;
    entries.push_back({key.name, parse_loose_value(key.old_value), "an older release"});
  }
  return entries;
}

}  // namespace wellspring::run
