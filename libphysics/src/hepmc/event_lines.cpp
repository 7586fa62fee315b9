#include "event_lines.hpp"

#include <algorithm>
#include <tuple>

#include "conventions.hpp"
#include "event_files/line_order.hpp"
#include "event_files/origin_clues.hpp"

namespace wellspring::physics::hepmc {
namespace {

constexpr int none = Record::none;

/// The one daughter of a beam that is not final; else `none`.
int colliding_daughter(Record const& event, int beam) {
  int const vertex = event.entries[beam].end;
  if (vertex == none || event.vertices[vertex].inputs != 1) return none;
  int found = none;
  for (int i = 0; i < std::ssize(event.entries); ++i) {
    if (event.entries[i].production != vertex || event.entries[i].status == final_status) continue;
    if (found != none) return none;
    found = i;
  }
  return found;
}

Particle line_of(Record const& event, int entry, Status status) {
  Particle line = event.entries[entry].particle;
  line.status = status;
  if (status == Status::outgoing || status == Status::resonance) {
    line.mother1 = 1;
    line.mother2 = 2;
  }
  return line;
}

}  // namespace

std::optional<std::array<int, 2>> beams_of(Record const& event) {
  std::vector<int> found;
  int const size = static_cast<int>(event.entries.size());
  for (int i = 0; i < size; ++i) {
    if (event.entries[i].status == beam_status) found.push_back(i);
  }
  if (found.size() != 2) {
    found.clear();
    for (int i = 0; i < size; ++i) {
      if (event.entries[i].status != final_status && !event.has_parents(i)) found.push_back(i);
    }
    if (found.size() < 2) return std::nullopt;
    std::ranges::sort(found, std::greater{}, [&](int i) {
      return std::tuple{event.entries[i].end != none, event.entries[i].particle.momentum.e, -i};
    });
  }
  return std::array{std::min(found[0], found[1]), std::max(found[0], found[1])};
}

bool is_showered(Record const& event) {
  for (int i = 0; i < std::ssize(event.entries); ++i) {
    Record::Entry const& entry = event.entries[i];
    if (!event.has_parents(i)) continue;
    int const parent = event.sole_parent(i);
    if (parent != none && !event.has_parents(parent)) continue;  // it comes from a beam
    if (is_light_parton(entry.particle.id) && entry.end != none) return true;
    if (parent != none && event.entries[parent].particle.id == entry.particle.id) return true;
  }
  return false;
}

void our_lines(Record const& event, std::vector<Particle>& lines) {
  lines.clear();
  int const size = static_cast<int>(event.entries.size());
  // The writer puts the beams before our particles, unless they are the incoming ones.
  int const first = size > 3 && event.entries[2].status == incoming_status ? 2 : 0;
  for (int i = first; i < std::min(first + 2, size); ++i) {
    lines.push_back(line_of(event, i, Status::incoming));
  }
  for (int i = first + 2; i < size; ++i) {
    Record::Entry const& entry = event.entries[i];
    Particle line =
        line_of(event, i, entry.status == final_status ? Status::outgoing : Status::resonance);
    if (event.has_parents(i)) {
      Record::Vertex const& vertex = event.vertices[entry.production];
      if (vertex.first_input < first) continue;
      auto const place = [&](int mother) {
        return static_cast<std::int16_t>(std::min<int>(mother - first + 1, std::ssize(lines)));
      };
      line.mother1 = place(vertex.first_input);
      line.mother2 = place(vertex.last_input);
    }
    lines.push_back(line);
  }
}

void foreign_lines(Record const& event, std::vector<Particle>& lines) {
  auto const beams = beams_of(event);
  lines.assign(2, {.status = Status::incoming});
  bool const is_hard = !is_showered(event);
  for (std::size_t side = 0; side < 2 && beams; ++side) {
    int const beam = (*beams)[side], daughter = colliding_daughter(event, beam);
    bool const replaces_beam =
        daughter != none && (is_hard || event.vertices[event.entries[beam].end].outputs == 1);
    lines[side] = line_of(event, replaces_beam ? daughter : beam, Status::incoming);
  }
  // In a hard event the beams follow, as the mothers of their remnants.
  bool const lists_beams = is_hard && beams;
  for (std::size_t side = 0; side < 2 && lists_beams; ++side) {
    lines.push_back(line_of(event, (*beams)[side], beam_line));
  }
  FourVector total{};
  for (int i = 0; i < std::ssize(event.entries); ++i) {
    if (event.entries[i].status != final_status) continue;
    Particle& line = lines.emplace_back(line_of(event, i, Status::outgoing));
    total += line.momentum;
    int const parent = event.sole_parent(i);
    if (lists_beams && (parent == (*beams)[0] || parent == (*beams)[1])) {
      line.mother1 = line.mother2 = parent == (*beams)[0] ? 3 : 4;
    }
  }
  for (std::size_t side = 0; side < 2 && !beams; ++side) {
    lines[side].momentum = 0.5 * total;
    lines[side].mass = 0.5 * mass(total);
  }
}

}  // namespace wellspring::physics::hepmc
