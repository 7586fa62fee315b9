#include "event_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <set>
#include <utility>

#include "conventions.hpp"
#include "wellspring/core/text_input.hpp"

namespace wellspring::physics::hepmc {
namespace {

/// The library copies an attribute's name into 64 bytes.
constexpr std::size_t max_name_bytes = 63;

void require_position_or_nothing(std::string_view words) {
  words = trimmed(words);
  if (words.empty()) return;
  require(words.starts_with('@'));
  words.remove_prefix(1);
  for (int i = 0; i < 4; ++i) take_real(words);
  require(words.empty());
}

/// The library would read on past a last backslash, which escapes nothing.
std::string_view escaped_text(std::string_view words) {
  words = trimmed(words);
  std::size_t const backslashes = words.size() - (words.find_last_not_of('\\') + 1);
  require(backslashes % 2 == 0);
  return words;
}

/// The reader takes an attribute that is no number as absent, which would hide damage. Programs do
/// print `nan`, as for the error of their first event's cross section.
void require_numbers_in(std::string_view name, std::string_view value) {
  constexpr std::array<std::string_view, 10> numeric{
      "GenCrossSection", "event_scale", "muf",   "mur",  "alphaQCD",
      "alphaQED",        "flow1",       "flow2", "spin", "lifetime"};
  if (std::ranges::find(numeric, name) == numeric.end()) return;
  for (auto word = take_word(value); !word.empty(); word = take_word(value)) {
    require(parse_real(word) || word.ends_with("nan") || word.ends_with("inf"));
  }
}

/// Empty for one with no value or too long a name, which is none of those that we look up.
std::string attribute_line(std::string_view start, std::string_view words) {
  std::string_view const name = take_word(words), value = escaped_text(words);
  require(!name.empty());
  require_numbers_in(name, value);
  if (value.empty() || name.size() > max_name_bytes) return {};
  return fmt::format("{} {} {}\n", start, name, value);
}

}  // namespace

void require(bool is_right) {
  if (!is_right) throw Fault{"is damaged"};
}

double take_real(std::string_view& words) {
  auto const value = parse_real(take_word(words));
  if (!value) throw Fault{"is damaged"};
  return *value;
}

int take_integer(std::string_view& words, int lowest, int highest) {
  double const value = take_real(words);
  require(value >= lowest && value <= highest && value == std::trunc(value));
  return static_cast<int>(value);
}

void EventText::add(std::string_view line) {
  require(line.find('\0') == std::string_view::npos);
  std::string_view const kind = take_word(line);
  require(kind.size() == 1);
  if (kind == "E") {
    start_event(line);
  } else if (event_.number.empty()) {
    add_to_head(kind.front(), line);
  } else if (kind == "P") {
    add_particle(line);
  } else if (kind == "V") {
    add_vertex(line);
  } else if (kind == "A") {
    add_attribute(line);
  } else if (kind == "W") {
    add_weights(line);
  } else {
    require(kind == "U");
    add_units(line);
  }
}

void EventText::add_to_head(char kind, std::string_view words) {
  require(kind == 'W' || kind == 'A' || kind == 'T' || kind == 'N');
  if (kind == 'A') head_ += attribute_line("A", words);
  if (kind == 'W') weight_names_ = escaped_text(words);
}

std::vector<std::string> EventText::weight_names(std::size_t weights) const {
  std::vector<std::string> names(1);
  for (std::size_t at = 0; at < weight_names_.size(); ++at) {
    bool const is_escaped = weight_names_[at] == '\\';
    char const c = weight_names_[is_escaped ? ++at : at];
    if (is_escaped && c == '|') {
      names.emplace_back();
    } else {
      names.back() += c;
    }
  }
  for (auto& name : names) name = std::string{trimmed(name)};
  if (names.size() == weights) return names;
  std::vector<std::string> words;
  for (std::string_view name : names) {
    while (!name.empty()) words.emplace_back(take_word(name));
  }
  return words;
}

void EventText::start_event(std::string_view words) {
  // Numbers from 2^31 are in an attribute.
  double const number = std::clamp<double>(take_real(words), INT_MIN, INT_MAX);
  event_.number = fmt::to_string(static_cast<int>(number));
  event_.stated_vertices = take_integer(words, 0);
  event_.stated_particles = take_integer(words, 0);
  require_position_or_nothing(words);
  if (std::max(event_.stated_vertices, event_.stated_particles) > max_record_size) {
    throw Fault{fmt::format("states over the limit of {} particles or vertices", max_record_size)};
  }
}

void EventText::add_units(std::string_view words) {
  std::string const momentum = lower_case(take_word(words)), length = lower_case(trimmed(words));
  require((momentum == "gev" || momentum == "mev") && (length == "mm" || length == "cm"));
  momentum_unit_ = momentum == "gev" ? "GEV" : "MEV";
}

void EventText::add_weights(std::string_view words) {
  require(event_.weights.empty());
  std::vector<double> weights;
  while (!words.empty()) weights.push_back(take_real(words));
  event_.weights = fmt::format("W {}\n", fmt::join(weights, " "));
  if (event_.weights.size() > max_line_bytes) throw Fault{"has too many weights"};
}

void EventText::add_attribute(std::string_view words) {
  int const owner = take_integer(words);
  std::string const line = attribute_line(fmt::format("A {}", owner), words);
  if (owner >= 0) event_.attributes += line;
}

void EventText::add_vertex(std::string_view words) {
  int const id = take_integer(words, INT_MIN, -1);
  take_integer(words);  // the status
  words = trimmed(words);
  std::size_t const close = words.find(']');
  require(words.starts_with('[') && close != std::string_view::npos);
  require_position_or_nothing(words.substr(close + 1));
  require(std::ssize(event_.vertices) < event_.stated_vertices && !event_.vertices.contains(id));

  std::string list{trimmed(words.substr(1, close - 1))};
  std::ranges::replace(list, ',', ' ');
  auto& incoming = event_.vertices[id];
  for (std::string_view rest = list; !rest.empty();) {
    int const particle = take_integer(rest, 0, event_.stated_particles);
    if (particle != 0) incoming.push_back(particle);
  }
}

void EventText::add_particle(std::string_view words) {
  int const id = static_cast<int>(event_.particles.size()) + 1;
  require(take_integer(words, 1, event_.stated_particles) == id);
  ParticleLine particle{.parent = take_integer(words, INT_MIN, event_.stated_particles)};
  require(particle.parent != id);
  auto const text = std::back_inserter(particle.from_pdg_id);
  fmt::format_to(text, "{}", take_integer(words, -INT_MAX));
  for (int i = 0; i < 5; ++i) fmt::format_to(text, " {}", take_real(words));  // p, E and the mass
  fmt::format_to(text, " {}", take_integer(words));
  require(words.empty());
  event_.particles.push_back(std::move(particle));
}

std::size_t EventText::count_implied_vertices() const {
  std::set<int> parents;
  for (auto const& particle : event_.particles) {
    if (particle.parent > 0) parents.insert(particle.parent);
    if (particle.parent < 0 && !event_.vertices.contains(particle.parent)) {
      throw Fault{fmt::format("is damaged: it lacks its vertex {}", particle.parent)};
    }
  }
  std::size_t const implied = parents.size(), all = implied + event_.vertices.size();
  if (std::cmp_not_equal(all, event_.stated_vertices)) {
    throw Fault{
        fmt::format("is damaged: it has {} vertices, and states {}", all, event_.stated_vertices)};
  }
  for (auto const& [id, incoming] : event_.vertices) {
    for (int const particle : incoming) {
      if (parents.insert(particle).second) continue;
      throw Fault{fmt::format("is damaged: its particle {} ends twice", particle)};
    }
  }
  return implied;
}

std::string EventText::finish() {
  if (std::ssize(event_.particles) != event_.stated_particles) {
    throw Fault{fmt::format("has {} of its {} particles; it is cut off or damaged",
                            event_.particles.size(), event_.stated_particles)};
  }
  std::size_t implied_vertices = count_implied_vertices();

  // Vertices get their lines and numbers at their first use. Version 3.1 also needs a line for the
  // end of a particle that comes after its daughter.
  std::string body;
  std::map<int, int> vertex_of_parent;
  for (int id = 1; id <= event_.stated_particles; ++id) {
    auto const& [parent, from_pdg_id] = event_.particles[id - 1];
    if ((parent < 0 || parent > id) && !vertex_of_parent.contains(parent)) {
      int const vertex = -static_cast<int>(vertex_of_parent.size()) - 1;
      vertex_of_parent[parent] = vertex;
      auto incoming = parent < 0 ? event_.vertices[parent] : std::vector{parent};
      if (incoming.empty()) incoming = {0};
      if (parent > 0) --implied_vertices;
      body += fmt::format("V {} 0 [{}]\n", vertex, fmt::join(incoming, ","));
    }
    auto const vertex = vertex_of_parent.find(parent);
    fmt::format_to(std::back_inserter(body), "P {} {} {}\n", id,
                   vertex == vertex_of_parent.end() ? parent : vertex->second, from_pdg_id);
  }
  Event const event = std::exchange(event_, {});
  return fmt::format("{}E {} {} {}\nU {} MM\n{}{}{}", std::exchange(head_, {}), event.number,
                     implied_vertices + vertex_of_parent.size(), event.stated_particles,
                     momentum_unit_, event.weights, event.attributes, body);
}

}  // namespace wellspring::physics::hepmc
