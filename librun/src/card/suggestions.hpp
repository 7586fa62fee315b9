#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "key.hpp"

// What to tell a user whose card has a name that is not known, or is no card of ours.
namespace wellspring::run {

/// The key of which this name is a misspelling, or which it is in another section; or empty. A key
/// for another quantity is never offered, however alike the two are spelt.
std::string intended_key(std::vector<Key> const& keys, std::string_view name);

/// The section of which this name is a misspelling; or empty.
std::string intended_section(std::vector<Key> const& keys, std::string_view name);

/// Whether a text that is not TOML is MadGraph's run card, parameter card, or list of commands.
bool is_madgraph_card(std::string_view text);

}  // namespace wellspring::run
