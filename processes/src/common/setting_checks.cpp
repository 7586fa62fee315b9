#include "setting_checks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "wellspring/core/error.hpp"

namespace wellspring::processes {

double require_positive(std::string_view key, double value) {
  if (value > 0 && std::isfinite(value)) return value;
  throw InputError(fmt::format("{} is {}; it must be a finite number above 0", key, value));
}

double require_within(std::string_view key, double value, double low, double high) {
  if (value >= low && value <= high) return value;
  throw InputError(fmt::format("{} is {}; it must be from {} to {}", key, value, low, high));
}

double require_alpha_s(double value) {
  return require_within("model.alpha_s", require_positive("model.alpha_s", value), 0, 1);
}

void refuse_generated_settings(ProcessSettings const& settings) {
  if (!settings.generated.is_given()) return;
  throw InputError(
      "the card is for a process from MadGraph, as it has model.parameter_card, model.parameters, "
      "model.t_channel_widths or model.amplitudes: use the programs of that process's project");
}

}  // namespace wellspring::processes
