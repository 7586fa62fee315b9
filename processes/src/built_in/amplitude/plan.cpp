#include "plan.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "colour_sum.hpp"
#include "recursion.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/core/math.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;
using Rows = std::span<Recursion::Row const>;

template <class Narrow>
Narrow fit(std::int64_t value) {
  if (static_cast<Narrow>(value) != value) throw Error("an amplitude is too large for its table");
  return static_cast<Narrow>(value);
}

int slots_of(Leaf const& leaf) { return leaf.kind >= Leaf::Kind::lepton_current ? 2 : 1; }

/// Gives the values of a recursion their slots, and writes out its steps.
class Scheduler {
 public:
  Scheduler(Recursion const& recursion, int pass_slots, Plan& plan)
      : recursion_{recursion},
        graph_{recursion.graph},
        pass_slots_{pass_slots},
        plan_{plan},
        slots_(graph_.size()),
        is_held_(graph_.size()) {}

  void run() {
    place_leaves(needed_by(recursion_.rows));
    first_current_slot_ = plan_.shape.slot_count;
    if (!recursion_.rows.empty()) schedule(recursion_.rows, first_current_slot_);
    plan_.shape.leaf_count = static_cast<int>(plan_.leaves.size());
    plan_.shape.step_count = static_cast<int>(plan_.steps.size());
  }

 private:
  /// In the order in which they can be computed, with like work side by side. Those that the
  /// slots hold already are left out.
  std::vector<int> needed_by(Rows rows) const {
    std::vector<bool> seen(graph_.size());
    std::vector<int> values;
    auto const note = [&](std::vector<GraphTerm> const& terms) {
      for (auto const& term : terms) {
        for (int const operand : term.operands) {
          if (operand < 0 || seen[operand] || is_held_[operand]) continue;
          seen[operand] = true;
          values.push_back(operand);
        }
      }
    };
    for (auto const& row : rows) std::ranges::for_each(row, note);
    for (std::size_t i = 0; i < values.size(); ++i) note(graph_[values[i]].terms);
    std::ranges::sort(values, {}, [&](int index) {
      auto const& value = graph_[index];
      return std::tuple{value.depth,
                        value.depth == 0 ? value.leaves.front().kind : Leaf::Kind{},
                        value.kind == Node::Kind::antitop,
                        value.kind != Node::Kind::vector,
                        -std::ssize(value.terms),
                        index};
    });
    return values;
  }

  /// The kind and the mask of a leaf that is made from a sum of momenta.
  using Flow = std::pair<Leaf::Kind, unsigned>;

  Flow momentum_of(int index) const { return {Leaf::Kind::momentum, graph_[index].mask}; }
  Flow propagator_of(int index) const { return {graph_[index].propagator, graph_[index].mask}; }

  /// Leaves serve every pass. Momenta and propagators come first, as their slots must fit a byte.
  void place_leaves(std::vector<int> const& values) {
    for (int const index : values) {
      if (graph_[index].depth == 0) continue;
      flow_slots_[propagator_of(index)];
      for (auto const& term : graph_[index].terms) {
        if (term.kind != Term::Kind::three_gluon) continue;
        for (int i = 0; i < 2; ++i) flow_slots_[momentum_of(term.operands[i])];
      }
    }
    for (auto& [flow, slot] : flow_slots_) {
      slot =
          fit<std::uint8_t>(place({.kind = flow.first, .mask = fit<std::uint16_t>(flow.second)}));
    }
    plan_.shape.turned_gluons = static_cast<int>(recursion_.turned.size());
    plan_.shape.first_turned_slot = plan_.shape.slot_count;
    for (auto const& list : {recursion_.turned, values}) {
      for (int const index : list) {
        if (graph_[index].depth > 0 || is_held_[index]) continue;
        is_held_[index] = true;
        slots_[index] = fit<std::uint16_t>(plan_.shape.slot_count);
        for (Leaf const& leaf : graph_[index].leaves) place(leaf);
      }
    }
  }

  std::uint16_t place(Leaf leaf) {
    leaf.slot = fit<std::uint16_t>(plan_.shape.slot_count);
    plan_.leaves.push_back(leaf);
    plan_.shape.slot_count += slots_of(leaf);
    return leaf.slot;
  }

  int slots_for(std::vector<int> const& currents) const {
    int slots = 0;
    for (int const index : currents) slots += graph_[index].kind == Node::Kind::antitop ? 2 : 1;
    return slots;
  }

  void schedule(Rows rows, int first_slot) {
    std::vector<int> const currents = needed_by(rows);
    int const amplitudes =
        static_cast<int>(rows.size()) * recursion_.states * plan_.shape.flow_count;
    if (first_slot - first_current_slot_ + slots_for(currents) + amplitudes > pass_slots_ &&
        rows.size() >= 2) {
      return split(rows, currents, first_slot);
    }
    add_currents(currents, first_slot);
    begin_step(0, true);
    for (auto const& row : rows) {
      for (auto terms : row) {
        std::ranges::sort(terms, {},
                          [](auto const& term) { return std::pair{term.operands[2], term}; });
        add_node(recursion_.closing, 0, terms);
      }
    }
    plan_.shape.amplitude_count = std::max(plan_.shape.amplitude_count, amplitudes);
  }

