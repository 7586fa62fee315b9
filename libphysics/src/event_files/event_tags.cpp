#include "event_tags.hpp"

#include <algorithm>
#include <utility>

#include "lhe_markup.hpp"
#include "sample_keys.hpp"

namespace wellspring::physics {

EventTags tags_of(HostEvents const& events, std::size_t event) {
  if (events.tags.empty()) return {};
  std::string_view const tags = events.tags[event];
  std::size_t const end = std::min(tags.find('\n'), tags.size());
  return {tags.substr(0, end), tags.substr(std::min(end + 1, tags.size()))};
}

void set_last_tags(std::string tags, HostEvents& events) {
  if (tags.empty() && events.tags.empty()) return;
  events.tags.resize(events.size());
  events.tags.back() = std::move(tags);
}

void renumber_particles_in(std::string& tags, std::vector<std::int16_t> const& new_places) {
  constexpr std::string_view opening = "<scales ";
  std::size_t const tag = tags.find(opening), end = tags.find('>', tag);
  if (end == std::string::npos) return;
  std::size_t const begin = tag + opening.size() - 1;
  std::string_view attributes = std::string_view{tags}.substr(begin, end - begin);
  std::string renumbered;
  while (auto const found = take_attribute(attributes)) {
    std::string name{found->first};
    std::size_t const digits = name.rfind('_') + 1;
    auto const place = whole_number(std::string_view{name}.substr(digits));
    if (place && *place >= 1 && *place <= new_places.size()) {
      if (new_places[*place - 1] == 0) continue;
      name.resize(digits);
      name += std::to_string(new_places[*place - 1]);
    }
    renumbered += attribute_text(name, found->second);
  }
  tags.replace(begin, end - begin, renumbered);
}

}  // namespace wellspring::physics
