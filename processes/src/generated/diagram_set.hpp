#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/process_view.hpp"
#include "groups.hpp"
#include "wellspring/processes/generated/diagram_kernel.hpp"

namespace wellspring::processes::generated {

/// Some points of one group, in a device's memory.
struct GroupPoints {
  std::size_t group;
  /// [slot * stride + leg]
  physics::FourVector const* momenta;
  int stride;
  Span<std::uint32_t const> slots;
};

/// On their mass shells, but with no relation among them that could make an amplitude vanish.
std::vector<FourVector> unrelated_momenta(Group const& group, std::size_t points);

/// The groups' diagrams on a device. Each point and helicity has a thread, first in the generated
/// kernels and then in the colour sum.
class DiagramSet {
 public:
  /// The groups must outlive it. Points are taken in pieces whose partial amplitudes fit in
  /// `workspace_bytes`, which changes no result; 0 suits the device.
  DiagramSet(Device const& device, std::span<Group const> groups, ModelValues const& values,
             std::size_t workspace_bytes = 0);

  /// Of those that do not vanish.
  std::size_t helicity_count(std::size_t group) const { return tables_[group].helicities.size(); }

  /// Fills [slot * most_terms + term], summed over helicities and colours, at alpha_s = 1.
  void square(GroupPoints const& points, double* squares, int most_terms);
  /// Fills [slot * most_flows + flow] with the flows' squares at leading colour. With taus, all
  /// flows come once for each choice of their helicities, which has a bit a tau.
  void weigh_flows(GroupPoints const& points, ProcessView const& process, BatchView const& batch,
                   double* odds, int most_flows);

 private:
  struct Tables {
    Buffer<std::uint32_t> helicities;
    Buffer<int> powers;
    Buffer<double> colour_tiles;
    /// For each partial amplitude, the norm of its flow if it is a leading one, and else 0.
    Buffer<double> leading_norms;
  };

  std::vector<std::uint32_t> live_helicities(std::size_t index);
  /// Calls `use(batch)` for each piece, once its partial amplitudes are under way.
  template <class Use>
  void in_pieces(GroupPoints const& points, Use const& use);

  Device device_;
  std::span<Group const> groups_;
  bool has_spacelike_widths_;
  std::size_t workspace_bytes_;
  Buffer<Complex> constants_{device_};
  std::vector<Tables> tables_;
  Buffer<Complex> partials_{device_};
  Buffer<double> helicity_terms_{device_};
};

}  // namespace wellspring::processes::generated
