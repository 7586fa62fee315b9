#pragma once

#include <array>
#include <string>
#include <vector>

#include "wellspring/processes/hard_point.hpp"
#include "wellspring/processes/settings.hpp"

namespace wellspring::processes {

inline constexpr int max_hadronic_jets = 4;
inline constexpr int max_jets = 5;

/// The particles that a name, such as "u~" or "j", stands for.
using Choices = std::vector<int>;

/// A process line whose names are known, and suit the beams.
struct ProcessLine {
  std::string text;
  std::array<Choices, 2> incoming;
  std::vector<Choices> outgoing;

  /// Throws InputError with the problem, and with what can be computed.
  [[noreturn]] void refuse(std::string const& problem) const;
};

ProcessLine parse_process_line(std::string const& text, BeamType beams, int flavours);

}  // namespace wellspring::processes
