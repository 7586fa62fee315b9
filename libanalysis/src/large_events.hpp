#pragma once

#include "card_observables.hpp"
#include "wellspring/analysis/event_histograms.hpp"

namespace wellspring::analysis {

/// Analyses large events with a warp each. A warp takes event after event, and has one working
/// space for them all.
class LargeEvents {
 public:
  explicit LargeEvents(Device const& device) : device_{device} {}

  void fill(detail::ObservedBatch const& batch, CardObservables const& observables);

 private:
  Device device_;
  /// The entries for which each warp has room.
  std::size_t capacity_ = 0;
  Buffer<std::uint32_t> next_event_{device_, 1};
  Buffer<physics::Cluster> clusters_{device_};
  Buffer<physics::EntryNote> notes_{device_};
  Buffer<double> reals_{device_};
  Buffer<int> integers_{device_};
};

}  // namespace wellspring::analysis
