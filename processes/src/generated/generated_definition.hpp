#pragma once

#include <vector>

#include "channel_plan.hpp"
#include "common/process_tables.hpp"

namespace wellspring::processes::generated {

/// A generated process on the host: its settings, checked, and all that follows from them.
struct GeneratedDefinition : ProcessTables {
  /// Throws InputError for settings that cannot be computed.
  GeneratedDefinition(GeneratedProcess const& process, ProcessSettings const& settings);

  ModelValues values;
  /// Those of the settings' lines that the beams have the energy for.
  std::vector<Group> groups;
  ChannelPlan channels;
};

}  // namespace wellspring::processes::generated
