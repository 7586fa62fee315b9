#pragma once

#include <climits>
#include <cstddef>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace wellspring::physics::hepmc {

/// Its text goes on from the name of a line or an event, as in "is damaged".
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// These throw Fault, for a line that is damaged.
void require(bool is_right);
double take_real(std::string_view& words);
int take_integer(std::string_view& words, int lowest = INT_MIN, int highest = INT_MAX);

/// Checks an event's lines, and spells them as the library's writer does. Its readers trust their
/// input: they take `0.5-100` for 0.5 and `U  MEV` for GeV, print their complaints, and in version
/// 3.3 size and index arrays by the numbers of vertices. What we have no use for is left out.
class EventText {
 public:
  /// A trimmed line of the file's head or of an event. Throws Fault.
  void add(std::string_view line);
  /// What was added since the last call. Throws Fault if the event's lines do not fit together.
  std::string finish();

  /// The library is not told them, since it would split a name at a space and refuse equal ones.
  std::vector<std::string> weight_names(std::size_t weights) const;

 private:
  struct ParticleLine {
    /// A particle, which is short for its end vertex; a vertex, if negative; or none, if 0.
    int parent = 0;
    std::string from_pdg_id;
  };

  struct Event {
    std::string number, weights, attributes;
    int stated_vertices = 0, stated_particles = 0;
    std::vector<ParticleLine> particles;
    /// The particles that enter each vertex with a line of its own.
    std::map<int, std::vector<int>> vertices;
  };

  void add_to_head(char kind, std::string_view words);
  void start_event(std::string_view words);
  void add_units(std::string_view words);
  void add_weights(std::string_view words);
  void add_attribute(std::string_view words);
  void add_vertex(std::string_view words);
  void add_particle(std::string_view words);
  /// Of the vertices that have no line. Throws Fault unless all vertices fit together.
  std::size_t count_implied_vertices() const;

  std::string head_, weight_names_;
  Event event_;
  /// It holds for later events that state none.
  std::string_view momentum_unit_ = "GEV";
};

}  // namespace wellspring::physics::hepmc
