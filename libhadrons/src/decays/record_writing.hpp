#pragma once

#include "decays/decay_tree.hpp"
#include "wellspring/core/atomic.hpp"

// The kernels that copy the trees of decays into the event record. An event keeps its lines. After
// them come, for each line that decays, its daughters and then in turn their descendants.
namespace wellspring::hadrons {

/// Mothers are 16-bit numbers.
inline constexpr std::uint32_t max_record_lines = INT16_MAX;

/// For one generation, once the next is counted.
struct CountDescendants {
  DecayTreeView tree;
  std::uint32_t first_node;
  /// For the input's lines: what each adds to the record, itself included.
  Span<std::uint32_t> lengths;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    DecayNode& node = tree.nodes[first_node + index];
    std::uint32_t count = node.daughters;
    for (int i = 0; i < node.daughters; ++i)
      count += tree.nodes[node.first_daughter + i].descendants;
    count = smaller(count, max_record_lines + 1);
    if (count > 0) node.descendants = static_cast<std::uint16_t>(count);
    if (first_node == 0) lengths[index] = 1 + count;
  }
};

struct WriteHeaders {
  DecayTreeView tree;
  /// The exclusive sums of the lengths.
  Span<std::uint32_t const> offsets;
  physics::EventsView output;
  std::uint64_t* failed_events;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    physics::EventHeader header = tree.input.headers[event];
    header.first_particle = offsets[tree.first_nodes[event]];
    std::uint32_t const size = offsets[tree.first_nodes[event + 1]] - header.first_particle;
    if (!header.failed && (tree.failures[event] != 0 || size > max_record_lines)) {
      header.failed = true;
      atomic_add(failed_events, 1);
    }
    if (!header.failed) header.particle_count = size;
    output.headers[event] = header;
    for (std::size_t i = 0; i < output.weight_count; ++i) {
      output.weights(event)[i] = tree.input.weights(event)[i];
    }
  }
};

/// Writes the lines of one generation, and tells the next its places.
struct WriteLines {
  DecayTreeView tree;
  std::uint32_t first_node;
  Span<std::uint32_t const> offsets;
  physics::EventsView output;

  WS_HOST_DEVICE void operator()(std::size_t index) const {
    auto const place = static_cast<std::uint32_t>(first_node + index);
    DecayNode const node = tree.nodes[place];
    if (node.event == DecayNode::unused) return;
    physics::EventHeader const& header = output.headers[node.event];
    physics::Particle* const lines = output.pool.data() + header.first_particle;
    std::uint32_t line = node.line, first_daughter_line = node.first_daughter_line;
    physics::Particle particle;
    if (place < tree.input_lines) {
      particle = tree.input_line(place, node.event);
      line = place - tree.first_nodes[node.event];
      std::uint32_t const later_lines = tree.first_nodes[node.event + 1] - place;
      first_daughter_line = offsets[place] - header.first_particle + later_lines;
    } else {
      if (header.failed) return;
      Product const& product = tree.products[place - tree.input_lines];
      auto const mother = static_cast<std::int16_t>(node.mother_line + 1);
      particle = {.momentum = product.momentum,
                  .mass = product.mass,
                  .id = product.id,
                  .mother1 = mother,
                  .mother2 = mother};
    }
    bool const decays = node.daughters > 0 && !header.failed;
    if (decays) particle.status = physics::Status::resonance, particle.lifetime = node.lifetime;
    store_by_sectors(lines[line], particle);
    if (decays) {
      std::uint32_t next = first_daughter_line + node.daughters;
      for (int i = 0; i < node.daughters; ++i) {
        DecayNode daughter = tree.nodes[node.first_daughter + i];
        daughter.line = static_cast<std::uint16_t>(first_daughter_line + i);
        daughter.mother_line = static_cast<std::uint16_t>(line);
        daughter.first_daughter_line = static_cast<std::uint16_t>(next);
        next += daughter.descendants;
        store_by_sectors(tree.nodes[node.first_daughter + i], daughter);
      }
    }
  }
};

}  // namespace wellspring::hadrons
