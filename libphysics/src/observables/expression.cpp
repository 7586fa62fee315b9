#include "wellspring/physics/detail/expression.hpp"

#include <cmath>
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

std::optional<int> mass_dimension(Term const& number) {
  auto const of = [&](std::size_t i) { return mass_dimension(*number.arguments[i]); };
  // A constant takes the unit of what it stands beside.
  auto const common = [&](std::size_t i, std::size_t j) -> std::optional<int> {
    auto const a = of(i), b = of(j);
    if (number.arguments[i]->op == Op::constant) return b;
    return number.arguments[j]->op == Op::constant || a == b ? a : std::nullopt;
  };
  auto const raised = [&](double power) -> std::optional<int> {
    auto const base = of(0);
    if (!base || !(std::abs(*base * power) < 10) || std::fmod(*base * power, 1) != 0) return {};
    return static_cast<int>(*base * power);
  };
  switch (number.op) {
    case Op::pt:
    case Op::energy:
    case Op::px:
    case Op::py:
    case Op::pz:
    case Op::momentum:
    case Op::mass:
    case Op::mt:
    case Op::pair_mt:
    case Op::pair_mass:
    case Op::along:
    case Op::across:
      return 1;
    case Op::mass2:
    case Op::dot:
    case Op::q2:
      return 2;
    case Op::abs:
    case Op::negate:
      return of(0);
    case Op::sum_of:
    case Op::min_of:
    case Op::max_of:
      return of(1);
    case Op::add:
    case Op::subtract:
    case Op::min:
    case Op::max:
      return common(0, 1);
    case Op::choose:
      return common(1, 2);
    case Op::multiply:
    case Op::divide: {
      auto const a = of(0), b = of(1);
      return a && b ? std::optional{number.op == Op::multiply ? *a + *b : *a - *b} : std::nullopt;
    }
    case Op::sqrt:
      return raised(0.5);
    case Op::power:
      return number.arguments[1]->op == Op::constant ? raised(number.arguments[1]->number)
                                                     : std::nullopt;
    default:
      return 0;
  }
}

}  // namespace wellspring::physics
