#pragma once

#include <cstdint>

#include "wellspring/core/portability.hpp"

// The table into which observables are compiled. docs/architecture.md says how to add one.
namespace wellspring::physics {

/// The collections that an event offers. docs/observables.md defines them.
enum class Source : std::uint8_t {
  particles,
  visible,
  invisible,
  charged,
  hadronic,
  partons,
  leptons,
  bare_leptons,
  neutrinos,
  photons,
  tops,
  b_hadrons,
  c_hadrons,
  entries,      ///< All after the incoming ones, decayed or not.
  last_copies,  ///< Those of the entries that have no daughter with their own number.
  jets,
  bjets,
};

/// A step of an expression. Its operands are a, b and c. A condition is a number, 0 or 1. What an
/// event lacks is NaN, of which every function is NaN and every comparison false.
enum class Op : std::uint8_t {
  // Numbers of numbers.
  copy,
  add,
  subtract,
  multiply,
  divide,
  power,
  negate,
  abs,
  sqrt,
  log,
  log10,
  exp,
  sin,
  cos,
  min,
  max,
  hypot,
  azimuth_distance,
  less,
  less_equal,
  equal,
  unequal,
  both,
  either,
  negation,
  choose,  ///< b if a, else c

  // Numbers of an object, or of two.
  pt,
  energy,
  px,
  py,
  pz,
  momentum,
  rapidity,
  eta,
  phi,
  mass,
  mass2,
  mt,
  energy_fraction,
  momentum_fraction,
  id,
  charge,
  is_in,  ///< Whether a belongs to the source.
  dot,
  angle,
  pair_mt,
  along,
  across,
  differ,  ///< Whether a and b are not the same particle or jet.

  // Objects.
  fill_object,  ///< Every component is a.
  plus,
  minus,
  choose_object,
  keep_hardest,  ///< Replaces the result by a, if a is harder and comes after b.

  // Loops.
  loop,         ///< Runs the next `index` instructions with each member of the source as result.
  skip_unless,  ///< Ends the turn of the loop, or else the event.
  gather,       ///< Adds a to the working space.
  output,       ///< Hands a, b and c to the caller, as its output `index`.

  // These depend on no loop's member, and so stand outside all loops.
  boson,
  incoming,
  scattered_lepton,
  beam,
  nth_jet,
  count,
  q2,
  clear,  ///< Empties the working space.
  load,   ///< Fills it with the source. The next six use it up.
  cluster,
  thrust_shapes,
  transverse_shapes,
  tensor_shapes,
  tensor_axes,
  durham_rates,

  // These are in parsed expressions only. The compiler spells them with those above.
  constant,
  member,  ///< `this`
  collection,
  select,
  nth,
  sum_objects,
  sum_of,
  min_of,
  max_of,
  part,  ///< One of the results of a shape's instruction.
  dr,
  dr_y,
  dphi,
  deta,
  dy,
  pair_mass,
};

/// An object is its four-momentum, and its place in the event if it has one.
inline constexpr int object_registers = 5;

/// Where the results of Op::thrust_shapes start, among its registers.
enum ThrustPart {
  thrust_part,
  heavy_mass_part,
  light_mass_part,
  wide_broadening_part,
  narrow_broadening_part,
  total_broadening_part,
  hemisphere_count_part,
  thrust_axis_part,
};
/// Likewise for Op::transverse_shapes.
enum TransversePart {
  major_part,
  minor_part,
  major_axis_part,
  minor_axis_part = major_axis_part + object_registers,
};
/// Likewise for Op::tensor_shapes. Op::tensor_axes gives three objects.
enum TensorPart { c_parameter_part, d_parameter_part, sphericity_part, aplanarity_part };
/// Op::durham_rates gives y23 to y89.
inline constexpr int durham_parts = 7;

/// The registers that the results of a shape's instruction take.
WS_INLINE constexpr int shape_registers(Op op) {
  return op == Op::thrust_shapes       ? thrust_axis_part + object_registers
         : op == Op::transverse_shapes ? minor_axis_part + object_registers
         : op == Op::tensor_shapes     ? aplanarity_part + 1
         : op == Op::tensor_axes       ? 3 * object_registers
                                       : durham_parts;
}

/// The indices of Op::beam, after 0 and 1, for a lepton beam on a hadron beam.
inline constexpr int lepton_beam = 2, hadron_beam = 3;

/// CUDA reserves 1 kB of stack for each thread in any case, and these fit into it.
inline constexpr int max_registers = 80;
inline constexpr int max_loop_depth = 3;

struct alignas(16) Instruction {
  /// An operand that is not a register, but `constant`.
  static constexpr std::uint8_t immediate = 255;

  Op op;
  Source source;
  std::uint8_t result, a, b, c;
  std::uint16_t index;
  double constant;
};
static_assert(sizeof(Instruction) == 16);

}  // namespace wellspring::physics
