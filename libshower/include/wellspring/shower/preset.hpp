#pragma once

#include "wellspring/shower/settings.hpp"

namespace wellspring::shower {

enum class Preset {
  /// Fitted to LEP's data together with the cluster model.
  tuned,
  /// That of the GAPS program, which a plain `Settings{}` has too.
  gaps,
};

Settings settings_of(Preset preset);

}  // namespace wellspring::shower
