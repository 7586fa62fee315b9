#pragma once

#include <array>
#include <string>
#include <vector>

#include "wellspring/processes/hard_point.hpp"
#include "wellspring/processes/settings.hpp"

namespace wellspring::processes {

/// The particles that a name, such as "u~" or "j", stands for.
using Choices = std::vector<int>;

/// What a line says of the decay of a top or an antitop.
struct DecayLine {
  /// The final particles, in the order in which they are named. None if it is stable.
  std::vector<Choices> products;
  /// False for "t > b e+ ve".
  bool names_w = false;
};

/// A process line whose names are known, and suit the beams.
struct ProcessLine {
  std::string text;
  std::array<Choices, 2> incoming;
  /// Before any decay.
  std::vector<Choices> outgoing;
  /// Of the top, and of the antitop.
  std::array<DecayLine, 2> decays = {};
  /// What the W or Z among the outgoing particles decays to; empty if there is no such decay.
  std::vector<Choices> boson_products = {};

  /// Throws InputError with the problem, and with what can be computed.
  [[noreturn]] void refuse(std::string const& problem) const;
};

ProcessLine parse_process_line(std::string const& text, BeamType beams, int flavours);

}  // namespace wellspring::processes
