#include "line_order.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "wellspring/physics/particle_id.hpp"

namespace wellspring::physics {
namespace {

constexpr int collision = -1;

/// The resonance that a line comes from, past any lines for documentation. Nothing if the mothers
/// lead to an outgoing line, or in a circle.
std::optional<int> parent_of(std::vector<Particle> const& lines, int index) {
  constexpr int most_steps = 100;
  for (int step = 0; step < most_steps; ++step) {
    Particle const& line = lines[index];
    index = (line.mother1 != 0 ? line.mother1 : line.mother2) - 1;
    if (index < 0 || lines[index].status == Status::incoming) return collision;
    if (lines[index].status == Status::resonance) return index;
    if (lines[index].status == Status::outgoing) break;
  }
  return std::nullopt;
}

double size_of(FourVector const& p) {
  return std::abs(p.e) + std::abs(p.x) + std::abs(p.y) + std::abs(p.z);
}

}  // namespace

bool settle_beam_remnants(std::vector<Particle>& lines, bool is_for_shower) {
  if (std::ranges::count(lines, beam_line, &Particle::status) != 2) return false;
  auto const is_remnant = [&](Particle const& line) {
    int const mother = line.mother1 != 0 ? line.mother1 : line.mother2;
    return line.status == Status::outgoing && mother > 0 && lines[mother - 1].status == beam_line;
  };
  FourVector beams{}, incoming{}, outgoing{}, remnants{};
  bool beams_can_collide = true;
  for (Particle const& line : lines) {
    if (line.status == beam_line) {
      beams += line.momentum;
      if (is_for_shower && !pdg::is_lepton(line.id)) beams_can_collide = false;
    } else if (line.status == Status::incoming) {
      incoming += line.momentum;
      if (pdg::is_parton(line.id)) beams_can_collide = false;
    } else if (line.status == Status::outgoing) {
      outgoing += line.momentum;
      if (is_remnant(line)) remnants += line.momentum;
    }
  }
  double const imbalance = size_of(incoming - outgoing);
  constexpr double rounding = 1e-7, much_better = 0.1;
  if (imbalance <= rounding * incoming.e) return false;
  if (beams_can_collide && size_of(beams - outgoing) < much_better * imbalance) {
    for (Particle& line : lines) {
      if (line.status == Status::incoming) line.status = documentation_line;
      if (line.status == beam_line) line.status = Status::incoming;
    }
    return false;
  }
  if (!(size_of(incoming + remnants - outgoing) < much_better * imbalance)) return false;
  for (Particle& line : lines) {
    if (is_remnant(line)) line.status = documentation_line;
  }
  return true;
}

char const* put_in_order(std::vector<Particle>& lines, std::vector<std::int16_t>& new_places) {
  std::vector<Particle> const given = std::exchange(lines, {});
  int const size = static_cast<int>(given.size());
  std::vector<Particle> ordered;
  ordered.reserve(size);
  new_places.assign(size, 0);
  for (int i = 0; i < size; ++i) {
    if (given[i].status != Status::incoming) continue;
    Particle& line = ordered.emplace_back(given[i]);
    line.mother1 = line.mother2 = 0;
    new_places[i] = static_cast<std::int16_t>(ordered.size());
  }
  if (ordered.size() != 2) return "it does not have two incoming particles";

  // A resonance is kept if an outgoing line descends from it.
  std::vector<int> parents(size, collision);
  std::vector<bool> is_kept(size);
  for (int i = 0; i < size; ++i) {
    if (given[i].status != Status::outgoing) continue;
    for (int line = i; line != collision && !is_kept[line]; line = parents[line]) {
      auto const parent = parent_of(given, line);
      if (!parent) return "a particle's mother is neither incoming nor a resonance";
      parents[line] = *parent;
      is_kept[line] = true;
    }
  }

  std::vector<int> waiting;
  for (int i = 0; i < size; ++i) {
    if (!is_kept[i]) continue;
    for (int line = i; line != collision && new_places[line] == 0; line = parents[line]) {
      if (std::ssize(waiting) == size) return "a resonance is its own ancestor";
      waiting.push_back(line);
    }
    for (; !waiting.empty(); waiting.pop_back()) {
      int const parent = parents[waiting.back()];
      Particle& line = ordered.emplace_back(given[waiting.back()]);
      line.mother1 = parent == collision ? std::int16_t{1} : new_places[parent];
      line.mother2 = parent == collision ? std::int16_t{2} : new_places[parent];
      new_places[waiting.back()] = static_cast<std::int16_t>(ordered.size());
    }
  }
  if (ordered.size() == 2) return "it has no outgoing particle";
  lines = std::move(ordered);
  return nullptr;
}

}  // namespace wellspring::physics
