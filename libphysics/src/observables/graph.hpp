#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "wellspring/physics/detail/observable_program.hpp"

namespace wellspring::physics {

/// A value to compute, by one instruction or by one loop. Nodes name each other by index.
struct Node {
  static constexpr int none = -1;

  Op op;
  /// Of a loop: the operands of `fold`, after the result so far.
  std::vector<int> arguments = {};
  Source source = Source::particles;
  /// A rank, a beam, a part or an output; or the depth of a loop or of its member.
  int index = 0;
  /// Of the constant, or of a loop's first result. They compare equal where NaN would not.
  std::uint64_t bits = 0;

  /// A loop's member, and the conditions on it.
  int member = none;
  std::vector<int> conditions = {};
  /// What a loop does with each member, and with what it has gathered.
  Op fold = Op::copy, finish = Op::copy;
  /// The node that makes the jets, if this one reads them.
  int after = none;

  /// A bit for the depth of each loop on whose member it depends.
  unsigned loops = 0;

  double constant() const { return std::bit_cast<double>(bits); }
  /// All the nodes that it needs.
  std::vector<int> inputs() const;
  auto operator<=>(Node const&) const = default;
};

/// Statements as nodes, in which equal values are one node.
class Graph {
 public:
  explicit Graph(Expression jet_particles) : jet_particles_{std::move(jet_particles)} {}

  /// The nodes to run for a statement, in order.
  std::vector<int> add(Statement const& statement);
  Node const& operator[](int node) const { return nodes_[node]; }

 private:
  int intern(Node node);
  int apply(Op op, std::vector<int> arguments) { return intern({op, std::move(arguments)}); }
  int constant(double value, Op op = Op::constant);
  int jets_for(Source source);

  /// `member` is the node that `this` stands for.
  int lower(Term const& term, int member);
  int lower_anew(Term const& term, int member);
  /// A loop over a collection, with no fold yet.
  Node loop_over(Term const& collection, int depth);
  void add_conditions(Term const& condition, int member, std::vector<int>& conditions);
  int reduce(Term const& collection, Op fold, double start, Term const* value);
  int count(Term const& collection);
  int nth(Term const& collection, int rank);
  int use_gathered(Term const& collection, Op finish);
  int distance(Op op, Term const& a, Term const& b, int member);
  int nearest(Op op, int object, Term const& collection);
  int between(Op op, int a, int b);

  Expression jet_particles_;
  std::string key_;
  int jets_ = Node::none;
  bool is_making_jets_ = false;
  std::vector<Node> nodes_;
  std::map<Node, int> known_;
  /// A term may be met twice at each level of a nest, which would take exponential time.
  std::map<std::pair<Term const*, int>, int> lowered_;
};

}  // namespace wellspring::physics
