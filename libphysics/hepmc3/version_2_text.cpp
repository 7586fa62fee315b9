#include "version_2_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "conventions.hpp"
#include "wellspring/core/text_input.hpp"

// The fields are those of the HepMC 2.06 user manual's section on IO_GenEvent.
namespace wellspring::physics::hepmc {

void Version2Text::add(std::string_view line) {
  std::string_view const kind = take_word(line);
  if (kind == "E") return start_event(line);
  require(!event_.number.empty());
  if (kind == "P") {
    add_particle(line);
  } else if (kind == "V") {
    add_vertex(line);
  } else if (kind == "N") {
    add_names(line);
  } else if (kind == "U") {
    event_.lines.push_back(fmt::format("U {}", line));
  } else if (kind == "C") {
    event_.lines.push_back(fmt::format("A 0 GenCrossSection {}", line));
  } else if (kind == "F") {
    event_.lines.push_back(fmt::format("A 0 GenPdfInfo {}", line));
  } else {
    require(kind == "H");  // heavy ions
  }
}

void Version2Text::start_event(std::string_view words) {
  event_.number = fmt::format("{}", take_real(words));
  take_integer(words);  // the number of scatterings
  for (char const* name : {"event_scale", "alphaQCD", "alphaQED"}) {
    event_.lines.push_back(fmt::format("A 0 {} {}", name, take_word(words)));
  }
  take_integer(words);  // the signal process
  take_integer(words);  // and its vertex
  event_.stated_vertices = take_integer(words, 0, max_record_size);
  for (int& beam : event_.beams) beam = take_integer(words);
  for (int states = take_integer(words, 0); states > 0; --states) take_real(words);
  int const weights = take_integer(words, 0);
  if (weights > 0) event_.lines.push_back(fmt::format("W {}", words));
  for (int i = 0; i < weights; ++i) take_real(words);
  require(words.empty());
}

void Version2Text::add_names(std::string_view words) {
  int const count = take_integer(words, 0);
  weight_names_.clear();
  for (int i = 0; i < count; ++i) {
    words = trimmed(words);
    std::size_t const end = words.find('"', 1);
    require(words.starts_with('"') && end != std::string_view::npos);
    weight_names_.emplace_back(trimmed(words.substr(1, end - 1)));
    words.remove_prefix(end + 1);
  }
}

void Version2Text::add_vertex(std::string_view words) {
  require(event_.orphans_due == 0 && event_.outgoing_due == 0);
  event_.vertex = take_integer(words, INT_MIN, -1);
  require(std::ssize(event_.vertices) < event_.stated_vertices &&
          event_.vertices.emplace(event_.vertex, "").second);
  for (int i = 0; i < 5; ++i) take_real(words);  // the status and the position
  event_.orphans_due = take_integer(words, 0);
  event_.outgoing_due = take_integer(words, 0);
}

void Version2Text::add_particle(std::string_view words) {
  if (std::ssize(event_.particles) == max_record_size) {
    throw Fault{fmt::format("is over the limit of {} particles", max_record_size)};
  }
  ParticleLine particle{.barcode = take_integer(words)};
  particle.id_and_momentum = std::to_string(take_integer(words, -INT_MAX));
  for (int i = 0; i < 5; ++i) particle.id_and_momentum += fmt::format(" {}", take_real(words));
  particle.status = take_integer(words);
  for (int i = 0; i < 2; ++i) take_word(words);  // the angles of its polarisation
  particle.end_vertex = take_integer(words, INT_MIN, 0);
  for (int flows = take_integer(words, 0); flows > 0; --flows) {
    int const index = take_integer(words), tag = take_integer(words);
    event_.lines.push_back(fmt::format("A {} flow{} {}", event_.particles.size() + 1, index, tag));
  }
  require(words.empty());
  // A vertex lists the particles that enter it from nowhere, and then those that leave it.
  bool const is_orphan = event_.orphans_due > 0;
  require(--(is_orphan ? event_.orphans_due : event_.outgoing_due) >= 0);
  if (!is_orphan) particle.production_vertex = event_.vertex;
  event_.particles.push_back(std::move(particle));
}

void Version2Text::finish(EventText& text) {
  Event event = std::exchange(event_, {});
  if (std::ssize(event.vertices) != event.stated_vertices || event.orphans_due > 0 ||
      event.outgoing_due > 0) {
    throw Fault{"lacks some of its vertices or particles; it is cut off or damaged"};
  }
  for (std::size_t i = 0; i < event.particles.size(); ++i) {
    int const end = event.particles[i].end_vertex;
    if (end == 0) continue;
    if (!event.vertices.contains(end)) {
      throw Fault{fmt::format("is damaged: it lacks its vertex {}", end)};
    }
    event.vertices[end] += fmt::format("{} ", i + 1);
  }
  text.add(fmt::format("E {} {} {}", event.number, event.vertices.size(), event.particles.size()));
  for (auto const& line : event.lines) text.add(trimmed(line));
  for (auto const& [barcode, incoming] : event.vertices) {
    text.add(fmt::format("V {} 0 [{}]", barcode, incoming));
  }
  bool const names_beams =
      std::ranges::count(event.particles, beam_status, &ParticleLine::status) < 2;
  int id = 0;
  for (auto const& particle : event.particles) {
    bool const is_beam = names_beams && particle.end_vertex != 0 &&
                         std::ranges::count(event.beams, particle.barcode) > 0;
    text.add(fmt::format("P {} {} {} {}", ++id, particle.production_vertex,
                         particle.id_and_momentum, is_beam ? beam_status : particle.status));
  }
}

}  // namespace wellspring::physics::hepmc
