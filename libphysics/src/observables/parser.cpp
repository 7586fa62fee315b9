#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "calls.hpp"
#include "wellspring/core/detail/edit_distance.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/particle_table.hpp"

namespace wellspring::physics {
namespace {

using enum ValueType;
using Names = ExpressionParser::Names;

struct Comparison {
  std::string_view sign;
  Op op;
  bool is_reversed;
};

constexpr Comparison comparisons[] = {{"<=", Op::less_equal, false}, {">=", Op::less_equal, true},
                                      {"==", Op::equal, false},      {"!=", Op::unequal, false},
                                      {"<", Op::less, false},        {">", Op::less, true}};

bool is_keyword(std::string_view name) { return name == "and" || name == "or" || name == "not"; }

std::string_view nearest_particle(std::string_view name) {
  std::vector<std::string_view> names;
  for (auto const& species : pdg::species_table()) {
    names.push_back(species.name);
    if (!species.antiparticle_name.empty()) names.push_back(species.antiparticle_name);
  }
  // The likeliest mistake is to leave out the charge.
  return *std::ranges::min_element(names, {}, [name](std::string_view known) {
    return std::pair{edit_distance(name, known), !known.starts_with(name)};
  });
}

/// Recursive descent, with a function for each level of precedence, the loosest first.
class Parser {
 public:
  Parser(std::string_view text, std::string_view key, Names const& defined)
      : scanner_{text, key}, calls_{scanner_}, defined_{defined} {}

  Expression whole(ValueType type, Expression const& each) {
    if (each) member_ = Calls::member_of(each);
    return calls_.as(type, to_the_end());
  }

  std::pair<std::string, Expression> definition() {
    std::size_t const place = scanner_.place();
    std::string const name = scanner_.take_name();
    if (name.empty() || scanner_.is_next("==") || !scanner_.take("=")) {
      scanner_.fail(place, "a definition reads 'name = expression'");
    }
    if (is_keyword(name) || name == "this" || find_function(name) || find_value(name) ||
        ranked_collection(name)) {
      scanner_.fail(place, fmt::format("'{}' has a meaning already", excerpt(name)));
    }
    return {name, to_the_end().term};
  }

 private:
  Parsed to_the_end() {
    Parsed result = disjunction();
    if (!scanner_.at_end()) scanner_.fail_to_find("an operator or the end");
    return result;
  }

  Parsed checked(Expression term, std::size_t place) const {
    if (term->size > max_expression_size) {
      scanner_.fail(place, fmt::format("with its names written out, this has over {} terms",
                                       max_expression_size));
    }
    return {std::move(term), place};
  }

  /// Parses a part that lies one level deeper, and is about `member`.
  Parsed nested(Parsed (Parser::*part)(), Expression member) {
    if (++depth_ > max_expression_nesting) {
      scanner_.fail(scanner_.place(),
                    fmt::format("this is nested over {} deep", max_expression_nesting));
    }
    std::swap(member_, member);
    Parsed result = (this->*part)();
    member_ = std::move(member);
    --depth_;
    return result;
  }

  void expect(std::string_view sign) {
    if (!scanner_.take(sign)) scanner_.fail_to_find(fmt::format("'{}'", sign));
  }

  Parsed joined(Op op, Parsed const& left, Parsed const& right) const {
    return checked(
        make_term(op, condition, {calls_.as(condition, left), calls_.as(condition, right)}),
        left.place);
  }

  Parsed disjunction() {
    Parsed left = conjunction();
    while (scanner_.take_keyword("or")) left = joined(Op::either, left, conjunction());
    return left;
  }

  Parsed conjunction() {
    Parsed left = negation();
    while (scanner_.take_keyword("and")) left = joined(Op::both, left, negation());
    return left;
  }

  Parsed negation() {
    std::size_t const place = scanner_.place();
    if (!scanner_.take_keyword("not")) return comparison();
    Parsed const test = nested(&Parser::negation, member_);
    return checked(make_term(Op::negation, condition, {calls_.as(condition, test)}), place);
  }

  /// a < b < c is a < b and b < c.
  Parsed comparison() {
    Parsed left = sum();
    Parsed chain{nullptr, left.place};
    for (;;) {
      auto const* const found = std::ranges::find_if(
          comparisons, [&](Comparison const& known) { return scanner_.take(known.sign); });
      if (found == std::end(comparisons)) return chain.term ? chain : left;
      Parsed const right = sum();
      std::vector sides{calls_.as(number, left), calls_.as(number, right)};
      if (found->is_reversed) std::swap(sides[0], sides[1]);
      Parsed const link = checked(make_term(found->op, condition, std::move(sides)), left.place);
      chain = chain.term ? joined(Op::both, chain, link) : link;
      left = right;
    }
  }

  Parsed operation(Op op, Parsed const& left, Parsed const& right) const {
    return checked(calls_.arithmetic(op, left, right), left.place);
  }

  Parsed sum() {
    Parsed left = product();
    for (bool adds = false; (adds = scanner_.take("+")) || scanner_.take("-");) {
      left = operation(adds ? Op::add : Op::subtract, left, product());
    }
    return left;
  }

  Parsed product() {
    Parsed left = signed_power();
    for (bool times = false; (times = scanner_.take("*")) || scanner_.take("/");) {
      left = operation(times ? Op::multiply : Op::divide, left, signed_power());
    }
    return left;
  }

