#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace wellspring::physics {

/// MadGraph's name for a particle, such as "u~" or "mu+"; its number if it has none.
std::string particle_name(int id);

/// The particle of a lower-case MadGraph name.
std::optional<int> particle_from_name(std::string_view name);

}  // namespace wellspring::physics
