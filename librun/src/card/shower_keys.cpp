#include "key_table.hpp"

namespace wellspring::run {

using shower::RecoilScheme;

template <>
struct Words<RecoilScheme> {
  static constexpr Word<RecoilScheme> list[] = {{RecoilScheme::local, "local"},
                                                {RecoilScheme::global, "global"}};
};

template <>
struct Words<shower::Preset> {
  static constexpr Word<shower::Preset> list[] = {{shower::Preset::tuned, "tuned"},
                                                  {shower::Preset::gaps, "gaps"}};
};

void add_shower_keys(KeyTable& table, shower::Preset& preset, shower::Settings& shower) {
  table.key("preset", preset);
  // It is read before the other keys, which override it.
  table.keys.back().read = [&, read = table.keys.back().read](Value const& value) {
    if (!read(value)) return false;
    shower = shower::settings_of(preset);
    return true;
  };
  table.key("cutoff", shower.cutoff);
  table.key("alpha_s_mz", shower.alpha_s_mz);
  table.key("alpha_s_loops", shower.alpha_s_loops);
  table.key("alpha_s_thresholds", shower.alpha_s_thresholds);
  table.key("alpha_s_from_pdf", shower.alpha_s_from_pdf);
  table.key("cmw", shower.cmw);
  table.key("scale_factor", shower.scale_factor);
  table.key("initial_scale_factor", shower.initial_scale_factor);
  table.key("massive_charm", shower.massive_charm);
  table.key("massive_bottom", shower.massive_bottom);
  table.key("charm_mass", shower.charm_mass);
  table.key("bottom_mass", shower.bottom_mass);
  table.key("recoil", shower.recoil);
  table.key("scale_variations", shower.scale_variations);
  table.key("alpha_s_mz_variations", shower.alpha_s_mz_variations);
  table.key("max_emissions", shower.max_emissions);
  table.key("max_particles", shower.max_particles);
  table.key("record_size", shower.record_size);
}

}  // namespace wellspring::run
