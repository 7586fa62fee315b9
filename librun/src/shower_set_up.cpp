#include "shower_set_up.hpp"

#include <algorithm>

namespace wellspring::run {
namespace {

/// The seed itself, if the hard events were made with it. Otherwise theirs is mixed in, by
/// SplitMix64's finaliser, so that unlike samples showered with one seed share no random numbers.
std::uint64_t shower_key(std::uint64_t seed, std::uint64_t generation_seed) {
  std::uint64_t bits = seed ^ generation_seed;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return seed ^ bits ^ bits >> 31;
}

}  // namespace

shower::Shower make_shower(Card const& card, physics::Beams const& beams,
                           std::optional<physics::Pdf> const& pdf, ShowerSeeds seeds,
                           Options const& options) {
  return {options.device,
          card.shower,
          beams,
          pdf ? &*pdf : nullptr,
          shower_key(seeds.own, seeds.of_hard_events),
          options.shower_model};
}

void describe_shower(shower::Shower const& shower, std::uint64_t seed,
                     physics::SampleInfo& sample) {
  sample.provenance->shower_seed = seed;
  auto& names = sample.variation_names;
  for (auto const& name : shower.variation_names()) {
    if (std::ranges::find(names, name) != names.end()) {
      throw InputError("the events would have two weights named '" + name + "'");
    }
    names.push_back(name);
  }
}

}  // namespace wellspring::run
