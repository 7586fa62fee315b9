#pragma once

#include <string>
#include <vector>

#include "wellspring/physics/detail/expression.hpp"

namespace wellspring::physics {

/// One thing for a program to do with each event.
struct Statement {
  /// The setting that it comes from, for messages.
  std::string key;
  /// The event ends unless it holds. A statement has either this or values.
  Expression condition = nullptr;
  /// Up to three numbers, which the caller gets as its output `output`.
  std::vector<Expression> values = {};
  int output = 0;
  /// A collection, to have the values for each of its members.
  Expression each = nullptr;
};

/// A table that `evaluate` runs on any device. What statements share is computed once.
struct ObservableProgram {
  static constexpr std::size_t max_instructions = 60'000;

  std::vector<Instruction> instructions;
  bool has_jets = false, has_shapes = false;

  /// The working space that it needs for each of an event's particles.
  int clusters_a_particle() const { return (has_jets ? 1 : 0) + (has_shapes ? 1 : 0); }
  /// Whether it uses the beams' energies.
  bool needs_beams() const;
};

/// Jets are made of the collection `jet_particles`. Throws InputError for a statement that is too
/// involved, or if that collection needs jets itself.
ObservableProgram compile_observables(std::vector<Statement> const& statements,
                                      Expression const& jet_particles);

}  // namespace wellspring::physics
