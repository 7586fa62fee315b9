#pragma once

#include "wellspring/processes/settings.hpp"

namespace wellspring::processes::nlo {

/// Throws InputError, naming the setting, for anything that the matching would get wrong.
void require_matchable(ProcessSettings const& settings);

}  // namespace wellspring::processes::nlo
