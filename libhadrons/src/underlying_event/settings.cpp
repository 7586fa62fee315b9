#include <fmt/core.h>

#include "wellspring/core/error.hpp"
#include "wellspring/hadrons/underlying_event_settings.hpp"

namespace wellspring::hadrons {

UnderlyingEventSettings::UnderlyingEventSettings()
    : multiple_interactions{true},
      pt0{3.3},
      pt0_power{0.24},
      sigma_eff_mb{27},
      overlap_shape{0.48},
      intrinsic_kt{1.1},
      intrinsic_kt_power{0} {}

void validate(UnderlyingEventSettings const& settings) {
  auto const check = [](char const* name, double value, double lowest, double highest) {
    if (value >= lowest && value <= highest) return;
    throw InputError(
        fmt::format("hadrons.{} is {}; it must be from {} to {}", name, value, lowest, highest));
  };
  check("pt0", settings.pt0, 1, 10);
  check("pt0_power", settings.pt0_power, 0, 0.4);
  check("sigma_eff_mb", settings.sigma_eff_mb, 5, 1000);
  check("overlap_shape", settings.overlap_shape, 0, 5);
  check("intrinsic_kt", settings.intrinsic_kt, 0, 5);
  check("intrinsic_kt_power", settings.intrinsic_kt_power, 0, 0.4);
}

}  // namespace wellspring::hadrons
