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

}  // namespace wellspring::run
