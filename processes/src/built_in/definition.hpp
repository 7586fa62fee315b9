#pragma once

#include <vector>

#include "common/process_tables.hpp"
#include "subprocesses.hpp"

namespace wellspring::processes {

/// A built-in process on the host: its settings, checked, and all that follows from them.
struct Definition : ProcessTables {
  /// Throws InputError for settings that cannot be computed.
  explicit Definition(ProcessSettings const& settings);

  Order order;
  Model model;
  std::vector<SubprocessGroup> groups;
  /// Each group's, one after another.
  std::vector<JetOrder> orders;
};

FinalState final_state_of(SubprocessGroup const& group);

}  // namespace wellspring::processes
