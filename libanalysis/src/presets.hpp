#pragma once

#include <string_view>
#include <vector>

#include "wellspring/analysis/settings.hpp"

namespace wellspring::analysis {

struct PresetCard {
  std::string_view name, text;
};

/// The cards of grids/analyses.
std::vector<PresetCard> preset_cards();
/// The YODA files there.
std::vector<PresetCard> preset_data();

/// The settings on top of their preset, if they have one. Throws InputError for an unknown one.
Settings with_preset(Settings const& settings, bool hadronic);

}  // namespace wellspring::analysis
