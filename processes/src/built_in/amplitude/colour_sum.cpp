#include "colour_sum.hpp"

#include <bit>
#include <map>
#include <utility>

#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;

/// The swaps are of the last `2 * swaps` of the `gluons`, which are the first partons.
void order_flows(Recursion& recursion, int gluons, int swaps) {
  std::map<ColourChain, std::size_t> unplaced;
  std::size_t const size = recursion.flows.size(), block_flows = size >> swaps;
  for (std::size_t i = 0; i < size; ++i) unplaced[recursion.flows[i]] = i;
  std::vector<std::size_t> order(size);
  for (std::size_t i = 0; i < block_flows; ++i) {
    ColourChain const first = unplaced.begin()->first;
    for (int block = 0; block < 1 << swaps; ++block) {
      ColourChain flow = first;
      for (int k = 0; k < swaps; ++k) {
        if ((block >> k & 1) != 0) flow = swapped(flow, gluons - 2 * k - 1, gluons - 2 * k - 2);
      }
      order[block * block_flows + i] = unplaced.at(flow);
      unplaced.erase(flow);
    }
  }
  auto const reorder = [&](auto& by_flow) {
    auto before = std::move(by_flow);
    by_flow.clear();
    for (std::size_t const flow : order) by_flow.push_back(std::move(before[flow]));
  };
  reorder(recursion.flows);
  for (auto& row : recursion.rows) reorder(row);
}

}  // namespace

ColourSum plan_colour_sum(AmplitudeSpec const& spec, Recursion& recursion) {
  auto const& flows = recursion.flows;
  std::size_t const size = flows.size();
  if (!pdg::is_parton(recursion.partons[0].id)) return {.matrix = std::vector<double>(size, 1)};
  bool const has_quarks = recursion.closing != Node::Kind::gluon_amplitude;
  int gluons = 0;
  for (Parton const& parton : recursion.partons) gluons += parton.id == pdg::gluon ? 1 : 0;
  unsigned const fierzed = has_quarks ? (1U << gluons) - 1 : 0;
  ColourSum sum;
  if (spec.leading_colour) {
    sum.matrix.reserve(size);
    for (auto const& flow : flows) sum.matrix.push_back(colour_matrix({flow}, 1, fierzed).front());
    return sum;
  }

  // With few flows the transform would cost as much as it saves. Of gluons alone, two stay fixed.
  constexpr std::size_t few_flows = 24;
  if (size > few_flows) sum.swaps = (has_quarks ? gluons : gluons - 2) / 2;
  if (sum.swaps > 0) order_flows(recursion, gluons, sum.swaps);
  std::size_t const columns = size >> sum.swaps, blocks = std::size_t{1} << sum.swaps;
  sum.block_flows = static_cast<int>(columns);
  auto const whole = has_quarks ? colour_matrix(flows, columns, fierzed)
                                : adjoint_colour_matrix(flows, columns, 0);
  sum.matrix.resize(columns * size);
  for (std::size_t j = 0; j < columns; ++j) {
    for (std::size_t i = 0; i <= j; ++i) {
      for (std::size_t block = 0; block < blocks; ++block) {
        double element = 0;
        for (std::size_t other = 0; other < blocks; ++other) {
          element += (std::popcount(block & other) % 2 == 0 ? 1 : -1) *
                     whole[(other * columns + j) * columns + i];
        }
        sum.matrix[j * size + block * columns + i] = (i == j ? 1 : 2) * element / blocks;
      }
    }
  }
  return sum;
}

}  // namespace wellspring::processes
