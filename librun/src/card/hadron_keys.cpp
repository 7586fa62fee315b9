#include "key_table.hpp"

namespace wellspring::run {

template <>
struct Words<Level> {
  static constexpr Word<Level> list[] = {{Level::partons, "partons"}, {Level::hadrons, "hadrons"}};
};

Key level_key(Level& level) { return make_key("level", RunStage::shower, level); }

void add_hadron_keys(KeyTable& table, hadrons::Settings& settings) {
  table.section("hadrons", RunStage::shower);
  table.key("decay_table", settings.decay_table);
  table.key("decays", settings.decays);
  table.key("stable_ctau_mm", settings.stable_ctau_mm);
  table.key("photons", settings.photons);
  hadrons::UnderlyingEventSettings& underlying = settings.underlying_event;
  table.key("multiple_interactions", underlying.multiple_interactions);
  table.key("pt0", underlying.pt0);
  table.key("pt0_power", underlying.pt0_power);
  table.key("sigma_eff_mb", underlying.sigma_eff_mb);
  table.key("overlap_shape", underlying.overlap_shape);
  table.key("intrinsic_kt", underlying.intrinsic_kt);
  table.key("intrinsic_kt_power", underlying.intrinsic_kt_power);
  for (hadrons::ClusterParameter const& parameter : hadrons::cluster_parameters()) {
    table.key(parameter.name, settings.clusters.*parameter.member);
  }
}

}  // namespace wellspring::run