  /// The currents that both halves need are computed once, if they are worth steps of their own.
  void split(Rows rows, std::vector<int> shared, int first_slot) {
    Rows const halves[] = {rows.first(rows.size() / 2), rows.subspan(rows.size() / 2)};
    std::size_t const all = shared.size();
    for (Rows const half : halves) {
      std::vector<bool> is_needed(graph_.size());
      for (int const index : needed_by(half)) is_needed[index] = true;
      std::erase_if(shared, [&](int index) { return !is_needed[index]; });
    }
    if (shared.size() < all / 8) shared.clear();
    add_currents(shared, first_slot);
    for (int const index : shared) is_held_[index] = true;
    for (Rows const half : halves) schedule(half, first_slot + slots_for(shared));
    for (int const index : shared) is_held_[index] = false;
  }

  void add_currents(std::vector<int> const& currents, int slot) {
    int depth = 0;
    for (int const index : currents) {
      auto const& value = graph_[index];
      if (value.depth != depth) begin_step(slot, false);
      depth = value.depth;
      slots_[index] = fit<std::uint16_t>(slot);
      bool const is_wide = value.kind == Node::Kind::antitop;
      slot += is_wide ? 2 : 1;
      plan_.steps.back().narrow_count += is_wide ? 0 : 1;
      add_node(value.kind, flow_slots_.at(propagator_of(index)), value.terms);
    }
    plan_.shape.slot_count = std::max(plan_.shape.slot_count, slot);
  }

  void begin_step(int first_slot, bool amplitudes) {
    plan_.steps.push_back({.first_node = static_cast<std::uint32_t>(plan_.nodes.size()),
                           .first_slot = static_cast<std::uint32_t>(first_slot),
                           .amplitudes = amplitudes});
  }

  void add_node(Node::Kind kind, std::uint8_t propagator_slot,
                std::vector<GraphTerm> const& terms) {
    ++plan_.steps.back().node_count;
    plan_.nodes.push_back({static_cast<std::uint32_t>(plan_.terms.size()),
                           fit<std::uint16_t>(std::ssize(terms)), kind, propagator_slot});
    for (auto const& term : terms) {
      auto const [a, b, c] = term.operands;
      std::uint16_t third = c >= 0 ? slots_[c] : 0;
      if (term.kind == Term::Kind::three_gluon) {
        third = flow_slots_.at(momentum_of(a)) | flow_slots_.at(momentum_of(b)) << 8;
      }
      plan_.terms.push_back(Term{slots_[a], slots_[b], third, term.kind, term.right,
                                 fit<std::int8_t>(term.coefficient)});
    }
  }

  Recursion const& recursion_;
  Graph const& graph_;
  int pass_slots_;
  Plan& plan_;
  std::vector<std::uint16_t> slots_;
  std::vector<bool> is_held_;
  std::map<Flow, std::uint8_t> flow_slots_;
  int first_current_slot_ = 0;
};

void add_flow_lines(AmplitudeSpec const& spec, Model const& model, Recursion const& recursion,
                    Plan& plan) {
  auto const& partons = recursion.partons;
  int const count = static_cast<int>(partons.size());
  plan.flow_lines.resize(recursion.flows.size() * spec.ids.size());
  for (std::size_t flow = 0; flow < recursion.flows.size(); ++flow) {
    ColourLines* const lines = &plan.flow_lines[flow * spec.ids.size()];
    for (int parton = 0; parton < count && pdg::is_parton(partons[0].id); ++parton) {
      auto const next = recursion.flows[flow].next[parton];
      if (next == ColourChain::none) continue;
      // Crossing turns an incoming parton's colour into anticolour.
      int const leg = partons[parton].leg, next_leg = partons[next].leg;
      lines[leg][leg < 2 ? 1 : 0] = lines[next_leg][next_leg < 2 ? 0 : 1] = parton + 1;
    }
    int line = count;
    for (TopDecay const& decay : spec.decays) {
      if (!pdg::is_quark(spec.ids[decay.analyser])) continue;
      ++line;
      for (int const leg : {decay.analyser, decay.partner}) {
        lines[leg][spec.ids[leg] > 0 ? 0 : 1] = line;
      }
    }
    for (int const leg : spec.current_legs) {
      if (pdg::is_quark(spec.ids[leg])) lines[leg][spec.ids[leg] > 0 ? 0 : 1] = line + 1;
      lines[leg][2] =
          ElectroweakCurrent{spec, model}.tau_helicity(recursion.flow_states[flow], leg);
    }
  }
}

