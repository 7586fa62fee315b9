#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "wellspring/physics/event.hpp"
#include "wellspring/physics/sample_info.hpp"
#include "wellspring/run/options.hpp"

namespace wellspring::run {

/// One event, on the host.
struct Event {
  /// Its `first_particle` is 0. Check `failed`: a stage could not finish such an event.
  physics::EventHeader header;
  std::vector<physics::Particle> particles;
  /// In pb, the nominal one first. A cross section is the sum of weights over the sum of trials.
  std::vector<double> weights;
};

/// Hands out the events of a grid on demand, and makes the next batch meanwhile. They are those of
/// run_chain with the same seed and stages: showered, unless the card says otherwise.
///
/// Any thread may call any method, and each event is handed out once. An error in making a batch
/// is thrown by the call that needs it, and by every later one.
class EventGenerator {
 public:
  /// `changes` are as in run_spring. The listener is told only of warnings about the settings.
  /// A user's own process must outlive the generator, and serve no other meanwhile.
  explicit EventGenerator(std::string const& grid_path, Options const& options = {},
                          std::vector<std::string> const& changes = {},
                          std::uint64_t first_event = 0);
  EventGenerator(EventGenerator&&) noexcept;
  EventGenerator& operator=(EventGenerator&&) noexcept;
  ~EventGenerator();

  /// The beams, the cross section and the weights' names. It has no count of events.
  physics::SampleInfo const& sample() const;

  Event next();
  /// The next batch that `next` has not begun, complete, in the memory of the options' device.
  physics::EventBatch next_batch();

  /// Sentences about the settings, and about the batches that have been begun.
  std::vector<std::string> warnings() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace wellspring::run
