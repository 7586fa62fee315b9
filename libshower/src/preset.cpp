#include "wellspring/shower/preset.hpp"

namespace wellspring::shower {

Settings settings_of(Preset preset) {
  if (preset == Preset::gaps) return {};
  return {.cutoff = 1.3,
          .alpha_s_mz = 0.1215,
          .alpha_s_thresholds = true,
          .cmw = true,
          .initial_scale_factor = 1.5,
          .massive_charm = true,
          .massive_bottom = true,
          .recoil = RecoilScheme::global};
}

}  // namespace wellspring::shower
