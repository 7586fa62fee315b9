#pragma once

#include <vector>

#include "clusters/model_view.hpp"
#include "wellspring/core/buffer.hpp"
#include "wellspring/hadrons/cluster_settings.hpp"
#include "wellspring/hadrons/detail/species_table.hpp"

namespace wellspring::hadrons {

/// The cluster model's tables on a device.
class ClusterModel {
 public:
  /// Throws InputError for a setting out of range, or a table that lacks the light hadrons.
  ClusterModel(Device const& device, ClusterSettings const& settings, SpeciesTable const& table);

  ClusterModelView const& view() const { return view_; }

 private:
  DeviceSpecies species_;
  Buffer<FlavourPair> pairs_;
  Buffer<HadronChoice> choices_;
  ClusterModelView view_;
};

}  // namespace wellspring::hadrons
