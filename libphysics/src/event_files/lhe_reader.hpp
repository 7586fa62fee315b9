#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lhe_blocks.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::physics {

/// Reads a Les Houches file twice: first for the number of events and the sums of their weights,
/// which the header of an output needs, and then for the events.
class LheReader final : public EventReader {
 public:
  explicit LheReader(std::string const& path, ReadFor purpose = ReadFor::shower);

  HostEvents read(std::size_t count) override;

 private:
  void survey();
  void choose_variations(std::vector<std::string> const& names, std::uint64_t events);
  void name_variations();
  void read_event(HostEvents& events);
  void read_variations(Span<double> weights, std::string& fault);

  LheBlocks blocks_;
  LheBlock block_;
  std::vector<Particle> lines_;
  /// The variations' names in the file.
  std::vector<std::string> ids_;
  /// Of each of those, among an event's weights.
  std::map<std::string, std::size_t> places_;
  /// Whether the events have our numbers, each a new one.
  bool keeps_numbers_ = false;
  std::uint64_t next_event_ = 0;
};

}  // namespace wellspring::physics
