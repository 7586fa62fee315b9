#include "graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace wellspring::processes {
namespace {

/// The three-gluon vertex is odd, and the four-gluon vertex even, under reversal.
void orient(GraphTerm& term) {
  auto& operands = term.operands;
  if (term.kind == Term::Kind::three_gluon && operands[0] > operands[1]) {
    std::swap(operands[0], operands[1]);
    term.coefficient = -term.coefficient;
  }
  if (term.kind == Term::Kind::four_gluon && operands[0] > operands[2]) {
    std::swap(operands[0], operands[2]);
  }
}

}  // namespace

int Graph::leaves(std::vector<Leaf> const& leaves) {
  auto const [place, is_new] = leaves_.try_emplace(leaves, size());
  if (is_new) values_.push_back({.mask = 1U << leaves.front().leg, .leaves = leaves});
  return place->second;
}

Multiple Graph::sum(Node::Kind kind, Leaf::Kind propagator, unsigned mask,
                    std::vector<GraphTerm> terms) {
  if (terms.empty()) return {};
  for (auto& term : terms) orient(term);
  std::ranges::sort(terms);
  int common = 0;
  for (auto const& term : terms) common = std::gcd(common, term.coefficient);
  if (terms.front().coefficient < 0) common = -common;
  int depth = 0;
  for (auto& term : terms) {
    term.coefficient /= common;
    for (int const operand : term.operands) {
      if (operand >= 0) depth = std::max(depth, values_[operand].depth);
    }
  }
  auto const [place, is_new] = sums_.try_emplace(terms, size());
  if (is_new) {
    values_.push_back({.mask = mask,
                       .depth = depth + 1,
                       .kind = kind,
                       .propagator = propagator,
                       .terms = std::move(terms)});
  }
  return {place->second, common};
}

}  // namespace wellspring::processes
