#pragma once

#include "tree.hpp"

namespace wellspring::processes::generated {

/// The way from coordinates to momenta along a tree, and its density. The frame and the measure
/// are those of phase_space/mapping.hpp, without the symmetry factor.
struct TreeMapping {
  using FourVector = physics::FourVector;

  Peak const* peaks;
  bool hadronic;
  double sqrt_s;

  /// The azimuth of the whole event takes no coordinate.
  int dimension(Tree const& tree) const {
    return tree.draw_count + (hadronic ? 1 : 0) + larger(tree.node_count - 2, 0);
  }

  /// False outside phase space.
  WS_HOST_DEVICE bool map(Tree const& tree, Coordinates& coordinates, Rng& spare,
                          FourVector* momenta) const {
    double masses[max_nodes];
    auto draw = [&](int node, double low, double high) {
      return std::sqrt(tree.nodes[node].spectrum.draw(peaks, low, high, coordinates.next()));
    };
    if (!tree.find_masses(masses, draw) || !(masses[0] > 0)) return false;
    double const boost =
        hadronic ? std::exp((coordinates.next() - 0.5) * rapidity_range(masses[0])) : 1;

    FourVector systems[max_nodes];
    systems[0] = {masses[0], 0, 0, 0};
    momenta[0] = {masses[0] / 2, 0, 0, masses[0] / 2};
    momenta[1] = upside_down(momenta[0]);
    double transfer = 0;
    for (int i = 0; i < tree.node_count; ++i) {
      Node const& node = tree.nodes[i];
      int const part = node.first_part;
      if (part == 0) {
        momenta[node.leg] = systems[i];
        continue;
      }
      Split const split{masses[i], masses[part], masses[part + 1]};
      if (split.momentum == 0) return false;
      // (1 - cos theta) / 2 of the second part, from the second beam or from the system's flight.
      double turn = coordinates.next();
      FourVector axis = i > 0 ? systems[i] : momenta[1];
      if (node.has_exchange) {
        TransferRange const range{split, transfer};
        double const low = larger(range.forward, node.least_transfer);
        if (!(range.backward > low)) return false;
        transfer = node.transfer.draw(peaks, low, range.backward, turn);
        turn = (transfer - range.forward) / (range.backward - range.forward);
        axis = boost_to_rest(momenta[1], systems[i], masses[i]);
      }
      double const phi = 2 * pi * (i == 0 ? spare.uniform() : coordinates.next());
      FourVector const p =
          split.momentum * turned(axis, 1 - 2 * turn, 2 * std::sqrt(turn * (1 - turn)), phi);
      systems[part] =
          boost_from_rest({split.first_energy, -p.x, -p.y, -p.z}, systems[i], masses[i]);
      systems[part + 1] =
          boost_from_rest({split.second_energy, p.x, p.y, p.z}, systems[i], masses[i]);
    }

    for (int leg = 0; leg < 2 + (tree.node_count + 1) / 2; ++leg) {
      if (hadronic) momenta[leg] = boost_along_z(momenta[leg], boost);
      if (tree.is_flipped) momenta[leg] = upside_down(momenta[leg]);
    }
    if (tree.is_flipped) {
      FourVector const first = momenta[0];
      momenta[0] = momenta[1];
      momenta[1] = first;
    }
    return true;
  }

  /// At a point that passes the cuts, in any frame.
  WS_HOST_DEVICE double density(Tree const& tree, FourVector const* momenta) const {
    FourVector systems[max_nodes];
    for (int i = tree.node_count - 1; i >= 0; --i) {
      int const part = tree.nodes[i].first_part;
      systems[i] = part == 0 ? momenta[tree.nodes[i].leg] : systems[part] + systems[part + 1];
    }
    double product = 1;
    auto measure = [&](int node, double low, double high) {
      double const exact = node == 0 ? 2 * dot(momenta[0], momenta[1]) : mass2(systems[node]);
      double const s = smaller(larger(exact, low), high);
      product *= 2 * pi * tree.nodes[node].spectrum.density(peaks, low, high, s);
      return std::sqrt(s);
    };
    double masses[max_nodes];
    if (!tree.find_masses(masses, measure)) return 0;
    if (hadronic) product *= square(sqrt_s) / (2 * pi * rapidity_range(masses[0]));

    FourVector const& beam = momenta[tree.is_flipped ? 0 : 1];
    double transfer = 0;
    for (int i = 0; i < tree.node_count; ++i) {
      Node const& node = tree.nodes[i];
      int const part = node.first_part;
      if (part == 0) continue;
      Split const split{masses[i], masses[part], masses[part + 1]};
      if (split.momentum == 0) return 0;
      if (!node.has_exchange) {
        product *= 4 * pi * split.mass / split.momentum;
        continue;
      }
      TransferRange const range{split, transfer};
      double const low = larger(range.forward, node.least_transfer);
      if (!(range.backward > low)) return 0;
      transfer = larger(2 * dot(beam, systems[part + 1]) - square(split.second_mass), low);
      product *= 8 * pi * range.flux * node.transfer.density(peaks, low, range.backward, transfer);
    }
    return product;
  }

 private:
  WS_INLINE double rapidity_range(double mass) const { return 2 * std::log(sqrt_s / mass); }
};

}  // namespace wellspring::processes::generated
