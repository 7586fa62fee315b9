#pragma once

#include <span>
#include <string_view>

#include "wellspring/physics/detail/expression.hpp"

// The names of the language.
namespace wellspring::physics {

/// What a function takes.
enum class Form {
  of_number,  ///< f(number)
  of_object,  ///< f(object), or the bare name for the member of a selection
  of_pair,    ///< f(object, object)
  distance,   ///< The same, or the smallest over the members of one or two collections
  shape,      ///< f(collection), or the bare name for the visible particles
  axis,       ///< The same, for a direction
  special,    ///< Several forms: see Calls::special.
};

struct Function {
  std::string_view name;
  Form form;
  Op op = Op::copy;
  /// Which result of its instruction a shape is.
  int part = 0;
};

std::span<Function const> functions();
Function const* find_function(std::string_view name);

/// The collections, objects and numbers that every expression may use.
ExpressionParser::Names const& built_in_names();

/// The known name that is spelt most like `name`. `defined` are the user's own.
std::string nearest_name(std::string_view name, ExpressionParser::Names const& defined);

}  // namespace wellspring::physics
