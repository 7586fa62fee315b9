#pragma once

#include <array>
#include <compare>
#include <map>
#include <vector>

#include "table.hpp"

namespace wellspring::processes {

/// A whole multiple of a value of the graph. A coefficient of 0 means that there is none.
struct Multiple {
  int value = 0;
  int coefficient = 0;
};

/// A Term whose operands are values of the graph, before they have slots.
struct GraphTerm {
  Term::Kind kind;
  std::array<int, 3> operands{-1, -1, -1};
  bool right = false;
  int coefficient = 1;

  auto operator<=>(GraphTerm const&) const = default;
};

/// The values of an amplitude and how they depend on one another. Equal values are stored once,
/// and that alone shares currents between helicities, colour flows and reversed orders of gluons.
class Graph {
 public:
  struct Value {
    /// The legs that it is made from.
    unsigned mask = 0;
    /// 0 for a leaf.
    int depth = 0;
    /// They lie in slots that follow one another.
    std::vector<Leaf> leaves;
    Node::Kind kind{};
    Leaf::Kind propagator{};
    std::vector<GraphTerm> terms;
  };

  int leaves(std::vector<Leaf> const& leaves);
  int leaf(Leaf const& leaf) { return leaves({leaf}); }
  Multiple sum(Node::Kind kind, Leaf::Kind propagator, unsigned mask, std::vector<GraphTerm> terms);

  Value const& operator[](int value) const { return values_[value]; }
  int size() const { return static_cast<int>(values_.size()); }

 private:
  std::vector<Value> values_;
  std::map<std::vector<Leaf>, int> leaves_;
  std::map<std::vector<GraphTerm>, int> sums_;
};

}  // namespace wellspring::processes
