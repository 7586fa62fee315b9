#pragma once

#include <vector>

#include "colour.hpp"
#include "electroweak.hpp"
#include "graph.hpp"

namespace wellspring::processes {

/// What the Berends-Giele recursion (Nucl. Phys. B306 (1988) 759) gives for an amplitude.
struct Recursion {
  /// One helicity's closing terms, for each colour flow.
  using Row = std::vector<std::vector<GraphTerm>>;

  Graph graph;
  /// The leg of each parton. Colour flows are in terms of partons.
  std::vector<int> parton_legs;
  std::vector<ColourChain> flows;
  /// Only helicities that have a diagram. Neighbours share the most currents.
  std::vector<Row> rows;
};

/// Amplitudes come out multiplied by N for each quark line after the first, which makes every
/// coefficient whole, and without their factor (g^2 / 2)^(partons / 2 - 1).
Recursion run_recursion(AmplitudeSpec const& spec, ElectroweakCurrent const& current);

}  // namespace wellspring::processes