  Parsed signed_power() {
    std::size_t const place = scanner_.place();
    if (scanner_.take("+"))
      return {calls_.as(number, nested(&Parser::signed_power, member_)), place};
    if (scanner_.take("-")) {
      Expression const value = calls_.as(number, nested(&Parser::signed_power, member_));
      if (value->op == Op::constant) return {make_constant(-value->number), place};
      return checked(make_term(Op::negate, number, {value}), place);
    }
    Parsed base = subscripted();
    if (!scanner_.take("^") && !scanner_.take("**")) return base;
    return operation(Op::power, base, nested(&Parser::signed_power, member_));
  }

  Parsed subscripted() {
    Parsed value = primary();
    while (scanner_.take("[")) {
      Parsed const inside =
          nested(&Parser::disjunction, Calls::member_of(calls_.as(collection, value)));
      expect("]");
      value = checked(calls_.subscript(value, inside), value.place);
    }
    return value;
  }

  Parsed primary() {
    std::size_t const place = scanner_.place();
    if (scanner_.take("(")) {
      Parsed const inside = nested(&Parser::disjunction, member_);
      expect(")");
      return {inside.term, place};
    }
    if (auto const value = scanner_.take_number()) return {make_constant(*value), place};
    std::string const name = scanner_.take_name();
    if (name.empty()) scanner_.fail_to_find("a name or a number");
    if (is_keyword(name)) scanner_.fail(place, "a name or a number is wanted here");
    if (name == "particles" && scanner_.take("(")) return checked(particle_list(), place);
    if (Function const* function = find_function(name))
      return checked(call(*function, place), place);
    Parsed value = checked(named(name, place), place);
    if (scanner_.is_next("(")) scanner_.fail(place, fmt::format("'{}' is no function", name));
    return value;
  }

  Expression call(Function const& function, std::size_t place) {
    std::vector<Parsed> arguments;
    if (scanner_.take("(")) {
      do {
        bool const ranges =
            !arguments.empty() && Calls::ranges_over_members(function, arguments[0]);
        arguments.push_back(
            nested(&Parser::disjunction, ranges ? Calls::member_of(arguments[0].term) : member_));
      } while (scanner_.take(","));
      expect(")");
    } else if (function.form == Form::shape || function.form == Form::axis) {
      arguments.push_back({find_value("visible"), place});
    } else if (function.form == Form::of_object && member_) {
      arguments.push_back({member_, place});
    } else {
      scanner_.fail(place, fmt::format("'{0}' must say of what, as in {0}({1})", function.name,
                                       function.form == Form::of_object ? "lepton1" : "..."));
    }
    return calls_.call(function, place, arguments);
  }

  Expression particle_list() {
    std::vector<int> ids;
    do {
      std::size_t const place = scanner_.place();
      std::string const word = scanner_.take_particle();
      if (word.empty()) scanner_.fail_to_find("a particle's name or PDG number");
      if (auto const id = parse_real(word)) {
        if (*id == 0 || *id != std::floor(*id) || std::abs(*id) > 2e9) {
          scanner_.fail(place, fmt::format("'{}' is no PDG number", excerpt(word)));
        }
        ids.push_back(static_cast<int>(*id));
      } else if (auto const known = pdg::id_of_name(word)) {
        ids.push_back(*known);
      } else {
        scanner_.fail(place, fmt::format("unknown particle '{}'; did you mean '{}'? A PDG number "
                                         "does as well",
                                         excerpt(word), nearest_particle(word)));
      }
    } while (scanner_.take(","));
    expect(")");
    return Calls::particles_numbered(ids);
  }

  Expression find_value(std::string_view name) const {
    for (Names const* names : {&defined_, &built_in_names()}) {
      if (auto const found = names->find(name); found != names->end()) return found->second;
    }
    return nullptr;
  }

  static std::size_t rank_start(std::string const& name) {
    return name.find_last_not_of("0123456789") + 1;
  }

  /// `jets` for "jet2", and `charged` for "charged2".
  Expression ranked_collection(std::string const& name) const {
    std::string const stem = name.substr(0, rank_start(name));
    for (std::string const& plural : {stem + 's', stem}) {
      Expression found = find_value(plural);
      if (stem != name && found && found->type == collection) return found;
    }
    return nullptr;
  }

  Expression named(std::string const& name, std::size_t place) const {
    if (name == "this") {
      if (member_) return member_;
      scanner_.fail(place, "'this' is a member of a collection, as in jets[dr(this, lepton1) > 1]");
    }
    if (Expression value = find_value(name)) return value;
    if (Expression const members = ranked_collection(name)) {
      return calls_.nth(members, parse_real(name.substr(rank_start(name))).value_or(0), place);
    }
    scanner_.fail(place, fmt::format("unknown name '{}'; did you mean '{}'?", excerpt(name),
                                     excerpt(nearest_name(name, defined_))));
  }

  Scanner scanner_;
  Calls calls_;
  Names const& defined_;
  /// What `this` stands for; null outside every selection.
  Expression member_;
  int depth_ = 0;
};

}  // namespace

void ExpressionParser::define(std::string_view text, std::string_view key) {
  defined_.insert(Parser{text, key, defined_}.definition());
}

Expression ExpressionParser::parse(std::string_view text, ValueType type, std::string_view key,
                                   Expression const& each) const {
  return Parser{text, key, defined_}.whole(type, each);
}

}  // namespace wellspring::physics
