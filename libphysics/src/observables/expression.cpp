#include "wellspring/physics/expression.hpp"

#include <utility>

namespace wellspring::physics {

Expression make_term(Op op, ValueType type, std::vector<Expression> arguments, double number,
                     Source source) {
  int size = 1;
  for (Expression const& argument : arguments) size += argument->size;
  return std::make_shared<Term const>(Term{op, type, std::move(arguments), number, source, size});
}

Expression make_constant(double value) {
  return make_term(Op::constant, ValueType::number, {}, value);
}

Expression make_count(Expression const& collection) {
  return make_term(Op::count, ValueType::number, {collection});
}

Source source_of(Term const& collection) {
  return collection.op == Op::select ? source_of(*collection.arguments[0]) : collection.source;
}

}  // namespace wellspring::physics
