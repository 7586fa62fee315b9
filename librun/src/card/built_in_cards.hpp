#pragma once

#include <string_view>
#include <vector>

namespace wellspring::run {

struct BuiltInCard {
  std::string_view name, text;
};

/// The cards of grids/, each under its file's name without ".toml".
std::vector<BuiltInCard> built_in_cards();

}  // namespace wellspring::run
