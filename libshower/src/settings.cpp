#include "wellspring/shower/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "wellspring/core/error.hpp"
#include "wellspring/shower/detail/coupling.hpp"
#include "wellspring/shower/preset.hpp"

namespace wellspring::shower {
namespace {

template <class T>
void require_within(char const* name, T value, std::type_identity_t<T> lowest,
                    std::type_identity_t<T> highest) {
  if (value >= lowest && value <= highest) return;
  throw InputError(
      fmt::format("the shower's {} is {}; it must be from {} to {}", name, value, lowest, highest));
}

/// Closer to the Landau pole the number of trials grows without limit. Where the pole is very low,
/// the limit is the precision of the momenta.
void check_cutoff(Settings const& settings, char const* which) {
  Coupling const coupling = make_coupling(settings);
  double const initial_factor = std::min(settings.initial_scale_factor, 1.0);
  double const pole =
      std::exp(coupling.range_at(-1e300).log_pole() - coupling.log_factor) / square(initial_factor);
  double const lowest = std::max(settings.alpha_s_from_pdf ? 0 : 1.25 * pole, 1e-6);
  if (settings.cutoff >= lowest && std::isfinite(settings.cutoff)) return;
  throw InputError(fmt::format(
      "the shower's cutoff is {} GeV^2; it must be finite and above {:.3g}, since with {}"
      "alpha_s_mz = {} and scale_factor = {}{} the Landau pole is at {:.3g} GeV^2",
      settings.cutoff, lowest, which, settings.alpha_s_mz, settings.scale_factor,
      initial_factor < 1 ? fmt::format(" times initial_scale_factor = {}", initial_factor) : "",
      pole));
}

void check_variations(char const* name, std::vector<double> const& values, double lowest,
                      double highest) {
  if (values.size() > max_variations) {
    throw InputError(
        fmt::format("the shower has {} {}; the limit is {}", values.size(), name, max_variations));
  }
  for (double const value : values) {
    require_within(name, value, lowest, highest);
    if (std::ranges::count(values, value) > 1) {
      throw InputError(fmt::format("the shower's {} has {} twice", name, value));
    }
  }
}

}  // namespace

void validate(Settings const& settings) {
  require_within("alpha_s_mz", settings.alpha_s_mz, 1e-6, 0.5);
  require_within("alpha_s_loops", settings.alpha_s_loops, 1, 2);
  require_within("scale_factor", settings.scale_factor, 0.01, 100);
  require_within("initial_scale_factor", settings.initial_scale_factor, 0.1, 10);
  require_within("bottom_mass", settings.bottom_mass, 0.01, 50);
  require_within("charm_mass", settings.charm_mass, 0.01, settings.bottom_mass);
  check_cutoff(settings, "");

  // A weight's variance grows exponentially with the distance of its setting.
  check_variations("scale_variations", settings.scale_variations, 0.25, 4);
  check_variations("alpha_s_mz_variations", settings.alpha_s_mz_variations,
                   settings.alpha_s_mz / 1.5, settings.alpha_s_mz * 1.5);
  for (Settings const& varied : varied_settings(settings)) check_cutoff(varied, "the varied ");

  auto const has_coupling_of = [&](Preset preset) {
    Settings const usual = settings_of(preset);
    return settings.alpha_s_mz == usual.alpha_s_mz &&
           settings.alpha_s_loops == usual.alpha_s_loops &&
           settings.alpha_s_thresholds == usual.alpha_s_thresholds;
  };
  if (settings.alpha_s_from_pdf &&
      (!(has_coupling_of(Preset::tuned) || has_coupling_of(Preset::gaps)) ||
       !settings.alpha_s_mz_variations.empty())) {
    throw InputError(
        "the shower's alpha_s_from_pdf takes the set's own coupling, so alpha_s_mz, its "
        "variations, "
        "alpha_s_loops and alpha_s_thresholds cannot be set");
  }
  require_within("max_emissions", settings.max_emissions, 0, INT_MAX);
  require_within("max_particles", settings.max_particles, 3, INT16_MAX);
  require_within("record_size", settings.record_size, 3, 1024);
}

}  // namespace wellspring::shower
