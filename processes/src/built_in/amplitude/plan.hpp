#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "built_in/model.hpp"
#include "spec.hpp"
#include "table.hpp"

namespace wellspring::processes {

/// A leg's colour and anticolour lines, numbered from 1; 0 for none.
using ColourLines = std::array<std::uint8_t, 2>;

/// An amplitude, planned on the host as tables for the kernel.
struct Plan {
  PlanShape shape;
  std::vector<Leaf> leaves;
  std::vector<Step> steps;
  std::vector<Node> nodes;
  std::vector<Term> terms;
  /// [j * flow_count + i] for j >= i, with the elements off the diagonal doubled.
  std::vector<double> colour_matrix;
  /// By colour flow, then by leg.
  std::vector<ColourLines> flow_lines;
};

/// The plan gives the square, summed over final and averaged over initial helicities and colours,
/// at alpha_s = 1, without CKM element or symmetry factor.
///
/// Helicities are split into passes of at most `pass_slots` currents, where that is possible.
/// Smaller passes repeat some work, but let more events share a GPU's fast memory.
Plan plan_amplitude(AmplitudeSpec const& spec, Model const& model, int pass_slots);

/// The power of alpha_s in the square.
int strong_power(AmplitudeSpec const& spec);

}  // namespace wellspring::processes
