#pragma once

#include <string>
#include <vector>

#include "vertices.hpp"
#include "wellspring/physics/beams.hpp"

namespace wellspring::physics::hepmc {

/// The particles and vertices of one of our events as HepMC3 has them: with the beams before our
/// particles and remnants after them, unless the beams themselves collide.
class EventGraph {
 public:
  struct Entry {
    Particle const* particle;
    int status;
    /// An index of the vertices; negative for none.
    int production;
  };

  EventGraph() = default;
  EventGraph(EventGraph const&) = delete;
  EventGraph& operator=(EventGraph const&) = delete;

  /// An event without a valid history gets the beams alone. It must outlive the graph's use.
  void assign(Beams const& beams, Span<Particle const> event);

  std::vector<Entry> const& entries() const { return entries_; }
  std::size_t vertex_count() const { return vertices_.size(); }
  /// Appends the P and V lines.
  void put(std::string& text) const;

 private:
  struct Vertex {
    /// The ids, from 1, of the first and the last particle that enter it.
    int first, last;
    /// In mm.
    FourVector position;
  };

  void add_history(Span<Particle const> event);
  void add_remnant(int side, Particle const& taken, int vertex);
  void put_vertex(int index, std::string& text) const;

  Vertices history_;
  Particle beams_[2], remnants_[2];
  std::vector<Entry> entries_;
  /// In the order of their first daughters, as the library's readers need.
  std::vector<Vertex> vertices_;
};

}  // namespace wellspring::physics::hepmc
