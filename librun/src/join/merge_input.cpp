#include "merge_input.hpp"

#include <fmt/core.h>

#include <utility>

#include "final_states.hpp"

namespace wellspring::run {

MergeInput::MergeInput(std::string its_path, physics::SampleInfo its_sample)
    : path{std::move(its_path)},
      sample{std::move(its_sample)},
      card{stored_card(sample.provenance->card, "the card in '" + path + "'")},
      parts{parts_of(sample, path)},
      final_states{recorded_final_states(sample)} {
  if (sample.foreign || sample.provenance->parts.empty()) {
    slices.emplace(card);
    return;
  }
  std::set<std::string_view> seen;
  for (SamplePart const& part : parts) {
    if (seen.insert(part.card).second) {
      slices.emplace(stored_card(part.card, "a card in '" + path + "'"));
    }
  }
}

void refuse_merge(MergeInput const& a, MergeInput const& b, std::string const& reason) {
  throw InputError(fmt::format("cannot merge '{}' and '{}': {}", a.path, b.path, reason));
}

std::string difference_of(Setting const& a, Setting const& b) {
  auto const shown = [](Setting const& key) { return key.value.empty() ? "not set" : key.value; };
  return fmt::format("{} is {} and {}", a.name, shown(a), shown(b));
}

}  // namespace wellspring::run
