#include <algorithm>
#include <utility>

#include "bookkeeping.hpp"
#include "chain.hpp"
#include "hadron_stages.hpp"
#include "hard_process.hpp"
#include "merging/merging_stages.hpp"
#include "sample_record.hpp"
#include "shower_refusals.hpp"
#include "shower_stage.hpp"
#include "wellspring/core/detail/hash.hpp"

namespace wellspring::run {

Chain make_chain(Card const& card, physics::SampleInfo const& input,
                 std::optional<physics::Pdf> const& pdf, std::uint64_t seed, Options const& options,
                 std::size_t scan_point) {
  // The hard events' seed is mixed in, so that unlike samples that are showered with one seed share
  // no random numbers. With their own seed, the stages get that seed itself.
  std::uint64_t const hard_seed = input.foreign ? seed : input.provenance->generation_seed;
  StageContext context{options.device, input, seed ^ mix_bits(seed ^ hard_seed), scan_point};
  Chain::Stages stages;
  auto const add = [&](std::shared_ptr<physics::EventStage> stage) {
    describe_stage(*stage, context.sample);
    stages.push_back(std::move(stage));
  };

  std::vector<std::string> warnings;
  if (!input.is_showered()) warnings = check_matching(card, options.shower_model);
  physics::Pdf const* const densities = pdf ? &*pdf : nullptr;
  bool const showers = card.shower_enabled && !input.is_showered();
  if (showers && card.merging.jets) {
    for (auto& stage : make_merging_stages(card, densities, context, options, seed)) add(stage);
  } else if (showers) {
    add_warnings(check_shower_input(card, input, options), warnings);
    add(std::make_shared<ShowerStage>(
        std::make_shared<shower::Shower>(options.device, card.shower, input.beams, densities,
                                         context.seed, options.shower_model),
        seed));
  }
  if (card.level == Level::hadrons && !is_hadronised(input)) {
    check_hadron_input(card, input, options, warnings);
    for (auto& stage : make_hadron_stages(card, context, options.shower_model))
      add(std::move(stage));
  }
  auto const earlier = recorded_stages(input);
  for (StageMaker const& make : options.stages) {
    auto stage = make(context);
    if (std::ranges::count(earlier, stage->name()) == 0) add(std::move(stage));
  }
  return {options.device, std::move(stages), std::move(warnings)};
}

}  // namespace wellspring::run
