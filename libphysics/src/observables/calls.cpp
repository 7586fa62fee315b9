#include "calls.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace wellspring::physics {
namespace {

using enum ValueType;

char const* words_for(ValueType type) {
  constexpr char const* words[] = {"a number", "a condition", "an object", "a collection"};
  return words[static_cast<int>(type)];
}

char const* way_out(ValueType wanted, ValueType found) {
  if (wanted == condition && found == number) return "; compare it, as in pt(jet1) > 30";
  if (wanted == number && found == condition) return "; if(condition, 1, 0) makes a number of it";
  if (wanted == number && found == object) return "; take a quantity of it, as in pt(jet1)";
  if (wanted == number && found == collection) return "; take count(...) or ht(...) of it";
  if (wanted == object && found == collection) {
    return "; take one, as in jets[1], their sum, as in sum(jets), or each, as in "
           "all(jets, pt > 30)";
  }
  return "";
}

Expression select(Expression const& members, Expression const& test) {
  return make_term(Op::select, collection, {members, test});
}

Expression negation(Expression const& test) { return make_term(Op::negation, condition, {test}); }

/// Whether the object is one entry of the event, and so has a PDG number.
bool is_particle(Term const& term) {
  if (term.op == Op::choose_object) {
    auto const& other = *term.arguments[2];
    return is_particle(*term.arguments[1]) && (other.op == Op::fill_object || is_particle(other));
  }
  if (term.op == Op::nth) return source_of(*term.arguments[0]) < Source::jets;
  return term.op == Op::member && term.source < Source::jets;
}

double folded(Op op, double a, double b) {
  if (op == Op::add) return a + b;
  if (op == Op::subtract) return a - b;
  if (op == Op::multiply) return a * b;
  return op == Op::divide ? a / b : std::pow(a, b);
}

}  // namespace

Expression const& Calls::as(ValueType type, Parsed const& value) const {
  ValueType const found = value.term->type;
  if (found == type) return value.term;
  scanner_.fail(value.place, fmt::format("this is {}, where {} is wanted{}", words_for(found),
                                         words_for(type), way_out(type, found)));
}

Expression Calls::member_of(Expression const& members) {
  return make_term(Op::member, object, {}, 0, source_of(*members));
}

Expression Calls::arithmetic(Op op, Parsed const& left, Parsed const& right) const {
  ValueType const type = left.term->type;
  if (op == Op::subtract && type == collection) return without(left, right);
  if ((op == Op::add || op == Op::subtract) && (type == object || type == collection)) {
    return make_term(op == Op::add ? Op::plus : Op::minus, object,
                     {as(object, left), as(object, right)});
  }
  Expression const &a = as(number, left), &b = as(number, right);
  if (a->op != Op::constant || b->op != Op::constant) return make_term(op, number, {a, b});
  double const value = folded(op, a->number, b->number);
  if (!std::isfinite(value)) scanner_.fail(left.place, "this is not a finite number");
  return make_constant(value);
}

Expression Calls::without(Parsed const& members, Parsed const& others) const {
  Term const& taken = *as(collection, others);
  if (taken.op != Op::collection) {
    scanner_.fail(others.place,
                  "a selection cannot be taken away; select the rest, as in jets[not pt > 30]");
  }
  if ((taken.source < Source::jets) != (source_of(*members.term) < Source::jets)) {
    scanner_.fail(others.place,
                  "jets and particles have no member in common; select by distance, as in "
                  "jets[dr(this, leptons) > 0.4]");
  }
  return select(members.term, negation(make_term(Op::is_in, condition, {member_of(members.term)}, 0,
                                                 taken.source)));
}

Expression Calls::nth(Expression const& members, double rank, std::size_t place) const {
  if (rank < 1 || rank > max_rank || rank != std::floor(rank)) {
    scanner_.fail(place,
                  fmt::format("a rank is a whole number from 1, the hardest, to {}", max_rank));
  }
  return make_term(Op::nth, object, {members}, rank - 1);
}

Expression Calls::subscript(Parsed const& members, Parsed const& inside) const {
  if (inside.term->op == Op::constant) return nth(members.term, inside.term->number, inside.place);
  return select(members.term, as(condition, inside));
}

Expression Calls::particles_numbered(std::vector<int> const& ids) {
  Expression const entries = make_term(Op::collection, collection, {}, 0, Source::entries);
  Expression const member = member_of(entries);
  Expression matches;
  for (int const id : ids) {
    Expression const one =
        make_term(Op::equal, condition, {make_term(Op::id, number, {member}), make_constant(id)});
    matches = matches ? make_term(Op::either, condition, {matches, one}) : one;
  }
  return select(select(entries, matches),
                make_term(Op::is_in, condition, {member}, 0, Source::last_copies));
}

