#pragma once

#include <memory>
#include <optional>
#include <string>

#include "wellspring/core/team.hpp"

namespace wellspring::apps {

/// This process among those that a launcher such as mpirun has started; by default, alone.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual Team team() const { return {}; }
  /// With `threads` = 0, ranks that may use the same cores divide them.
  virtual Device device(DeviceChoice choice, int threads) const { return Device{choice, threads}; }

  /// Waits until all ranks have ended well. Throws if one has failed instead.
  virtual void finish() {}
  /// Tells the root of this rank's failure, and does not return; on the root, it does nothing.
  virtual void hand_over(int /*status*/, std::string const& /*message*/) {}
  /// On the root: ends all ranks, wherever they are.
  virtual void abort(int /*status*/) {}
};

/// What the environment tells of a launcher that has started several processes.
struct Launch {
  /// The variable that shows it, as "NAME=value".
  std::string evidence;
  /// Whether it offers its processes a way to find each other.
  bool has_process_manager = true;
  /// If not, this may be the launcher's only process.
  bool is_surely_several = true;
};

/// Nothing for a process that is alone.
std::optional<Launch> find_launch();
/// Throws InputError if the launcher's processes cannot be joined, as each would make the same run.
std::unique_ptr<Ranks> join_ranks_of(Launch const& launch);
/// Throws InputError in a build without MPI.
std::unique_ptr<Ranks> join_ranks();

}  // namespace wellspring::apps
