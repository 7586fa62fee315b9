#include "hadron_stages.hpp"

#include <algorithm>

#include "bookkeeping.hpp"
#include "hard_process.hpp"
#include "sample_record.hpp"
#include "wellspring/hadrons/detail/decays.hpp"
#include "wellspring/hadrons/detail/hadronisation.hpp"
#include "wellspring/hadrons/detail/photons.hpp"
#include "wellspring/hadrons/detail/resonances.hpp"
#include "wellspring/hadrons/detail/underlying_event.hpp"
#include "wellspring/processes/built_in.hpp"

namespace wellspring::run {
namespace {

std::shared_ptr<physics::EventStage> resonance_stage(Card const& card, StageContext const& context,
                                                     shower::Model const& shower_model) {
  processes::WeakBosons const bosons = processes::weak_bosons(card.process.model);
  std::optional<physics::Pdf> pdf;
  if (card.shower.alpha_s_from_pdf) pdf = shower_pdf(card, context.sample.beams);
  return hadrons::make_resonance_stage(
      context.device,
      {{bosons.w_mass, bosons.w_width}, {bosons.z_mass, bosons.z_width}, bosons.sin2_theta_w},
      {card.shower, shower_model, pdf ? &*pdf : nullptr}, context.sample, context.seed);
}

}  // namespace

bool is_hadronised(physics::SampleInfo const& sample) {
  return std::ranges::count(recorded_stages(sample), hadrons::hadronisation_name) > 0;
}

bool is_hadron_stage(std::string const& name) {
  return name == hadrons::resonances_name || name == hadrons::photons_name ||
         name == hadrons::underlying_event_name || name == hadrons::hadronisation_name ||
         name == hadrons::decays_name;
}

void check_hadron_input(Card const& card, physics::SampleInfo const& input, Options const& options,
                        std::vector<std::string>& warnings) {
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

Chain::Stages make_hadron_stages(Card const& card, StageContext const& context,
                                 shower::Model const& shower_model) {
  hadrons::Settings const& settings = card.hadrons;
  Device const& device = context.device;
  physics::Beams const& beams = context.sample.beams;
  auto const table = hadrons::SpeciesTable::load(settings.decay_table);
  Chain::Stages stages{resonance_stage(card, context, shower_model),
                       hadrons::make_photon_stage(device, table, settings.photons, context.seed)};
  if (beams.has_hadron()) {
    stages.push_back(hadrons::make_underlying_event_stage(device, settings.underlying_event,
                                                          card.shower, beams, context.seed));
  }
  stages.push_back(
      hadrons::make_hadronisation_stage(device, settings.clusters, table, beams, context.seed));
  if (settings.decays) {
    stages.push_back(
        hadrons::make_decay_stage(device, table, settings.stable_ctau_mm, beams, context.seed));
  }
  return stages;
}

}  // namespace wellspring::run
