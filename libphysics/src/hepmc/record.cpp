#include "record.hpp"

#include <algorithm>
#include <cmath>

#include "conventions.hpp"
#include "event_files/numbers.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics::hepmc {

void require(bool is_right) {
  if (!is_right) throw Fault{"is damaged"};
}

double take_real(std::string_view& words) {
  auto value = take_plain_real(words);
  if (!value) value = parse_real(take_word(words));
  if (!value) throw Fault{"is damaged"};
  return *value;
}

int take_integer(std::string_view& words, int lowest, int highest) {
  auto const plain = take_plain_integer(words);
  double const value = plain ? static_cast<double>(*plain) : take_real(words);
  require(value >= lowest && value <= highest && (plain || value == std::trunc(value)));
  return static_cast<int>(value);
}

std::string unescaped_text(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    bool const is_escaped = text[at] == '\\' && at + 1 < text.size();
    char const c = text[is_escaped ? ++at : at];
    plain += is_escaped && c == '|' ? '\n' : c;
  }
  return plain;
}

std::string_view Attributes::text(std::string_view name) const {
  auto const found =
      std::ranges::find(entries, name, [](auto const& entry) { return entry.first; });
  return found == entries.end() ? "" : found->second;
}

double Attributes::real(std::string_view name, double usual) const {
  return parse_real(text(name)).value_or(usual);
}

std::string Attributes::long_text(std::string const& name) const {
  std::string whole;
  for (std::size_t i = 0;; ++i) {
    std::string_view const piece = text(name_of_piece(name, i));
    if (piece.empty()) return whole;
    whole += unescaped_text(piece);
  }
}

void Record::clear() {
  weights.clear();
  attributes.entries.clear();
  entries.clear();
  vertices.clear();
}

void Record::count_legs() {
  for (int i = 0; i < std::ssize(entries); ++i) {
    if (entries[i].production != none) ++vertices[entries[i].production].outputs;
    if (entries[i].end == none) continue;
    Vertex& vertex = vertices[entries[i].end];
    if (vertex.inputs++ == 0) vertex.first_input = i;
    vertex.last_input = i;
  }
}

void Record::take_momentum(std::string_view& words, Particle& particle) {
  FourVector& p = particle.momentum;
  for (double* value : {&p.x, &p.y, &p.z, &p.e, &particle.mass}) *value = take_real(words);
}

bool Record::has_parents(int entry) const {
  int const vertex = entries[entry].production;
  return vertex != none && vertices[vertex].inputs > 0;
}

int Record::sole_parent(int entry) const {
  int const vertex = entries[entry].production;
  return vertex != none && vertices[vertex].inputs == 1 ? vertices[vertex].first_input : none;
}

}  // namespace wellspring::physics::hepmc
