#pragma once

#include <cstddef>
#include <vector>

#include "event_builder.hpp"

namespace wellspring::processes {

/// The colour flows of one group of subprocesses.
struct GroupFlows {
  int count;
  /// By flow, and then by leg.
  std::vector<ColourLines> lines;
};

/// Owns the device's memory that ColourFlows points to.
class FlowTables {
 public:
  FlowTables(Device const& device, std::vector<GroupFlows> const& groups)
      : ranges_{device}, lines_{device}, squares_{device} {
    std::vector<ColourFlows::Range> ranges;
    std::vector<ColourLines> lines;
    for (GroupFlows const& group : groups) {
      ranges.push_back({static_cast<int>(lines.size()), group.count});
      lines.insert(lines.end(), group.lines.begin(), group.lines.end());
      most_flows_ = larger(most_flows_, group.count);
    }
    ranges_.assign(ranges);
    lines_.assign(lines);
  }

  int most_flows() const { return most_flows_; }

  /// Room for ColourFlows::squares, which the caller fills.
  double* squares_of(std::size_t points) {
    squares_.resize(points * most_flows_);
    return squares_.data();
  }

  ColourFlows view() const { return {ranges_.data(), lines_.data(), squares_.data(), most_flows_}; }

 private:
  Buffer<ColourFlows::Range> ranges_;
  Buffer<ColourLines> lines_;
  Buffer<double> squares_;
  int most_flows_ = 1;
};

}  // namespace wellspring::processes
