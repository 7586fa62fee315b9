#pragma once

#include "decays/decay_tree.hpp"
#include "decays/matrix_elements.hpp"
#include "decays/partonic_decay.hpp"
#include "owner.hpp"

// The kernels that make one generation of decay products from the one before.
namespace wellspring::hadrons {

/// Makes the first generation: a node for each line of the input.
struct StartTrees {
  DecayTreeView tree;
  Span<std::uint32_t> kinds;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    auto const place = static_cast<std::uint32_t>(index);
    std::uint32_t const event = owner_of(tree.first_nodes, place);
    physics::EventHeader const& header = tree.input.headers[event];
    physics::Particle const& line = tree.input_line(place, event);
    DecayNode node{.key = mix_bits(mix_bits(header.random_key()) + place - tree.first_nodes[event]),
                   .event = event};
    bool const may_decay = line.status == physics::Status::outgoing && !header.failed;
    int const species = may_decay ? tree.table.find(line.id) : -1;
    kinds[index] =
        species < 0 ? Partition::dropped : tree.choose_decay(node, species, line.id, line.mass);
    store_by_sectors(tree.nodes[index], node);
  }
};

/// One or two products.
struct TwoBodyDecays {
  static constexpr int max_products = 2;

  WS_INLINE int operator()(SpeciesView const& table, Channel const& channel, Product const& parent,
                           Product* products, Rng& rng) const {
    if (channel.size == 1) {
      products[0] = {{parent.mass, 0, 0, 0}, parent.mass, channel.product[0], channel.species[0]};
      return 1;
    }
    draw_products(table, channel, parent.mass, products, 2, rng);
    two_body_decay(parent.mass, products[0], products[1], rng);
    return 2;
  }
};

struct ManyBodyDecays {
  static constexpr int max_products = Channel::max_products;

  WS_INLINE int operator()(SpeciesView const& table, Channel const& channel, Product const& parent,
                           Product* products, Rng& rng) const {
    draw_products(table, channel, parent.mass, products, channel.size, rng);
    many_body_decay(channel.model, parent.mass, products, channel.size, rng);
    return channel.size;
  }
};

struct PartonicDecays {
  static constexpr int max_products = PartonicDecay::max_products;
  ClusterModelView model;

  WS_INLINE int operator()(SpeciesView const& table, Channel const& channel, Product const& parent,
                           Product* products, Rng& rng) const {
    Species const& species = table.species[table.find(parent.id)];
    return PartonicDecay{model, species, parent.mass, channel}(products, rng);
  }
};

struct LeptonSpin {
  /// Of a negative lepton, or minus that of a positive one; 0 if it is unknown.
  double helicity = 0;
  /// The direction that it refers to, in the lepton's rest frame.
  physics::FourVector axis{};
};

/// Decays some particles of a generation. Each gets `Decays::max_products` nodes for its products.
template <class Decays>
struct DecayParticles {
  static constexpr int max_threads = 128;

  DecayTreeView tree;
  Decays decay;
  /// Counted from `first_parent`, the first node of their generation.
  Span<std::uint32_t const> parents;
  std::uint32_t first_parent, first_daughter;
  /// Of the nodes from `first_daughter` on.
  Span<std::uint32_t> kinds;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    std::uint32_t const place = first_parent + parents[index];
    DecayNode node = tree.nodes[place];
    Channel const& channel = tree.table.channels[node.channel];
    Product parent;
    LeptonSpin spin;
    if (place < tree.input_lines) {
      physics::Particle const& line = tree.input_line(place, node.event);
      parent = {line.momentum, line.mass, line.id, -1};
      if (channel.model == DecayModel::weak_down) spin = spin_of(line, node.event);
    } else {
      parent = tree.products[place - tree.input_lines];
    }

    Rng rng{tree.seed, decay_stream, node.key};
    Product products[Decays::max_products] = {};
    int const size = decay(tree.table, channel, parent, products, rng);
    if (size == 0) tree.failures[node.event] = 1;
    if (spin.helicity != 0 && !channel.has_quarks) {
      polarise(spin.helicity, spin.axis, parent.mass, products, size, rng);
    }

    auto const offset = static_cast<std::uint32_t>(index * Decays::max_products);
    node.first_daughter = first_daughter + offset;
    node.daughters = static_cast<std::uint8_t>(size);
    store_by_sectors(tree.nodes[place], node);
    for (int i = 0; i < Decays::max_products; ++i) {
      DecayNode daughter;
      std::uint32_t kind = Partition::dropped;
      if (i < size) {
        Product product = products[i];
        product.momentum = boost_from_rest(product.momentum, parent.momentum, parent.mass);
        if (node.is_conjugate && tree.table.species[product.species].has_antiparticle) {
          product.id = -product.id;
        }
        tree.products[node.first_daughter + i - tree.input_lines] = product;
        daughter.key = mix_bits(node.key + i + 1);
        daughter.event = node.event;
        kind = tree.choose_decay(daughter, product.species, product.id, product.mass);
      }
      store_by_sectors(tree.nodes[node.first_daughter + i], daughter);
      kinds[offset + i] = kind;
    }
  }

  /// A W's lepton is left-handed in the W's rest frame. Its helicity in the laboratory would lose
  /// the transverse part of that spin, which is 2 to 3% of the polarisation at the LHC.
  WS_INLINE LeptonSpin spin_of(physics::Particle const& line, std::uint32_t event) const {
    namespace pdg = physics::pdg;
    if (!pdg::is_charged_lepton(line.id)) return {};
    if (line.mother1 > 2) {
      physics::Particle const& mother = tree.input.particles(event)[line.mother1 - 1];
      if (pdg::magnitude(mother.id) == pdg::w_plus) {
        return {-1, -boost_to_rest(mother.momentum, line.momentum, line.mass)};
      }
    }
    double const spin = line.spin;
    return {std::abs(spin) > 1 ? 0 : line.id > 0 ? spin : -spin, line.momentum};
  }
};

}  // namespace wellspring::hadrons
