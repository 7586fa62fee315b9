#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "event_text.hpp"

namespace wellspring::physics::hepmc {

/// Respells the events of HepMC2's IO_GenEvent format as those of HepMC3, so that they get the same
/// checks. The library's own reader of that format trusts its input too.
class Version2Text {
 public:
  /// A trimmed line. Throws Fault.
  void add(std::string_view line);
  /// Hands on what was added since the last call. Throws Fault.
  void finish(EventText& text);

  /// Those of the last N line.
  std::vector<std::string> const& weight_names() const { return weight_names_; }

 private:
  struct ParticleLine {
    int barcode = 0, status = 0;
    /// Barcodes; 0 for none.
    int production_vertex = 0, end_vertex = 0;
    std::string id_and_momentum;
  };

  struct Event {
    std::string number;
    int stated_vertices = 0;
    int beams[2] = {};
    /// Units, weights and attributes, in HepMC3's spelling.
    std::vector<std::string> lines;
    std::vector<ParticleLine> particles;
    /// By barcode, the list of the particles that enter it.
    std::map<int, std::string> vertices;
    /// The last vertex, and how many of its particles are yet to come.
    int vertex = 0, orphans_due = 0, outgoing_due = 0;
  };

  void start_event(std::string_view words);
  void add_names(std::string_view words);
  void add_vertex(std::string_view words);
  void add_particle(std::string_view words);

  Event event_;
  std::vector<std::string> weight_names_;
};

}  // namespace wellspring::physics::hepmc
