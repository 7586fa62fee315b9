#include "event_lines.hpp"

#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>

#include <algorithm>
#include <map>

#include "conventions.hpp"
#include "event_files/formats.hpp"
#include "event_files/line_order.hpp"
#include "event_files/origin_clues.hpp"
#include "wellspring/core/text_input.hpp"

namespace wellspring::physics::hepmc {
namespace {

using HepMC3::ConstGenParticlePtr;
using HepMC3::GenEvent;
using Particles = std::vector<ConstGenParticlePtr>;

bool has_parents(ConstGenParticlePtr const& particle) {
  auto const vertex = particle->production_vertex();
  return vertex && !vertex->particles_in().empty();
}

/// Null unless it has exactly one.
ConstGenParticlePtr sole_parent(ConstGenParticlePtr const& particle) {
  auto const vertex = particle->production_vertex();
  return vertex && vertex->particles_in().size() == 1 ? vertex->particles_in().front() : nullptr;
}

/// The one daughter of a beam that is not final; else null.
ConstGenParticlePtr colliding_daughter(ConstGenParticlePtr const& beam) {
  auto const vertex = beam->end_vertex();
  if (!vertex || vertex->particles_in().size() != 1) return nullptr;
  ConstGenParticlePtr found;
  for (auto const& daughter : vertex->particles_out()) {
    if (daughter->status() == final_status) continue;
    if (found) return nullptr;
    found = daughter;
  }
  return found;
}

Particle line_of(GenEvent const& event, ConstGenParticlePtr const& particle, Status status) {
  auto const number = [&](char const* name, double usual) {
    return real_attribute(event, name, usual, particle->id());
  };
  auto const tag = [&](char const* name) {
    return static_cast<std::int32_t>(std::clamp<double>(number(name, 0), -INT32_MAX, INT32_MAX));
  };
  auto const& p = particle->momentum();
  bool const is_later = status == Status::outgoing || status == Status::resonance;
  return {.momentum = {p.e(), p.px(), p.py(), p.pz()},
          .mass = particle->generated_mass(),
          .id = particle->pid(),
          .colour = tag("flow1"),
          .anticolour = tag("flow2"),
          .status = status,
          .mother1 = static_cast<std::int16_t>(is_later ? 1 : 0),
          .mother2 = static_cast<std::int16_t>(is_later ? 2 : 0),
          .spin = number("spin", Spin{}),
          .lifetime = as_float(number("lifetime", 0))};
}

}  // namespace

double real_attribute(GenEvent const& event, char const* name, double usual, int particle) {
  return parse_real(trimmed(event.attribute_as_string(name, particle))).value_or(usual);
}

Particles beams_of(GenEvent const& event) {
  Particles beams, sources;
  for (auto const& particle : event.particles()) {
    if (particle->status() == beam_status) beams.push_back(particle);
    if (particle->status() != final_status && !has_parents(particle)) sources.push_back(particle);
  }
  if (beams.size() == 2) return beams;
  if (sources.size() < 2) return {};
  std::ranges::stable_sort(sources, std::greater{}, [](auto const& source) {
    return std::pair{source->end_vertex() != nullptr, source->momentum().e()};
  });
  sources.resize(2);
  std::ranges::sort(sources, {}, [](auto const& source) { return source->id(); });
  return sources;
}

bool is_showered(GenEvent const& event) {
  return std::ranges::any_of(event.particles(), [](auto const& particle) {
    if (!is_light_parton(particle->pid()) || !particle->end_vertex() || !has_parents(particle)) {
      return false;
    }
    auto const parent = sole_parent(particle);
    return !parent || has_parents(parent);
  });
}

std::vector<Particle> our_lines(GenEvent const& event) {
  auto const& all = event.particles();
  bool const has_partons = all.size() > 3 && all[2]->status() == incoming_status;
  std::vector<Particle> lines;
  for (auto const& particle : has_partons ? Particles{all[2], all[3]} : beams_of(event)) {
    lines.push_back(line_of(event, particle, Status::incoming));
  }
  std::map<int, std::int16_t> line_of_resonance;
  for (auto const& particle : all) {
    int const status = particle->status();
    bool const is_resonance = status == resonance_status || status == decayed_status;
    if (status != final_status && !is_resonance) continue;
    Particle line = line_of(event, particle, is_resonance ? Status::resonance : Status::outgoing);
    if (auto const parent = sole_parent(particle)) {
      auto const place = line_of_resonance.find(parent->id());
      if (place == line_of_resonance.end()) continue;
      line.mother1 = line.mother2 = place->second;
    }
    lines.push_back(line);
    if (is_resonance) line_of_resonance[particle->id()] = static_cast<std::int16_t>(lines.size());
  }
  return lines;
}

std::vector<Particle> foreign_lines(GenEvent const& event) {
  Particles const beams = beams_of(event);
  std::vector<Particle> lines(2, {.status = Status::incoming});
  bool const is_hard = !is_showered(event);
  for (std::size_t side = 0; side < beams.size(); ++side) {
    auto const daughter = colliding_daughter(beams[side]);
    bool const replaces_beam =
        daughter && (is_hard || beams[side]->end_vertex()->particles_out().size() == 1);
    lines[side] = line_of(event, replaces_beam ? daughter : beams[side], Status::incoming);
  }
  // In a hard event the beams follow, as the mothers of their remnants.
  bool const lists_beams = is_hard && !beams.empty();
  for (std::size_t side = 0; side < 2 && lists_beams; ++side) {
    lines.push_back(line_of(event, beams[side], beam_line));
  }
  FourVector total{};
  for (auto const& particle : event.particles()) {
    if (particle->status() != final_status) continue;
    Particle& line = lines.emplace_back(line_of(event, particle, Status::outgoing));
    total += line.momentum;
    auto const parent = sole_parent(particle);
    if (lists_beams && (parent == beams[0] || parent == beams[1])) {
      line.mother1 = line.mother2 = parent == beams[0] ? 3 : 4;
    }
  }
  for (std::size_t side = 0; side < 2 && beams.empty(); ++side) {
    lines[side].momentum = 0.5 * total;
    lines[side].mass = 0.5 * mass(total);
  }
  return lines;
}

}  // namespace wellspring::physics::hepmc
