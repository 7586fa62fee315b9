#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "conventions.hpp"
#include "event_files/formats.hpp"
#include "event_files/numbers.hpp"
#include "event_parser.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics::hepmc {
namespace {

void require_position_or_nothing(std::string_view words) {
  words = trimmed(words);
  if (words.empty()) return;
  require(words.starts_with('@'));
  words.remove_prefix(1);
  for (int i = 0; i < 4; ++i) take_real(words);
  require(words.empty());
}

/// An attribute that is no number would count as absent, which would hide damage. Programs do print
/// `nan`, as for the error of their first event's cross section.
void require_numbers(std::string_view words) {
  while (!words.empty()) {
    if (take_plain_real(words)) continue;
    std::string_view const word = take_word(words);
    require(parse_real(word) || word.ends_with("nan") || word.ends_with("inf"));
  }
}

void add_particle_attribute(std::string_view name, std::string_view text, Particle& particle) {
  if (name != "flow1" && name != "flow2" && name != "spin" && name != "lifetime") return;
  auto const value = parse_real(text);
  if (!value) return require_numbers(text);
  if (name == "spin") {
    particle.spin = *value;
  } else if (name == "lifetime") {
    particle.lifetime = as_float(*value);
  } else {
    (name == "flow1" ? particle.colour : particle.anticolour) =
        static_cast<std::int32_t>(std::clamp<double>(*value, -INT32_MAX, INT32_MAX));
  }
}

class Version3Parser final : public EventParser {
 public:
  void start(std::string_view words, Record& event) override {
    event.number = take_real(words);
    stated_vertices_ = take_integer(words, 0);
    stated_particles_ = take_integer(words, 0);
    require_position_or_nothing(words);
    if (std::max(stated_vertices_, stated_particles_) > max_record_size) {
      throw Fault{
          fmt::format("states over the limit of {} particles or vertices", max_record_size)};
    }
    event.entries.resize(stated_particles_);
    parents_.clear();
    vertex_of_id_.clear();
    has_weights_ = false;
    ends_twice_ = 0;
  }

  void add(char kind, std::string_view words, Record& event) override {
    if (kind == 'P') return add_particle(words, event);
    if (kind == 'V') return add_vertex(words, event);
    if (kind == 'A') return add_attribute(words, event);
    require(kind == 'W' && !std::exchange(has_weights_, true));
    while (!words.empty()) event.weights.push_back(take_real(words));
  }

  void finish(Record& event) override {
    if (std::ssize(parents_) != stated_particles_) {
      throw Fault{fmt::format("has {} of its {} particles; it is cut off or damaged",
                              parents_.size(), stated_particles_)};
    }
    auto const with_lines = std::ssize(event.vertices);
    for (int i = 0; i < stated_particles_; ++i) {
      int const parent = parents_[i];
      if (parent < 0) {
        auto const found = vertex_of_id_.find(parent);
        if (found == vertex_of_id_.end()) {
          throw Fault{fmt::format("is damaged: it lacks its vertex {}", parent)};
        }
        event.entries[i].production = found->second;
      } else if (parent > 0) {  // short for that particle's end vertex, which has no line
        int& end = event.entries[parent - 1].end;
        if (end != Record::none && end < with_lines) ends_twice_ = parent;
        if (end == Record::none || end < with_lines) end = new_vertex(event);
        event.entries[i].production = end;
      }
    }
    if (std::ssize(event.vertices) != stated_vertices_) {
      throw Fault{fmt::format("is damaged: it has {} vertices, and states {}",
                              event.vertices.size(), stated_vertices_)};
    }
    if (ends_twice_ != 0) {
      throw Fault{fmt::format("is damaged: its particle {} ends twice", ends_twice_)};
    }
  }

 private:
  static int new_vertex(Record& event) {
    event.vertices.emplace_back();
    return static_cast<int>(event.vertices.size()) - 1;
  }

  void add_attribute(std::string_view words, Record& event) const {
    constexpr std::array<std::string_view, 6> numeric{
        "GenCrossSection", "event_scale", "muf", "mur", "alphaQCD", "alphaQED"};
    int const owner = take_integer(words);
    std::string_view const name = take_word(words), value = escaped_text(words);
    require(!name.empty());
    if (owner == 0) {
      if (std::ranges::count(numeric, name) > 0) require_numbers(value);
      event.attributes.entries.emplace_back(name, value);
    } else if (owner > 0 && owner <= stated_particles_) {
      add_particle_attribute(name, value, event.entries[owner - 1].particle);
    }
  }

  void add_vertex(std::string_view words, Record& event) {
    int const id = take_integer(words, INT_MIN, -1);
    take_integer(words);  // the status
    words = trimmed(words);
    std::size_t const close = words.find(']');
    require(words.starts_with('[') && close != std::string_view::npos);
    require_position_or_nothing(words.substr(close + 1));
    require(std::ssize(event.vertices) < stated_vertices_);
    int const vertex = new_vertex(event);
    require(vertex_of_id_.emplace(id, vertex).second);

    list_ = words.substr(1, close - 1);
    std::ranges::replace(list_, ',', ' ');
    for (std::string_view rest = trimmed(list_); !rest.empty();) {
      int const particle = take_integer(rest, 0, stated_particles_);
      if (particle == 0) continue;
      if (std::exchange(event.entries[particle - 1].end, vertex) != Record::none) {
        ends_twice_ = particle;
      }
    }
  }

  void add_particle(std::string_view words, Record& event) {
    int const id = static_cast<int>(parents_.size()) + 1;
    require(take_integer(words, 1, stated_particles_) == id);
    parents_.push_back(take_integer(words, INT_MIN, stated_particles_));
    require(parents_.back() != id);
    Record::Entry& entry = event.entries[id - 1];
    entry.particle.id = take_integer(words, -INT_MAX);
    Record::take_momentum(words, entry.particle);
    entry.status = take_integer(words);
    require(words.empty());
  }

  int stated_vertices_ = 0, stated_particles_ = 0;
  /// For each particle so far, another one; a vertex, if negative; or none, if 0.
  std::vector<int> parents_;
  std::unordered_map<int, int> vertex_of_id_;
  bool has_weights_ = false;
  /// Such a particle, if there is one.
  int ends_twice_ = 0;
  std::string list_;
};

}  // namespace

std::string_view escaped_text(std::string_view words) {
  words = trimmed(words);
  std::size_t const backslashes = words.size() - (words.find_last_not_of('\\') + 1);
  require(backslashes % 2 == 0);
  return words;
}

std::unique_ptr<EventParser> make_version_3_parser() { return std::make_unique<Version3Parser>(); }

}  // namespace wellspring::physics::hepmc
