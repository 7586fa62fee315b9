#pragma once

#include <cstdint>

#include "wellspring/core/detail/partition.hpp"
#include "wellspring/core/histogram_set.hpp"
#include "wellspring/physics/event.hpp"

namespace wellspring::analysis {

struct alignas(16) Fill {
  double x, fraction;
};

struct FillListView {
  /// As [event][place].
  Fill* fills = nullptr;
  std::uint32_t* cells = nullptr;
  std::uint32_t places = 0;
};

/// Holds back the first fills of each event. They are then sorted by cell and added up for each
/// weight, which spares nearly all the atomic additions that many weights would take.
class FillList {
 public:
  explicit FillList(Device const& device) : device_{device} {}

  /// The view has no places where the list would not pay.
  FillListView begin(physics::EventBatch const& events, HistogramSetView const& histograms);
  void add_up(physics::EventBatch const& events, HistogramSetView const& histograms);

 private:
  Device device_;
  std::uint32_t places_ = 0;
  Buffer<Fill> fills_{device_};
  Buffer<std::uint32_t> cells_{device_};
  Partition by_cell_{device_};
};

}  // namespace wellspring::analysis
