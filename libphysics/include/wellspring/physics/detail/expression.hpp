#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/physics/detail/instruction.hpp"

// The language of cuts, scales and histograms: see docs/observables.md.
namespace wellspring::physics {

inline constexpr std::size_t max_expression_length = 1000;
inline constexpr int max_expression_nesting = 32;
/// Of terms, with every defined name written out.
inline constexpr int max_expression_size = 2000;
/// The last rank that can be asked for, as in `jet99`.
inline constexpr int max_rank = 99;

enum class ValueType { number, condition, object, collection };

struct Term;
/// A checked tree. Its terms never change, and may be shared.
using Expression = std::shared_ptr<Term const>;

struct Term {
  Op op;
  ValueType type;
  /// A comparison is always less or less_equal: `a > b` is stored as `b < a`.
  std::vector<Expression> arguments;
  /// A constant's value, a rank or beam from 0, or the index of a part.
  double number = 0;
  Source source = Source::particles;
  /// The terms in this tree.
  int size = 1;
};

Expression make_term(Op op, ValueType type, std::vector<Expression> arguments = {},
                     double number = 0, Source source = Source::particles);
Expression make_constant(double value);
/// The number of members of a collection.
Expression make_count(Expression const& collection);

/// The source from which a collection is selected.
Source source_of(Term const& collection);

/// The power of GeV in a number's unit; nothing if it has no plain one.
std::optional<int> mass_dimension(Term const& number);

/// Whether `matches(Term const&)` holds anywhere in the tree.
template <class Predicate>
bool has_term(Term const& term, Predicate const& matches) {
  if (matches(term)) return true;
  for (Expression const& argument : term.arguments) {
    if (has_term(*argument, matches)) return true;
  }
  return false;
}

/// Parses expressions, with the built-in names and those that are defined.
///
/// Both functions throw InputError for a mistake. The message starts with `key`, the setting that
/// the text comes from, and shows the place and, for an unknown name, the nearest known one.
class ExpressionParser {
 public:
  /// Takes "name = expression".
  void define(std::string_view text, std::string_view key);

  /// With `each`, a collection, the expression is about one of its members.
  Expression parse(std::string_view text, ValueType type, std::string_view key,
                   Expression const& each = nullptr) const;

  using Names = std::map<std::string, Expression, std::less<>>;

 private:
  Names defined_;
};

}  // namespace wellspring::physics
