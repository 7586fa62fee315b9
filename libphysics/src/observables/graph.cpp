#include "graph.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "wellspring/core/error.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::physics {
namespace {

constexpr double absent = std::numeric_limits<double>::quiet_NaN();

std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

}  // namespace

std::vector<int> Node::inputs() const {
  std::vector<int> all = conditions;
  all.insert(all.end(), arguments.begin(), arguments.end());
  if (after != none) all.push_back(after);
  return all;
}

int Graph::intern(Node node) {
  for (int const input : node.inputs()) node.loops |= nodes_[input].loops;
  if (node.op == Op::member) node.loops = 1U << node.index;
  if (node.op == Op::loop) node.loops &= ~(1U << node.index);
  auto const [place, is_new] = known_.emplace(node, static_cast<int>(nodes_.size()));
  if (is_new) nodes_.push_back(std::move(node));
  if (nodes_.size() > ObservableProgram::max_instructions) {
    throw InputError(fmt::format("{}: the expressions up to here take over {} steps in all", key_,
                                 ObservableProgram::max_instructions));
  }
  return place->second;
}

int Graph::constant(double value, Op op) { return intern({.op = op, .bits = bits_of(value)}); }

int Graph::jets_for(Source source) {
  if (source < Source::jets) return Node::none;
  if (jets_ != Node::none) return jets_;
  if (std::exchange(is_making_jets_, true)) {
    throw InputError(key_ + ": the particles of which jets are made cannot depend on jets");
  }
  return jets_ = use_gathered(*jet_particles_, Op::cluster);
}

std::vector<int> Graph::add(Statement const& statement) {
  key_ = statement.key;
  if (statement.values.empty()) {
    std::vector<int> steps;
    add_conditions(*statement.condition, Node::none, steps);
    for (int& step : steps) step = apply(Op::skip_unless, {step});
    return steps;
  }
  Node node = statement.each ? loop_over(*statement.each, 0) : Node{Op::output};
  Node output{.op = Op::output, .index = statement.output};
  for (auto const& value : statement.values) output.arguments.push_back(lower(*value, node.member));
  if (!statement.each) return {intern(output)};
  // The member is among the output's inputs, so that even constant values are given for each.
  output.after = node.member;
  node.arguments = {intern(output)};
  node.fold = Op::output;
  return {intern(node)};
}

int Graph::lower(Term const& term, int member) {
  if (term.op == Op::constant || term.op == Op::fill_object) return constant(term.number, term.op);
  std::pair const key{&term, member};
  if (auto const known = lowered_.find(key); known != lowered_.end()) return known->second;
  int const node = lower_anew(term, member);
  return lowered_[key] = node;
}

int Graph::lower_anew(Term const& term, int member) {
  auto const argument = [&](std::size_t i) -> Term const& { return *term.arguments[i]; };
  auto const whole_number = [&] { return static_cast<int>(term.number); };
  switch (term.op) {
    case Op::member:
      return member;
    case Op::beam:
      return intern({.op = Op::beam, .index = whole_number()});
    case Op::count:
      return count(argument(0));
    case Op::nth:
      return nth(argument(0), whole_number());
    case Op::sum_objects:
      return reduce(argument(0), Op::plus, 0, nullptr);
    case Op::sum_of:
      return reduce(argument(0), Op::add, 0, &argument(1));
    case Op::min_of:
    case Op::max_of: {
      bool const is_min = term.op == Op::min_of;
      int const extreme = reduce(argument(0), is_min ? Op::min : Op::max,
                                 is_min ? infinity : -infinity, &argument(1));
      return apply(Op::choose, {count(argument(0)), extreme, constant(absent)});
    }
    case Op::part:
      return intern({.op = Op::part,
                     .arguments = {use_gathered(*argument(0).arguments[0], argument(0).op)},
                     .index = whole_number()});
    case Op::dr:
    case Op::dr_y:
    case Op::dphi:
    case Op::deta:
    case Op::dy:
    case Op::angle:
    case Op::pair_mass:
      return distance(term.op, argument(0), argument(1), member);
    default:
      break;
  }
  Node node{.op = term.op, .source = term.source};
  for (auto const& each : term.arguments) node.arguments.push_back(lower(*each, member));
  if (term.op == Op::power && node.arguments[1] == constant(2)) {
    return apply(Op::multiply, {node.arguments[0], node.arguments[0]});
  }
  return intern(node);
}

