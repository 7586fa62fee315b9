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
  for (hadrons::ClusterParameter const& parameter : hadrons::cluster_parameters()) {
    table.key(parameter.name, settings.clusters.*parameter.member);
  }
}

}  // namespace wellspring::run
