#include "definition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "branching.hpp"
#include "built_in/amplitude/electroweak.hpp"
#include "built_in/phase_space/channels.hpp"
#include "common/setting_checks.hpp"
#include "divergences.hpp"

namespace wellspring::processes {
namespace {

constexpr std::size_t max_lines = 64;

namespace pdg = physics::pdg;

/// The entries of its events that have decayed.
Resonances resonances_of(SubprocessGroup const& group) {
  Resonances resonances;
  auto const& ids = group.amplitude.ids;
  if (group.family == Family::boson && group.colourless() == 2) {
    resonances[0] = {.legs = 0b11U << (2 + group.jets),
                     .id = ids[2 + group.jets] == -ids.back() ? pdg::z : pdg::w_plus,
                     .follows_charge = true};
  }
  std::size_t count = 0;
  for (TopDecay const& decay : group.amplitude.decays) {
    resonances[count++] = {.legs = decay.products(), .id = pdg::top, .colours = 3};
    if (decay.partner < 0) continue;
    resonances[count++] = {.legs = decay.w_products(), .id = pdg::w_plus, .follows_charge = true};
  }
  return resonances;
}

void require_resolved_widths(SubprocessGroup const& group, Model const& model, double sqrt_s) {
  auto const require = [&](char const* name, double mass, double width) {
    double const least = min_relative_width * mass;
    if (width >= least || mass > 2 * sqrt_s) return;
    throw InputError(fmt::format(
        "model.{}_width is {}: so narrow a peak is lost in rounding. It must be at least {:.2g} "
        "GeV; for a particle on its mass shell, name it in the process, as in p p > z",
        name, width, least));
  };
  for (TopDecay const& decay : group.amplitude.decays) {
    if (model.top_mass <= model.w_mass) {
      throw InputError("a top can decay only if model.top_mass is above the W's mass");
    }
    require("top", model.top_mass, model.top_width);
    if (decay.partner >= 0) require("w", model.w_mass, model.w_width);
  }
  if (group.amplitude.current_legs.size() != 2 || group.family == Family::dis) return;
  ElectroweakCurrent const current{group.amplitude, model};
  require(current.is_charged() ? "w" : "z", current.mass(), current.width());
}

/// Refuses a subprocess that is in two lines. A top, W or Z that is stable stands for all its
/// decays.
class CountedOnce {
 public:
  void add(SubprocessGroup const& group, Subprocess const& member, std::string const& line) {
    Entry own{group.line, &line, {}};
    for (TopDecay const& decay : group.amplitude.decays) {
      if (decay.partner < 0) continue;
      own.boson_products[decay.id > 0 ? 0 : 1] = {member.ids[decay.analyser],
                                                  member.ids[decay.partner]};
    }
    if (group.amplitude.resonance != 0) {
      own.boson_products[0] = {member.ids[2 + group.jets], member.ids.back()};
    }
    std::string const name = subprocess_name(member, group);
    auto& entries = by_production_[name.substr(0, name.find(','))];
    auto const overlap = [](Products a, Products b) {
      return a == b || a == Products{} || b == Products{};
    };
    for (Entry const& other : entries) {
      if (other.line == own.line ||
          !std::ranges::equal(other.boson_products, own.boson_products, overlap))
        continue;
      throw InputError(fmt::format("'{}' would be counted twice: it is in both '{}' and '{}'", name,
                                   *other.text, line));
    }
    entries.push_back(own);
  }

 private:
  using Products = std::pair<int, int>;
  struct Entry {
    int line;
    std::string const* text;
    std::array<Products, 2> boson_products;
  };

