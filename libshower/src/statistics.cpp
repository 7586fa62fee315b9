#include "wellspring/shower/statistics.hpp"

#include <fmt/core.h>

namespace wellspring::shower {

char const* describe(Failure failure) {
  constexpr char const* texts[failure_count] = {
      "an earlier stage had failed",
      "it does not have two incoming particles first, and mothers before their daughters",
      "there is a coloured particle that the shower does not know",
      "the colour flow is not valid",
      "the momenta are not balanced, or not on their mass shells",
      "the incoming partons do not fit the beams",
      "the starting scale is not a positive number",
      "the shower made too many particles; raise the cutoff",
      "rounding spoilt the momentum balance",
      "the energy does not suffice for the masses that the shower gives its quarks"};
  return texts[static_cast<int>(failure)];
}

std::uint64_t Statistics::failed_events() const {
  std::uint64_t sum = 0;
  for (Failed const& cause : failures) sum += cause.events;
  return sum;
}

std::uint64_t Statistics::emissions() const {
  std::uint64_t sum = 0;
  for (auto const& of_type : emissions_by_kind) {
    for (std::uint64_t const count : of_type) sum += count;
  }
  return sum;
}

std::uint64_t Statistics::emissions(physics::DipoleType type, physics::Splitting splitting) const {
  return emissions_by_kind[static_cast<int>(type)][static_cast<int>(splitting)];
}

std::vector<std::string> Statistics::warnings() const {
  std::vector<std::string> lines;
  for (int cause = 0; cause < failure_count; ++cause) {
    if (failures[cause].events == 0) continue;
    lines.push_back(fmt::format("{} of {} events were not showered, the first being event {}: {}",
                                failures[cause].events, events, failures[cause].first_number,
                                describe(static_cast<Failure>(cause))));
  }
  if (made_massless > 0) {
    lines.push_back(fmt::format("the shower made the partons of {} of {} events massless",
                                made_massless, events));
  }
  // Below this they cannot move a distribution by 0.1%. A handful proves nothing in a short run.
  if (bound_violations > 3 + events / 1000) {
    lines.push_back(
        fmt::format("{} trial emissions in {} events were above their bound, so initial-state "
                    "radiation is too weak where the PDF is close to zero",
                    bound_violations, events));
  }
  return lines;
}

}  // namespace wellspring::shower