double constant_factor(AmplitudeSpec const& spec, Recursion const& recursion) {
  double factor = recursion.multiplicity * std::pow(2 * pi, strong_power(spec));
  for (int const id : {spec.ids[0], spec.ids[1]}) {
    int const colours = id == pdg::gluon    ? square(colour_count) - 1
                        : pdg::is_quark(id) ? colour_count
                                            : 1;
    factor /= 2 * colours;
  }
  for (TopDecay const& decay : spec.decays) {
    if (pdg::is_quark(spec.ids[decay.analyser])) factor *= colour_count;
  }
  auto const quarks = std::ranges::count_if(recursion.partons, pdg::is_quark, &Parton::id);
  return quarks > 2 ? factor / std::pow(colour_count, quarks - 2) : factor;
}

/// Keeps squares within the range of a float, from 1 GeV to 100 TeV, by giving amplitudes the unit
/// of 256 GeV. A power of two changes no rounding.
void rescale(AmplitudeSpec const& spec, Plan& plan) {
  double const scale =
      std::pow(256, strong_power(spec) + static_cast<int>(spec.current_legs.size()) - 2);
  if (spec.current_legs.empty()) {
    for (double& element : plan.colour_matrix) element *= square(scale);
  } else {
    for (Leaf& leaf : plan.leaves) {
      leaf.photon *= scale;
      leaf.massive *= scale;
      leaf.massive_right *= scale;
    }
  }
  plan.shape.factor /= square(scale);
}

bool is_basic(Leaf::Kind kind) {
  using enum Leaf::Kind;
  return kind <= quark_propagator || kind == polarisation || kind == spinor ||
         kind == barred_spinor || kind == lepton_current || kind == stable_boson;
}

Plan schedule(Recursion const& recursion, int pass_slots, PlanShape const& shape) {
  Plan plan{.shape = shape};
  plan.shape.flow_count = static_cast<int>(recursion.flows.size());
  plan.shape.states = recursion.states;
  Scheduler{recursion, pass_slots, plan}.run();
  return plan;
}

/// In terms; a step's wait for the slowest thread counts as several.
std::size_t cost_of(Plan const& plan) {
  return (plan.terms.size() + 40 * plan.steps.size()) << plan.shape.turned_gluons;
}

/// Each gluon that the kernel turns halves the tables and the time to plan them, but its two
/// polarisations then share no currents. So gluons are taken back only while that pays.
Recursion cheapest_recursion(AmplitudeSpec const& spec, Model const& model, int pass_slots) {
  constexpr std::size_t few_partons = 5;
  auto const partons = partons_of(spec);
  if (partons.size() <= few_partons) return run_recursion(spec, model, 0);
  int turned = static_cast<int>(std::ranges::count(partons, pdg::gluon, &Parton::id));
  if (turned == std::ssize(partons)) --turned;
  Recursion best = run_recursion(spec, model, turned);
  Plan plan = schedule(best, pass_slots, {});
  while (turned > 0 && plan.shape.slot_count < pass_slots) {
    Recursion next = run_recursion(spec, model, --turned);
    Plan other = schedule(next, pass_slots, {});
    if (cost_of(other) > cost_of(plan) * 9 / 10) break;
    best = std::move(next);
    plan = std::move(other);
  }
  return best;
}

}  // namespace

Plan plan_amplitude(AmplitudeSpec const& spec, Model const& model, int pass_slots) {
  Recursion recursion = cheapest_recursion(spec, model, pass_slots);
  ColourSum colours = plan_colour_sum(spec, recursion);
  bool const has_z = !spec.current_legs.empty() && !ElectroweakCurrent{spec, model}.is_charged();
  Plan plan = schedule(recursion, pass_slots,
                       {.legs = static_cast<int>(spec.ids.size()),
                        .block_flows = colours.block_flows,
                        .colour_swaps = colours.swaps,
                        .mass = has_z ? model.z_mass : model.w_mass,
                        .width = has_z ? model.z_width : model.w_width,
                        .running_width = model.running_widths,
                        .spacelike_widths = model.follows_madgraph,
                        .top_mass = model.top_mass,
                        .top_width = top_width_in(spec, model),
                        .tau_mass = model.tau_mass,
                        .factor = constant_factor(spec, recursion)});
  add_flow_lines(spec, model, recursion, plan);
  plan.colour_matrix = std::move(colours.matrix);
  rescale(spec, plan);
  return plan;
}

Kinds kinds_needed(Plan const& plan) {
  // Terms need no check: a gluon product has its own node.
  bool const basic =
      std::ranges::all_of(plan.leaves, is_basic, &Leaf::kind) &&
      std::ranges::all_of(plan.nodes, [](Node node) { return node.kind <= Node::Kind::amplitude; });
  return basic ? Kinds::basic : Kinds::all;
}

}  // namespace wellspring::processes
