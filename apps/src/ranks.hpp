#pragma once

#include <memory>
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

/// Whether a launcher has started several processes, as far as the environment tells.
bool is_one_of_several();
/// Throws InputError in a build without MPI.
std::unique_ptr<Ranks> join_ranks();

}  // namespace wellspring::apps