  std::map<std::string, std::vector<Entry>> by_production_;
};

void add_line(Definition& definition, ProcessLine const& line, CountedOnce& counted) {
  Description& description = definition.description;
  if (!description.beams.is_hadron(0) && line.incoming[0].front() != description.beams.id[0]) {
    throw InputError("every process line must have the same lepton, e+ or e-, as beam 1");
  }
  int const index = static_cast<int>(description.particles.size());
  auto const groups = group_subprocesses(line, index, definition.model);
  std::size_t& particles = description.particles.emplace_back(2 + line.outgoing.size());
  if (groups.empty()) {
    description.warnings.push_back(
        fmt::format("'{}' adds nothing: its elements of model.ckm are 0", line.text));
  }
  for (auto const& group : groups) {
    particles = group.amplitude.ids.size();
    for (Resonance const& resonance : resonances_of(group))
      particles += resonance.legs != 0 ? 1 : 0;
    require_resolved_widths(group, definition.model, description.beams.sqrt_s());
    for (auto const& member : group.members) counted.add(group, member, line.text);
    definition.groups.push_back(group);
  }
}

void add_tables(Definition& definition, SubprocessGroup const& group, ProcessLine const& line) {
  ProcessView const& view = definition.view;
  Model const& model = definition.model;
  auto const orders = jet_orders(group, view.mapping);
  definition.orders.insert(definition.orders.end(), orders.begin(), orders.end());
  FinalState const& state = definition.final_states.emplace_back(final_state_of(group));

  auto const first = static_cast<int>(definition.subprocess_views.size());
  auto const unswapped =
      static_cast<int>(std::ranges::count(group.members, false, &Subprocess::swapped));
  GroupView& added = definition.group_views.emplace_back(GroupView{
      .channel = make_channel(group, line, definition.order, model, view.cuts, view.beams.sqrt_s()),
      .subprocesses = {first, first + unswapped, first + static_cast<int>(group.members.size())},
      .line = group.line,
      .strong_power = strong_power(group.amplitude),
      .heavy = state.heavy});
  added.channel.order_count = static_cast<int>(orders.size());
  std::ranges::transform(group.amplitude.ids, added.masses,
                         [&](int id) { return model.mass_of(id); });
  definition.resonances.push_back(resonances_of(group));
  double const branching = branching_factor(group, model);
  for (auto const& member : group.members) {
    definition.subprocess_names.push_back(subprocess_name(member, group));
    auto& entry =
        definition.subprocess_views.emplace_back(SubprocessView{member.coupling * branching, {}});
    std::ranges::copy(member.ids, entry.ids);
  }
}

}  // namespace

FinalState final_state_of(SubprocessGroup const& group) {
  auto const& ids = group.amplitude.ids;
  FinalState state{group.jets, group.colourless()};
  for (int i = 0; i < state.colourless; ++i) {
    int const id = state.colourless_ids[i] = ids[2 + group.jets + i];
    if (pdg::is_weak_boson(id) || pdg::magnitude(id) == pdg::tau) state.massive |= 1U << i;
  }
  state.heavy = static_cast<int>(ids.size()) - 2 - state.jets - state.colourless;
  for (TopDecay const& decay : group.amplitude.decays) {
    state.decayed[decay.id > 0 ? 0 : 1] = {decay.id, decay.products(), true};
  }
  // Expressions find a boson that has decayed to leptons by those.
  if (group.amplitude.resonance != 0 && pdg::is_quark(ids.back())) {
    state.decayed[0] = {group.amplitude.resonance, 0b11U << (2 + group.jets)};
  }
  state.is_dis = group.family == Family::dis;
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

  CountedOnce counted;
  for (auto const& line : lines) add_line(*this, line, counted);
  if (groups.empty()) {
    throw InputError(fmt::format("the cross section of '{}' is 0: its elements of model.ckm are 0",
                                 lines.front().text));
  }
  std::vector<FinalState> states;
  std::ranges::transform(groups, std::back_inserter(states), final_state_of);
  imply_cuts(states);
  for (auto const& group : groups) {
    require_finite(view.cuts, group, order, lines[group.line].text, view.beams.sqrt_s());
    add_tables(*this, group, lines[group.line]);
  }

  complete(settings);
  std::ranges::move(model_warnings(settings.model), std::back_inserter(description.warnings));
}

}  // namespace wellspring::processes
