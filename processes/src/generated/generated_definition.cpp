#include "generated_definition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "common/setting_checks.hpp"
#include "divergences.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::processes::generated {
namespace {

/// For each line of the settings, its place among the process's.
std::vector<int> chosen_lines(GeneratedProcess const& process, ProcessSettings const& settings) {
  std::vector<int> chosen(settings.lines.empty() ? process.lines.size() : 0);
  std::iota(chosen.begin(), chosen.end(), 0);
  for (std::string const& line : settings.lines) {
    auto const found = std::ranges::find(process.lines, plain_line(line), plain_line);
    if (found == process.lines.end()) {
      throw InputError(fmt::format(
          "process has '{}', but this program was built for '{}': generate another in MadGraph",
          excerpt(line), fmt::join(process.lines, "' and '")));
    }
    int const place = static_cast<int>(found - process.lines.begin());
    if (std::ranges::count(chosen, place) > 0) {
      throw InputError(fmt::format("'{}' would be counted twice", *found));
    }
    chosen.push_back(place);
  }
  return chosen;
}

void check_settings(Group const& group, ProcessSettings const& settings) {
  if (settings.beams.type == BeamType::ep ||
      group.has_hadron_beams() == (settings.beams.type == BeamType::ee)) {
    throw InputError(fmt::format("'{}' needs beams.type = {}", group.name(group.members.front()),
                                 group.has_hadron_beams() ? R"("pp" or "ppbar")" : R"("ee")"));
  }
  if (settings.phase_space.mapping != Mapping::automatic) {
    throw InputError(
        R"(a process from MadGraph takes its phase space from its diagrams: phase_space.mapping )"
        R"(must be "auto")");
  }
}

void check_widths(Group const& group) {
  for (DecayStep const& decay : group.decays) {
    if (decay.mass > 0 && decay.width >= min_relative_width * decay.mass) continue;
    throw InputError(fmt::format(
        "{} cannot decay in '{}': its mass is {} GeV, and its width of {} GeV must be at least {} "
        "of that. MadGraph's compute_widths finds it",
        decay.species->name, group.name(group.members.front()), decay.mass, decay.width,
        min_relative_width));
  }
}

[[noreturn]] void refuse_closed(Group const& group, Bounds const& bounds) {
  std::string const name = group.name(group.members.front());
  for (DecayStep const& decay : group.decays) {
    if (bounds.least_mass(decay.legs) < decay.most()) continue;
    throw InputError(fmt::format(
        "no point passes the cuts: in '{}', the products of {} need {:.6g} GeV or more, and a "
        "particle that decays is within {} widths of its mass. For one that is further off, name "
        "its products in its place",
        name, decay.species->name, bounds.least_mass(decay.legs), decay_window));
  }
  throw InputError(fmt::format(
      "no point passes the cuts: with them, the particles of '{}' need {:.6g} GeV or more, and "
      "the beams have {:.6g} GeV",
      name, bounds.least_mass(group.outgoing()), bounds.sqrt_s()));
}

bool is_open(Group const& group, Bounds const& bounds) {
  for (LegSet set = 1; set <= group.all(); ++set) {
    if (!contains(group.outgoing(), set)) continue;
    // With lepton beams the mass of all outgoing particles is sqrt(s), and a cut there passes.
    if (set == group.outgoing() && !group.has_hadron_beams() && group.leg_count() == 4 &&
        group.legs[2].mass + group.legs[3].mass < bounds.sqrt_s()) {
      return bounds.least_mass(set) <= bounds.sqrt_s() * (1 + mass_cut_slack);
    }
    if (bounds.least_mass(set) >= bounds.most_mass(set)) return false;
  }
  return true;
}

void add_tables(GeneratedDefinition& definition, Group const& group, int line) {
  MatrixElement const& element = *group.element;
  FinalState const state = group.final_state();
  definition.final_states.push_back(state);
  auto const first = static_cast<int>(definition.subprocess_views.size());
  auto const count = static_cast<int>(group.members.size());
  GroupView& view = definition.group_views.emplace_back(GroupView{
      .channel = {.jets = state.jets, .colourless = state.colourless},
      .subprocesses = {first, first + count, first + (element.is_mirrored ? 2 : 1) * count},
      .line = line,
      .strong_power = element.strong_powers.front(),
      .strong_terms = group.strong_terms(),
      .heavy = state.heavy});
  std::ranges::transform(group.legs, view.masses, &Leg::mass);
  for (int i = 0; i < view.subprocesses[2] - first; ++i) {
    Flavours const& member = group.members[i % count];
    definition.subprocess_names.push_back(group.name(member, i >= count));
    auto& entry =
        definition.subprocess_views.emplace_back(SubprocessView{1.0 / element.divisor, {}});
    std::ranges::transform(member, entry.ids, &Species::id);
  }
}

void warn_of_strong_coupling(GeneratedDefinition& definition, ProcessSettings const& settings) {
  auto const is_strong = [](Group const& group) { return group.element->strong_powers.back() > 0; };
  if (definition.view.beams.are_hadrons() || settings.model.alpha_s ||
      std::ranges::none_of(definition.groups, is_strong)) {
    return;
  }
  definition.description.warnings.push_back(
      fmt::format("alpha_s is that of the PDF set {}, and not the parameter card's; model.alpha_s "
                  "fixes another",
                  settings.beams.pdf));
}

}  // namespace

GeneratedDefinition::GeneratedDefinition(GeneratedProcess const& process,
                                         ProcessSettings const& settings)
    : values{process, settings} {
  auto const lines = chosen_lines(process, settings);
  auto candidates = make_groups(process, values);
  std::erase_if(candidates, [&](Group const& group) {
    return std::ranges::count(lines, group.element->line) == 0;
  });
  if (candidates.size() > bases::max_components) {
    throw InputError(fmt::format("the process has {} matrix elements; the limit is {}",
                                 candidates.size(), bases::max_components));
  }
  Group const& first = candidates.front();
  check_settings(first, settings);
  if (settings.beams.isr) throw InputError("beams.isr needs a built-in process");
  set_view(settings, {first.legs[0].species->id, first.legs[1].species->id},
           values.constants[process.alpha_qed].real());
  description.warnings = values.warnings;
  description.particles.resize(lines.size());
  std::vector<FinalState> states(candidates.size());
  std::ranges::transform(candidates, states.begin(), &Group::final_state);
  imply_cuts(states);

  for (Group const& group : candidates) {
    int const line =
        static_cast<int>(std::ranges::find(lines, group.element->line) - lines.begin());
    std::size_t& particles = description.particles[line];
    particles = std::max(particles, group.legs.size());
    check_widths(group);
    Bounds const bounds{group, view.cuts, view.beams.sqrt_s()};
    if (!is_open(group, bounds)) continue;
    require_finite(group, bounds);
    int const resonance_lines =
        channels.add_group(group, bounds, bases::max_components / candidates.size());
    particles = std::max(particles, group.legs.size() + resonance_lines);
    add_tables(*this, group, line);
    groups.push_back(group);
  }
  if (groups.empty()) refuse_closed(first, {first, view.cuts, view.beams.sqrt_s()});
  resonances = channels.resonances;
  complete(settings);
  warn_of_strong_coupling(*this, settings);
}

}  // namespace wellspring::processes::generated