/// Each part of an `and` is a condition of its own, so that the later ones can be skipped.
void Graph::add_conditions(Term const& condition, int member, std::vector<int>& conditions) {
  if (condition.op != Op::both) return conditions.push_back(lower(condition, member));
  for (auto const& part : condition.arguments) add_conditions(*part, member, conditions);
}

Node Graph::loop_over(Term const& collection, int depth) {
  if (collection.op == Op::select) {
    Node loop = loop_over(*collection.arguments[0], depth);
    add_conditions(*collection.arguments[1], loop.member, loop.conditions);
    return loop;
  }
  if (depth >= max_loop_depth) {
    throw InputError(
        fmt::format("{}: distances to collections may be nested over {} of them, and "
                    "here there are more",
                    key_, max_loop_depth));
  }
  return {.op = Op::loop,
          .source = collection.source,
          .index = depth,
          .member = intern({.op = Op::member, .index = depth}),
          .after = jets_for(collection.source)};
}

/// Only a distance can name an outer member, so every other loop stands at depth 0.
int Graph::reduce(Term const& collection, Op fold, double start, Term const* value) {
  Node loop = loop_over(collection, 0);
  loop.arguments = {value != nullptr ? lower(*value, loop.member) : loop.member};
  loop.fold = fold;
  loop.bits = bits_of(start);
  return intern(loop);
}

int Graph::count(Term const& collection) {
  if (collection.op == Op::select) return reduce(collection, Op::add, 0, make_constant(1).get());
  return intern(
      {.op = Op::count, .source = collection.source, .after = jets_for(collection.source)});
}

/// Jets are in order already. Of anything else, each rank takes a pass that starts from the last.
int Graph::nth(Term const& collection, int rank) {
  if (collection.op == Op::collection && collection.source == Source::jets) {
    return intern({.op = Op::nth_jet, .index = rank, .after = jets_for(Source::jets)});
  }
  Node loop = loop_over(collection, 0);
  loop.fold = Op::keep_hardest;
  loop.bits = bits_of(absent);
  loop.arguments = {loop.member};
  int found = intern(loop);
  for (int i = 0; i < rank; ++i) {
    loop.arguments = {loop.member, found};
    found = intern(loop);
  }
  return found;
}

int Graph::use_gathered(Term const& collection, Op finish) {
  Node loop = loop_over(collection, 0);
  loop.arguments = {loop.member};
  loop.fold = Op::gather;
  loop.finish = finish;
  return intern(loop);
}

int Graph::distance(Op op, Term const& a, Term const& b, int member) {
  bool const a_is_many = a.type == ValueType::collection;
  bool const b_is_many = b.type == ValueType::collection;
  if (a_is_many && b_is_many) {
    Node loop = loop_over(a, 0);
    loop.arguments = {nearest(op, loop.member, b)};
    loop.fold = Op::min;
    loop.bits = bits_of(infinity);
    return intern(loop);
  }
  int const object = lower(a_is_many ? b : a, member);
  if (!a_is_many && !b_is_many) return between(op, object, lower(b, member));
  int const least = nearest(op, object, a_is_many ? a : b);
  if (nodes_[object].op == Op::member) return least;
  // An object that the event lacks has no distance, even to an empty collection.
  int const energy = apply(Op::energy, {object});
  return apply(Op::choose, {apply(Op::equal, {energy, energy}), least, constant(absent)});
}

int Graph::nearest(Op op, int object, Term const& collection) {
  Node loop = loop_over(collection, static_cast<int>(std::bit_width(nodes_[object].loops)));
  loop.conditions.push_back(apply(Op::differ, {object, loop.member}));
  loop.arguments = {between(op, object, loop.member)};
  loop.fold = Op::min;
  loop.bits = bits_of(infinity);
  return intern(loop);
}

/// In steps, so that an object's angles are computed once for all its distances.
int Graph::between(Op op, int a, int b) {
  if (op == Op::angle) return apply(op, {a, b});
  if (op == Op::pair_mass) return apply(Op::mass, {apply(Op::plus, {a, b})});
  auto const of_both = [&](Op difference, Op quantity) {
    return apply(difference, {apply(quantity, {a}), apply(quantity, {b})});
  };
  if (op == Op::dphi) return of_both(Op::azimuth_distance, Op::phi);
  int const along = of_both(Op::subtract, op == Op::dr || op == Op::deta ? Op::eta : Op::rapidity);
  if (op == Op::deta || op == Op::dy) return apply(Op::abs, {along});
  return apply(Op::hypot, {along, of_both(Op::azimuth_distance, Op::phi)});
}

}  // namespace wellspring::physics
