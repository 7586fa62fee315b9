#include "event_graph.hpp"

#include <charconv>

#include "conventions.hpp"
#include "scientific.hpp"
#include "wellspring/physics/particle_table.hpp"

namespace wellspring::physics::hepmc {
namespace {

constexpr int none = -1;

bool is_beam(Beams const& beams, Particle const& line) {
  int const side = line.momentum.z > 0 ? 0 : 1;
  return line.id == 0 ||
         (line.id == beams.id[side] && line.momentum.e > (1 - 1e-7) * beams.energy[side]);
}

int status_of(Particle const& line) {
  if (line.status == Status::outgoing) return final_status;
  return pdg::is_lepton(line.id) || pdg::is_hadron(line.id) ? decayed_status : resonance_status;
}

bool is_origin(FourVector const& x) { return x.e == 0 && x.x == 0 && x.y == 0 && x.z == 0; }

char* put_integer(char* out, char before, int value) {
  constexpr int most_bytes = 11;
  *out++ = before;
  return std::to_chars(out, out + most_bytes, value).ptr;
}

char* put_vector(char* out, FourVector const& v) {
  for (double const value : {v.x, v.y, v.z, v.e}) out = put_scientific(out, value);
  return out;
}

}  // namespace

void EventGraph::assign(Beams const& beams, Span<Particle const> event) {
  entries_.clear();
  vertices_.clear();
  bool const is_whole = history_.find(event);
  if (is_whole && is_beam(beams, event[0]) && is_beam(beams, event[1])) {
    for (int i : {0, 1}) entries_.push_back({&event[i], beam_status, none});
    return add_history(event);
  }
  for (int side : {0, 1}) {
    double const energy = beams.energy[side];
    beams_[side] = {.momentum = {energy, 0, 0, side == 0 ? energy : -energy}, .id = beams.id[side]};
    entries_.push_back({&beams_[side], beam_status, none});
  }
  if (!is_whole) return;

  int const first_side = event[0].momentum.z >= event[1].momentum.z ? 0 : 1;
  int const sides[] = {first_side, 1 - first_side};
  for (int i : {0, 1}) {
    // With a spread in energy, a beam's particle can have more than the beam's nominal one.
    if (Particle& beam = beams_[sides[i]]; event[i].momentum.e >= beam.momentum.e) {
      beam.momentum = event[i].momentum;
      beam.mass = event[i].mass;
    }
    vertices_.push_back({sides[i] + 1, sides[i] + 1, {}});
    entries_.push_back({&event[i], incoming_status, i});
  }
  add_history(event);
  for (int i : {0, 1}) add_remnant(sides[i], event[i], i);
}

/// Follows the incoming particles.
void EventGraph::add_history(Span<Particle const> event) {
  int const first_id = static_cast<int>(entries_.size()) - 1;
  int const collision = static_cast<int>(vertices_.size());
  vertices_.push_back({first_id, first_id + 1, {}});
  for (int vertex = 1; vertex < static_cast<int>(history_.size()); ++vertex) {
    auto const [first, last] = history_.mothers(vertex);
    Particle const& mother = event[first];
    FourVector const start = vertices_[collision + history_.production(first)].position;
    double const stretch = mother.mass > 0 ? mother.lifetime / mother.mass : 0;
    vertices_.push_back({first_id + first, first_id + last, start + stretch * mother.momentum});
  }
  for (std::size_t i = 2; i < event.size(); ++i) {
    int const vertex = history_.production(i);
    entries_.push_back({&event[i], status_of(event[i]), collision + vertex});
    // A particle that only radiates has not decayed.
    auto const [first, last] = history_.mothers(vertex);
    if (vertex > 0 && first == last && event[first].id == event[i].id) {
      entries_[first_id - 1 + first].status = resonance_status;
    }
  }
}

/// Rivet takes a neutrino's momentum from all the others, along the beams too. Without the
/// remnants, its W analyses would veto nine events in ten.
void EventGraph::add_remnant(int side, Particle const& taken, int vertex) {
  Particle& remnant = remnants_[side] = beams_[side];
  remnant.momentum -= taken.momentum;
  if (!(remnant.momentum.e > 0)) return;
  if (remnant.id == taken.id) remnant.id = pdg::photon;
  entries_.push_back({&remnant, final_status, vertex});
}

void EventGraph::put_vertex(int index, std::string& text) const {
  Vertex const& vertex = vertices_[index];
  char line[128] = "V";
  text.append(line, put_integer(line + 1, ' ', -index - 1)).append(" 0 ");
  for (int id = vertex.first; id <= vertex.last; ++id) {
    text.append(line, put_integer(line, id == vertex.first ? '[' : ',', id));
  }
  text += ']';
  if (!is_origin(vertex.position))
    text.append(" @").append(line, put_vector(line, vertex.position));
  text += '\n';
}

void EventGraph::put(std::string& text) const {
  int id = 0, vertices = 0;
  char line[192] = "P";
  for (auto const& [particle, status, production] : entries_) {
    int parent = 0;
    if (production != none) {
      // A vertex at the origin with one mother needs no line: that mother stands for it.
      Vertex const& vertex = vertices_[production];
      bool const has_line = vertex.first != vertex.last || !is_origin(vertex.position);
      parent = has_line ? -production - 1 : vertex.first;
      if (production == vertices && has_line) put_vertex(production, text);
      if (production == vertices) ++vertices;
    }
    char* out = line + 1;
    for (int const value : {++id, parent, particle->id}) out = put_integer(out, ' ', value);
    out = put_scientific(put_vector(out, particle->momentum), particle->mass);
    out = put_integer(out, ' ', status);
    *out++ = '\n';
    text.append(line, out);
  }
}

}  // namespace wellspring::physics::hepmc
