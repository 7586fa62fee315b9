#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "common/given_points.hpp"
#include "diagram_set.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/processes/from_madgraph.hpp"

namespace wellspring::processes {
namespace generated {
namespace {

struct NamedSubprocess {
  Group group;
  /// For each of the group's legs, its place in the process line.
  std::vector<std::size_t> places;
};

/// Nothing if the line names another subprocess.
std::optional<std::vector<std::size_t>> places_in(std::string_view line, Flavours const& member,
                                                  bool swapped) {
  std::vector<std::string> names;
  for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
    names.push_back(lower_case(word));
  }
  if (names.size() != member.size() + 1 || names[2] != ">") return std::nullopt;
  names.erase(names.begin() + 2);
  std::vector<std::size_t> places;
  for (std::size_t leg = 0; leg < member.size(); ++leg) {
    auto const first = names.begin() + (leg >= 2 ? 2 : (leg == 1) != swapped ? 1 : 0);
    auto const end = leg >= 2 ? names.end() : first + 1;
    auto const found = std::find(first, end, lower_case(member[leg]->name));
    if (found == end) return std::nullopt;
    found->clear();
    places.push_back(found - names.begin());
  }
  return places;
}

NamedSubprocess named_subprocess(GeneratedProcess const& process, ProcessSettings const& settings,
                                 ModelValues const& values) {
  if (settings.lines.size() != 1) throw InputError("an amplitude needs exactly one process line");
  std::string const line = plain_line(settings.lines.front());
  auto const groups = make_groups(process, values);
  std::vector<NamedSubprocess> found;
  for (Group const& group : groups) {
    bool const is_its_line = line == plain_line(process.lines[group.element->line]);
    for (Flavours const& member : group.members) {
      for (bool const swapped : {false, true}) {
        if (swapped && !group.element->is_mirrored) continue;
        auto places = group.decays.empty() ? places_in(line, member, swapped) : std::nullopt;
        if (!places && (is_its_line || line == plain_line(group.name(member, swapped)))) {
          places.emplace();
          for (Leg const& leg : group.legs) places->push_back(leg.origin);
          if (swapped) std::swap((*places)[0], (*places)[1]);
        }
        if (places) found.push_back({group, *places});
      }
    }
  }
  if (found.size() == 1) return found.front();
  throw InputError(fmt::format(
      "an amplitude needs a single subprocess of this program, such as {}, but '{}' stands for {}",
      groups.front().name(groups.front().members.front()), excerpt(line), found.size()));
}

}  // namespace
}  // namespace generated

std::size_t particle_count(GeneratedProcess const& process, ProcessSettings const& settings) {
  return generated::named_subprocess(process, settings, {process, settings}).places.size();
}

std::vector<double> squared_amplitudes(Device const& device, GeneratedProcess const& process,
                                       ProcessSettings const& settings,
                                       std::vector<physics::FourVector> const& momenta) {
  generated::ModelValues const values{process, settings};
  auto const [group, places] = generated::named_subprocess(process, settings, values);
  std::vector<double> masses(places.size());
  std::ranges::transform(group.legs, masses.begin(), &generated::Leg::mass);
  auto const ordered = ordered_points(momenta, places, masses);
  std::vector<std::uint32_t> numbers(point_count(ordered, places.size()));
  std::iota(numbers.begin(), numbers.end(), 0);

  int const term_count = group.strong_terms();
  Buffer<physics::FourVector> const points{device, ordered};
  Buffer<std::uint32_t> const slots{device, numbers};
  Buffer<double> sums{device, numbers.size() * term_count};
  generated::DiagramSet diagrams{device, {&group, 1}, values};
  diagrams.square({0, points.data(), group.leg_count(), slots.span()}, sums.data(), term_count);
  auto const terms = sums.to_host();

  std::vector<int> ids(places.size());
  std::ranges::transform(group.legs, ids.begin(), [](auto const& leg) { return leg.species->id; });
  auto const alpha_s = strong_couplings(settings, group.final_state(), ids, ordered);
  std::vector<double> squares(numbers.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    std::size_t const point = i / term_count;
    double const power =
        group.element->strong_powers.front() + static_cast<double>(i % term_count) / 2;
    squares[point] += terms[i] * std::pow(alpha_s[point], power) / group.element->divisor;
  }
  refuse_poles(squares);
  return squares;
}

}  // namespace wellspring::processes
