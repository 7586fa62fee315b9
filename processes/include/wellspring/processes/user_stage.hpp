#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "wellspring/core/detail/partition.hpp"
#include "wellspring/core/launch.hpp"
#include "wellspring/processes/hard_point.hpp"

namespace wellspring::processes {

/// A batch of points after the card's cuts and scales, in a device's memory.
struct HardPointsView {
  std::size_t size = 0;
  /// A slot's component, or Partition::dropped once it has failed a cut.
  std::uint32_t* components = nullptr;
  FinalState const* final_states = nullptr;
  physics::FourVector* momenta = nullptr;
  int legs = 0;
  /// Before the card's scale factors.
  HardScales* scales = nullptr;

  WS_INLINE bool is_live(std::size_t slot) const { return components[slot] != Partition::dropped; }
  WS_INLINE void drop(std::size_t slot) const { components[slot] = Partition::dropped; }
  /// Of a live slot.
  WS_INLINE HardPoint point(std::size_t slot) const {
    return {final_states[components[slot]], momenta + slot * legs};
  }
};

/// A user's own step between the card's cuts and the amplitudes. It is compiled in the user's
/// source, which must be named in wellspring_kernel_sources() to run on a GPU.
class UserStage {
 public:
  virtual ~UserStage() = default;
  virtual void apply(Device const& device, HardPointsView const& points) const = 0;
};

namespace detail {

template <class Cut>
struct ApplyCut {
  Cut passes;
  HardPointsView points;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    if (points.is_live(slot) && !passes(points.point(slot))) points.drop(slot);
  }
};

template <class Choice>
struct ApplyScales {
  Choice choose;
  HardPointsView points;

  WS_HOST_DEVICE void operator()(std::size_t slot) const {
    if (points.is_live(slot)) points.scales[slot] = choose(points.point(slot));
  }
};

template <template <class> class Kernel, class Function>
class FunctionStage final : public UserStage {
 public:
  explicit FunctionStage(Function const& function) : function_{function} {}

  void apply(Device const& device, HardPointsView const& points) const override {
    launch(device, points.size, Kernel<Function>{function_, points});
  }

 private:
  Function function_;
};

}  // namespace detail

/// From a struct with `WS_HOST_DEVICE bool operator()(HardPoint const&) const`, true to keep.
template <class Cut>
std::shared_ptr<UserStage const> user_cut(Cut const& passes) {
  return std::make_shared<detail::FunctionStage<detail::ApplyCut, Cut>>(passes);
}

/// From a struct with `WS_HOST_DEVICE HardScales operator()(HardPoint const&) const`. It takes the
/// place of the card's scales; the card's scale factors and variations still apply.
template <class Choice>
std::shared_ptr<UserStage const> user_scales(Choice const& choose) {
  return std::make_shared<detail::FunctionStage<detail::ApplyScales, Choice>>(choose);
}

}  // namespace wellspring::processes
