#pragma once

#include <vector>

#include "built_in/model.hpp"
#include "common/colour_lines.hpp"
#include "partons.hpp"
#include "table.hpp"

namespace wellspring::processes {

/// An amplitude, planned on the host as tables for the kernel.
struct Plan {
  PlanShape shape;
  std::vector<Leaf> leaves;
  std::vector<Step> steps;
  std::vector<Node> nodes;
  std::vector<Term> terms;
  /// That of a ColourSum.
  std::vector<double> colour_matrix;
  /// By colour flow, then by leg.
  std::vector<ColourLines> flow_lines;
};

/// The plan gives the square, summed over final and averaged over initial helicities and colours,
/// at alpha_s = 1, without CKM element or symmetry factor.
///
/// Helicities are split into passes of at most `pass_slots` slots, where that is possible.
/// Smaller passes repeat some work, but let more events share a GPU's fast memory.
Plan plan_amplitude(AmplitudeSpec const& spec, Model const& model, int pass_slots);

Kinds kinds_needed(Plan const& plan);

}  // namespace wellspring::processes
