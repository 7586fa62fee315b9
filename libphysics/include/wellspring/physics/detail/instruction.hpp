#pragma once

#include <cstdint>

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
  beam,
  nth_jet,
  count,
  clear,  ///< Empties the working space.
  load,   ///< Fills it with the source. The next five use it up.
  cluster,
  thrust_shapes,
  transverse_shapes,
  tensor_shapes,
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

/// The results of Op::thrust_shapes.
enum ThrustPart {
  thrust_part,
  heavy_mass_part,
  light_mass_part,
  wide_broadening_part,
  narrow_broadening_part,
  total_broadening_part,
  hemisphere_count_part,
};
/// The results of Op::tensor_shapes.
enum TensorPart { c_parameter_part, d_parameter_part, sphericity_part, aplanarity_part };

/// The most results of a shape's instruction. Op::durham_rates has y23 to y89.
inline constexpr int shape_registers = 7;
/// An object is its four-momentum, and its place in the event if it has one.
inline constexpr int object_registers = 5;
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
