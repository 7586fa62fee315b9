#pragma once

#include <string>
#include <vector>

#include "chain.hpp"

namespace wellspring::run {

/// Whether the events have had the stages of the hadron level.
bool is_hadronised(physics::SampleInfo const& sample);
/// Whether a recorded stage is one of those.
bool is_hadron_stage(std::string const& name);

/// Throws InputError if these events cannot be taken to hadrons, and adds to the warnings.
void check_hadron_input(Card const& card, physics::SampleInfo const& input, Options const& options,
                        std::vector<std::string>& warnings);

/// The stages from showered partons to stable particles, in their order.
Chain::Stages make_hadron_stages(Card const& card, StageContext const& context,
                                 shower::Model const& shower_model);

}  // namespace wellspring::run
