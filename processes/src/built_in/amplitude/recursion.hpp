#pragma once

#include <vector>

#include "colour.hpp"
#include "electroweak.hpp"
#include "graph.hpp"

namespace wellspring::processes {

/// What the Berends-Giele recursion (Nucl. Phys. B306 (1988) 759) gives for an amplitude.
struct Recursion {
  /// The closing terms of one helicity of the partons, for each colour flow.
  using Row = std::vector<std::vector<GraphTerm>>;

  Graph graph;
  /// Colour flows are in terms of these.
  std::vector<Parton> partons;
  std::vector<ColourChain> flows;
  /// The state of the electroweak current in each flow, where the flows tell those apart; else 0.
  std::vector<int> flow_states;
  Node::Kind closing = Node::Kind::amplitude;
  /// Only helicities that have a diagram. Neighbours share the most currents.
  std::vector<Row> rows;
  /// The amplitudes that each row gives for a flow, one for each state of what closes it.
  int states = 1;
  /// The values that hold both polarisations of the gluons for which rows have only the first.
  std::vector<int> turned;
  /// How many helicities have the square of each row.
  int multiplicity = 1;
};

/// The width in the propagators of the amplitude's tops.
double top_width_in(AmplitudeSpec const& spec, Model const& model);

/// Amplitudes come out multiplied by N for each quark line after the first, which makes every
/// coefficient whole, and without their factor (g^2 / 2)^(partons / 2 - 1). Those of gluons alone
/// are in the basis of `adjoint_colour_matrix`, which starts at parton 0, unless they are of
/// leading colour. The last `turned_gluons` are left to the kernel to turn.
Recursion run_recursion(AmplitudeSpec const& spec, Model const& model, int turned_gluons);

}  // namespace wellspring::processes
