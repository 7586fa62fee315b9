#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wellspring/physics/pdf.hpp"
#include "wellspring/physics/sample_info.hpp"
#include "wellspring/run/card.hpp"

namespace wellspring::run {

/// How the events of a file are to be showered.
struct ShowerInput {
  Card card;
  /// If the shower is enabled, and needs one.
  std::optional<physics::Pdf> pdf;
  std::vector<std::string> warnings;
};

/// Whether these changes leave `shower` to shower, and not just to analyse or copy.
bool asks_for_shower(std::vector<std::string> const& changes);

/// Also gives the sample the provenance that the outputs are to have.
ShowerInput prepare_shower_input(physics::SampleInfo& sample, std::string const& path,
                                 std::vector<std::string> const& changes);

/// The seed of a run on these events, if it is given none.
std::uint64_t inherited_seed(physics::SampleInfo const& sample);
/// A file records one seed for all that follows its hard events. Throws InputError if showered
/// events are to be hadronised with another.
void require_shower_seed(physics::SampleInfo const& sample, Card const& card, std::uint64_t seed);

}  // namespace wellspring::run
