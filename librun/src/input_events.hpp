#pragma once

#include <cstdint>

#include "wellspring/core/team.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::run {

/// Gives a rank its batches of an event file. It reads the other events too, as the file's
/// checksums and warnings are of them all.
class InputEvents {
 public:
  explicit InputEvents(physics::EventReader& reader) : reader_{reader}, first_{reader.read(1)} {}

  /// Until it is handed out. It names the file of another generator.
  physics::HostEvents const& first() const { return first_; }
  physics::HostEvents read(Team::Round const& round);

  /// Of all events so far.
  std::uint64_t trials() const { return trials_; }
  std::uint64_t failed_events() const { return failed_events_; }

 private:
  physics::HostEvents next(std::uint64_t count);
  void skip_to(std::uint64_t place);

  physics::EventReader& reader_;
  physics::HostEvents first_;
  std::uint64_t place_ = 0, trials_ = 0, failed_events_ = 0;
};

}  // namespace wellspring::run
