#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "scanner.hpp"
#include "vocabulary.hpp"

namespace wellspring::physics {

/// A part of an expression, and where its text starts.
struct Parsed {
  Expression term;
  std::size_t place;
};

/// Makes the terms of operators and functions, and fails for arguments of the wrong type.
class Calls {
 public:
  explicit Calls(Scanner const& scanner) : scanner_{scanner} {}

  Expression const& as(ValueType type, Parsed const& value) const;

  /// `op` is one from add to power.
  Expression arithmetic(Op op, Parsed const& left, Parsed const& right) const;
  /// collection[rank], or collection[condition].
  Expression subscript(Parsed const& members, Parsed const& inside) const;
  /// `rank` counts from 1.
  Expression nth(Expression const& members, double rank, std::size_t place) const;
  Expression call(Function const& function, std::size_t place,
                  std::vector<Parsed> const& arguments) const;
  /// The entries that have one of the PDG numbers.
  static Expression particles_numbered(std::vector<int> const& ids);

  /// The member of a collection: `this`.
  static Expression member_of(Expression const& members);
  /// Whether the function's second argument is about a member of its first.
  static bool ranges_over_members(Function const& function, Parsed const& first);

 private:
  Expression quantity(Function const& function, Parsed const& argument) const;
  Expression special(std::string_view name, std::size_t place,
                     std::vector<Parsed> const& arguments) const;
  Expression choice(std::vector<Parsed> const& arguments) const;
  Expression without(Parsed const& members, Parsed const& others) const;
  void count_arguments(std::string_view name, std::size_t place, std::size_t given,
                       std::size_t least, std::size_t most) const;

  Scanner const& scanner_;
};

}  // namespace wellspring::physics