bool Calls::ranges_over_members(Function const& function, Parsed const& first) {
  return function.form == Form::special && first.term->type == collection;
}

void Calls::count_arguments(std::string_view name, std::size_t place, std::size_t given,
                            std::size_t least, std::size_t most) const {
  if (given >= least && given <= most) return;
  std::string const wanted =
      least == most ? std::to_string(least) : fmt::format("{} or {}", least, most);
  scanner_.fail(place, fmt::format("'{}' takes {} argument{}, and is given {}", name, wanted,
                                   most > 1 ? "s" : "", given));
}

Expression Calls::call(Function const& function, std::size_t place,
                       std::vector<Parsed> const& arguments) const {
  if (function.form == Form::special) return special(function.name, place, arguments);
  bool const is_pair = function.form == Form::of_pair || function.form == Form::distance;
  count_arguments(function.name, place, arguments.size(), is_pair ? 2 : 1,
                  is_pair || function.op == Op::mt ? 2 : 1);
  Parsed const &first = arguments.front(), &last = arguments.back();
  if (function.form == Form::of_number) return make_term(function.op, number, {as(number, first)});
  if (function.form == Form::shape || function.form == Form::axis) {
    return make_term(Op::part, function.form == Form::axis ? object : number,
                     {make_term(function.op, number, {as(collection, first)})}, function.part);
  }
  if (arguments.size() == 1) return quantity(function, first);
  auto const side = [&](Parsed const& value) {
    bool const is_many = function.form == Form::distance && value.term->type == collection;
    return is_many ? value.term : as(object, value);
  };
  return make_term(function.op == Op::mt ? Op::pair_mt : function.op, number,
                   {side(first), side(last)});
}

Expression Calls::quantity(Function const& function, Parsed const& argument) const {
  // Only the sum's mass can be meant. pt(jets) might be of the sum, or of each.
  if (argument.term->type == collection && (function.op == Op::mass || function.op == Op::mass2)) {
    return make_term(function.op, number, {make_term(Op::sum_objects, object, {argument.term})});
  }
  Expression const& one = as(object, argument);
  if ((function.op == Op::id || function.op == Op::charge) && !is_particle(*one)) {
    scanner_.fail(argument.place,
                  fmt::format("only a single particle has '{}', and no jet or sum", function.name));
  }
  return make_term(function.op, number, {one});
}

Expression Calls::special(std::string_view name, std::size_t place,
                          std::vector<Parsed> const& arguments) const {
  auto const takes = [&](std::size_t least, std::size_t most) {
    count_arguments(name, place, arguments.size(), least, most);
  };
  if (name == "if") {
    takes(2, 3);
    return choice(arguments);
  }
  bool const takes_one = name == "count" || name == "ht";
  takes(takes_one || name == "sum" ? 1 : 2, takes_one ? 1 : 2);
  Parsed const &first = arguments.front(), &last = arguments.back();
  bool const is_extreme = name == "min" || name == "max";
  if (is_extreme && first.term->type != collection) {
    return make_term(name == "min" ? Op::min : Op::max, number,
                     {as(number, first), as(number, last)});
  }
  Expression const& members = as(collection, first);
  if (name == "count") return make_count(members);
  if (name == "ht") {
    return make_term(Op::sum_of, number,
                     {members, make_term(Op::pt, number, {member_of(members)})});
  }
  if (arguments.size() == 1) return make_term(Op::sum_objects, object, {members});
  if (name == "sum") return make_term(Op::sum_of, number, {members, as(number, last)});
  if (is_extreme) {
    return make_term(name == "min" ? Op::min_of : Op::max_of, number, {members, as(number, last)});
  }
  Expression const& test = as(condition, last);
  Expression const found = make_count(select(members, name == "all" ? negation(test) : test));
  return make_term(name == "all" ? Op::equal : Op::unequal, condition, {found, make_constant(0)});
}

Expression Calls::choice(std::vector<Parsed> const& arguments) const {
  constexpr double absent = std::numeric_limits<double>::quiet_NaN();
  ValueType const type = arguments[1].term->type == object ? object : number;
  Expression const otherwise =
      arguments.size() == 3
          ? as(type, arguments[2])
          : make_term(type == object ? Op::fill_object : Op::constant, type, {}, absent);
  return make_term(type == object ? Op::choose_object : Op::choose, type,
                   {as(condition, arguments[0]), as(type, arguments[1]), otherwise});
}

}  // namespace wellspring::physics
