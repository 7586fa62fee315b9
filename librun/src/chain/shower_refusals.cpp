#include "shower_refusals.hpp"

#include <fmt/core.h>

#include "bookkeeping.hpp"
#include "card/process_names.hpp"
#include "merging/input_checks.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::run {

std::vector<std::string> check_shower_input(Card const& card, physics::SampleInfo const& input,
                                            Options const& options) {
  if (card.merging.scale || is_made_for_merging(input)) {
    throw InputError("[merging] needs merging.jets, the number of further jets to merge");
  }
  if (std::string const reason = physics::reason_not_to_shower(input); !reason.empty()) {
    std::size_t const stop = reason.rfind(". ");
    return {refuse_unless_forced(reason.substr(0, stop), reason.substr(stop + 2), options)};
  }
  auto const& lines = card.process.lines;
  std::vector<ProcessNames> const names(lines.begin(), lines.end());
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!differ_in_jets_alone(names[i], names[j])) continue;
      return {refuse_unless_forced(
          fmt::format("'{}' and '{}' differ in their number of jets and are not merged, so their "
                      "showers count the same events twice",
                      excerpt(lines[j]), excerpt(lines[i])),
          "Set merging.jets, or set shower.enabled=false to write the hard events for another "
          "program's merging",
          options)};
    }
  }
  return {};
}

}  // namespace wellspring::run
