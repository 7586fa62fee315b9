#include "hadron_stages.hpp"

#include <algorithm>

#include "bookkeeping.hpp"
#include "sample_record.hpp"
#include "wellspring/hadrons/hadronisation.hpp"

namespace wellspring::run {

bool is_hadronised(physics::SampleInfo const& sample) {
  return std::ranges::count(recorded_stages(sample), hadrons::hadronisation_name) > 0;
}

bool is_hadron_stage(std::string const& name) { return name == hadrons::hadronisation_name; }

void check_hadron_input(Card const& card, physics::SampleInfo const& input, Options const& options,
                        std::vector<std::string>& warnings) {
  if (input.beams.has_hadron()) {
    throw InputError(
        "level = \"hadrons\" needs two lepton beams: there are no beam remnants for a hadron. Set "
        "level = \"partons\", and hadronise the events with Pythia, as in docs/tool_chain.md");
  }
  if (!card.shower_enabled && !input.is_showered()) {
    warnings.push_back(refuse_unless_forced(
        "level is \"hadrons\" and the shower is off, but the cluster model needs showered partons",
        "Enable the shower, or set level = \"partons\" for the hard events", options));
  } else if (card.shower_preset != shower::Preset::tuned) {
    warnings.emplace_back(
        "the hadrons' parameters are tuned with shower.preset = \"tuned\", and do not describe the "
        "data with another shower");
  }
}

Chain::Stages make_hadron_stages(hadrons::Settings const& settings, StageContext const& context) {
  auto const table = hadrons::SpeciesTable::load(settings.decay_table);
  return {hadrons::make_hadronisation_stage(context.device, settings.clusters, table,
                                            context.sample.beams, context.seed)};
}

}  // namespace wellspring::run
