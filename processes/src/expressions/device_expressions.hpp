#pragma once

#include <cstdint>

#include "card_expressions.hpp"
#include "common/process_view.hpp"

namespace wellspring::processes {

/// The card's expressions on a device, for a process at leading order.
class DeviceExpressions {
 public:
  /// `other_ids` are by group.
  DeviceExpressions(Device const& device, CardExpressions const& expressions,
                    std::vector<OtherIds> const& other_ids);

  /// Drops the live points that fail cuts.require, and gives the others the scales and the bias
  /// variable that are expressions. Throws InputError if such a scale is not positive.
  void apply(ProcessView const& process, BatchView& batch);

 private:
  CardExpressions const& expressions_;
  Buffer<physics::Instruction> program_;
  Buffer<OtherIds> other_ids_;
  Buffer<double> bias_variables_;
  /// For each of the two scales, the points at which it is not positive.
  Buffer<std::uint32_t> faults_;
};

}  // namespace wellspring::processes
