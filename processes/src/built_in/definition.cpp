#include "definition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "built_in/amplitude/electroweak.hpp"
#include "built_in/phase_space/channels.hpp"
#include "common/setting_checks.hpp"

namespace wellspring::processes {
namespace {

constexpr std::size_t max_lines = 64;

/// Whether its events have a line for the W or Z that its leptons come from.
bool has_boson_line(SubprocessGroup const& group) {
  return physics::pdg::is_parton(group.amplitude.ids[0]) && group.colourless() == 2;
}

void require_resolved_width(SubprocessGroup const& group, Model const& model, double sqrt_s) {
  ElectroweakCurrent const current{group.amplitude, model};
  double const least = min_relative_width * current.mass();
  if (group.colourless() == 1 || current.width() >= least || current.mass() > 2 * sqrt_s) return;
  throw InputError(fmt::format(
      "model.{}_width is {}: so narrow a peak is lost in rounding. It must be at least {:.2g} GeV; "
      "for a boson on its mass shell, name it in the process, as in p p > z",
      current.is_charged() ? 'w' : 'z', current.width(), least));
}

void add_line(Definition& definition, ProcessLine const& line,
              std::map<std::string, std::string>& line_of_subprocess) {
  Description& description = definition.description;
  if (!description.beams.are_hadrons() && line.incoming[0].front() != description.beams.id[0]) {
    throw InputError("every process line must have e+ and e- in the same order");
  }
  int const index = static_cast<int>(description.particles.size());
  auto const groups = group_subprocesses(line, index, definition.model);
  bool const has_resonance = !groups.empty() && has_boson_line(groups.front());
  description.particles.push_back(2 + line.outgoing.size() + (has_resonance ? 1 : 0));
  if (groups.empty()) {
    description.warnings.push_back(
        fmt::format("'{}' adds nothing: its elements of model.ckm are 0", line.text));
  }
  for (auto const& group : groups) {
    require_resolved_width(group, definition.model, description.beams.sqrt_s());
    for (auto const& member : group.members) {
      auto const [place, is_new] =
          line_of_subprocess.emplace(subprocess_name(member, group.jets), line.text);
      if (is_new) continue;
      throw InputError(fmt::format("'{}' would be counted twice: it is in both '{}' and '{}'",
                                   place->first, place->second, line.text));
    }
    definition.groups.push_back(group);
  }
}

void add_tables(Definition& definition, SubprocessGroup const& group) {
  ProcessView const& view = definition.view;
  auto const orders = jet_orders(group, view.mapping);
  definition.orders.insert(definition.orders.end(), orders.begin(), orders.end());
  definition.final_states.push_back(final_state_of(group));

  auto const first = static_cast<int>(definition.subprocess_views.size());
  auto const unswapped =
      static_cast<int>(std::ranges::count(group.members, false, &Subprocess::swapped));
  definition.group_views.push_back(
      {.channel = {.jets = group.jets,
                   .colourless = group.colourless(),
                   .boson = boson_line_shape(group, definition.order, definition.model, view.cuts,
                                             view.beams.sqrt_s()),
                   .order_count = static_cast<int>(orders.size()),
                   .symmetry_factor = symmetry_factor(group.amplitude.ids)},
       .subprocesses = {first, first + unswapped, first + static_cast<int>(group.members.size())},
       .line = group.line,
       .strong_power = strong_power(group.amplitude)});
  GroupView& added = definition.group_views.back();
  if (group.colourless() == 1) added.masses[2 + group.jets] = added.channel.boson.mass;
  Resonance& boson = definition.resonances.emplace_back().front();
  if (has_boson_line(group)) {
    auto const& leptons = definition.final_states.back().colourless_ids;
    boson = {.legs = 0b11U << (2 + group.jets),
             .id = leptons[0] == -leptons[1] ? physics::pdg::z : physics::pdg::w_plus,
             .follows_charge = true};
  }
  for (auto const& member : group.members) {
    definition.subprocess_names.push_back(subprocess_name(member, group.jets));
    auto& entry = definition.subprocess_views.emplace_back(SubprocessView{member.coupling, {}});
    std::ranges::copy(member.ids, entry.ids);
  }
}

}  // namespace

FinalState final_state_of(SubprocessGroup const& group) {
  FinalState state{group.jets, group.colourless()};
  std::copy_n(group.amplitude.ids.end() - state.colourless, state.colourless, state.colourless_ids);
  state.massive = state.colourless == 1 ? 1 : 0;
  return state;
}

Definition::Definition(ProcessSettings const& settings)
    : order{settings.order}, model{settings.model} {
  refuse_generated_settings(settings);
  if (settings.lines.empty() || settings.lines.size() > max_lines) {
    throw InputError(fmt::format("process has {} lines; it needs from 1 to {}",
                                 settings.lines.size(), max_lines));
  }
  std::vector<ProcessLine> lines;
  lines.reserve(settings.lines.size());
  for (auto const& text : settings.lines) {
    lines.push_back(parse_process_line(text, settings.beams.type, settings.model.flavours));
  }
  auto const& incoming = lines.front().incoming;
  set_view(settings, {incoming[0].front(), incoming[1].front()}, model.alpha);
  view.radiation = {settings, model.z_mass, model.z_width};

  std::map<std::string, std::string> line_of_subprocess;
  for (auto const& line : lines) add_line(*this, line, line_of_subprocess);
  if (groups.empty()) {
    throw InputError(fmt::format("the cross section of '{}' is 0: its elements of model.ckm are 0",
                                 lines.front().text));
  }
  std::vector<FinalState> states;
  std::ranges::transform(groups, std::back_inserter(states), final_state_of);
  imply_cuts(states);
  for (auto const& group : groups) {
    require_finite(view.cuts, group, order, lines[group.line].text, view.beams.sqrt_s());
    add_tables(*this, group);
  }

  complete(settings);
  std::ranges::move(model_warnings(settings.model), std::back_inserter(description.warnings));
}

}  // namespace wellspring::processes
