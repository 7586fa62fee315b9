#include "colour.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace wellspring::processes {
namespace {

constexpr int max_partons = AmplitudeSpec::max_partons;

/// The flow without the given gluons: each one's neighbours are joined.
ColourChain without(ColourChain flow, unsigned gluons) {
  auto const removed = [&](int parton) { return parton >= 0 && (gluons >> parton & 1) != 0; };
  for (auto& next : flow.next) {
    while (removed(next)) next = flow.next[next];
  }
  for (int parton = 0; parton < max_partons; ++parton) {
    if (removed(parton)) flow.next[parton] = ColourChain::none;
  }
  return flow;
}

/// N to the number of closed loops that two flows make.
int overlap(ColourChain const& a, ColourChain const& b) {
  std::array<int, max_partons> previous_in_b{};
  for (int parton = 0; parton < max_partons; ++parton) {
    if (b.next[parton] >= 0) previous_in_b[b.next[parton]] = parton;
  }
  int factor = 1;
  std::array<bool, max_partons> seen{};
  for (int start = 0; start < max_partons; ++start) {
    if (a.next[start] < 0 || seen[start]) continue;
    factor *= colour_count;
    for (int at = start; !seen[at]; at = previous_in_b[a.next[at]]) seen[at] = true;
  }
  return factor;
}

struct SignedTrace {
  ColourChain colour;
  int sign;
};

ColourChain generator(std::int8_t gluon) {
  ColourChain alone;
  alone.head = alone.tail = gluon;
  return alone;
}

/// The products in [gluon, [the next, ... the one before `first`]].
std::vector<SignedTrace> commutators(ColourChain const& flow, std::int8_t gluon, int first) {
  if (flow.next[gluon] == first) return {{generator(gluon), 1}};
  std::vector<SignedTrace> terms;
  for (auto const& [inner, sign] : commutators(flow, flow.next[gluon], first)) {
    terms.push_back({product(generator(gluon), inner), sign});
    terms.push_back({product(inner, generator(gluon)), -sign});
  }
  return terms;
}

}  // namespace

ColourChain closed(ColourChain chain) {
  chain.next[chain.tail] = chain.head;
  chain.head = chain.tail = ColourChain::none;
  return chain;
}

ColourChain swapped(ColourChain flow, int a, int b) {
  std::swap(flow.next[a], flow.next[b]);
  for (auto& next : flow.next) {
    if (next == a || next == b) next = static_cast<std::int8_t>(a + b - next);
  }
  return flow;
}

ColourChain juxtapose(ColourChain const& a, ColourChain const& b) {
  ColourChain both;
  for (int i = 0; i < max_partons; ++i) both.next[i] = std::max(a.next[i], b.next[i]);
  both.head = std::max(a.head, b.head);
  both.tail = std::max(a.tail, b.tail);
  return both;
}

ColourChain product(ColourChain const& left, ColourChain const& right) {
  ColourChain joined = juxtapose(left, right);
  joined.next[left.tail] = right.head;
  joined.head = left.head;
  joined.tail = right.tail;
  return joined;
}

std::vector<double> colour_matrix(std::vector<ColourChain> const& flows, std::size_t columns,
                                  unsigned gluon_mask) {
  std::size_t const size = flows.size();
  std::vector<double> matrix(size * columns, 0);
  // Fierz: each gluon is a pair of lines, less 1/N times nothing. Whole numbers until the end.
  int const gluons = std::popcount(gluon_mask);
  for (unsigned singlets = gluon_mask;; singlets = (singlets - 1) & gluon_mask) {
    int const count = std::popcount(singlets);
    double const factor = std::pow(colour_count, gluons - count) * (count % 2 == 0 ? 1 : -1);
    std::vector<ColourChain> reduced;
    reduced.reserve(size);
    for (auto const& flow : flows) reduced.push_back(without(flow, singlets));
    for (std::size_t j = 0; j < size; ++j) {
      for (std::size_t i = 0; i <= j && i < columns; ++i) {
        matrix[j * columns + i] += factor * overlap(reduced[j], reduced[i]);
      }
    }
    if (singlets == 0) break;
  }
  for (double& element : matrix) element /= std::pow(colour_count, gluons);
  return matrix;
}

std::vector<double> adjoint_colour_matrix(std::vector<ColourChain> const& flows,
                                          std::size_t columns, int first) {
  std::vector<std::vector<SignedTrace>> traces;
  for (ColourChain const& flow : flows) {
    for (SignedTrace& term : traces.emplace_back(commutators(flow, flow.next[first], first))) {
      term.colour = closed(product(generator(static_cast<std::int8_t>(first)), term.colour));
    }
  }
  // A gluon's singlet part drops out of a commutator, so each is just a pair of lines.
  std::size_t const size = flows.size();
  std::vector<double> matrix(size * columns, 0);
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t i = 0; i <= j && i < columns; ++i) {
      for (auto const& a : traces[j]) {
        for (auto const& b : traces[i]) {
          matrix[j * columns + i] += a.sign * b.sign * overlap(a.colour, b.colour);
        }
      }
    }
  }
  return matrix;
}

}  // namespace wellspring::processes
