#include "plan.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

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

/// Gives the values of a recursion their slots, and writes out its steps.
class Scheduler {
 public:
  Scheduler(Recursion const& recursion, int pass_slots, Plan& plan)
      : graph_{recursion.graph}, pass_slots_{pass_slots}, plan_{plan}, slots_(graph_.size()) {}

  void run(Rows rows) {
    place_leaves(needed_by(rows));
    first_current_slot_ = plan_.shape.slot_count;
    if (!rows.empty()) schedule(rows);
    plan_.shape.leaf_count = static_cast<int>(plan_.leaves.size());
    plan_.shape.step_count = static_cast<int>(plan_.steps.size());
  }

 private:
  /// In the order in which they can be computed, with like work side by side.
  std::vector<int> needed_by(Rows rows) const {
    std::vector<bool> seen(graph_.size());
    std::vector<int> values;
    auto const note = [&](std::vector<GraphTerm> const& terms) {
      for (auto const& term : terms) {
        for (int const operand : term.operands) {
          if (operand < 0 || seen[operand]) continue;
          seen[operand] = true;
          values.push_back(operand);
        }
      }
    };
    for (auto const& row : rows) std::ranges::for_each(row, note);
    for (std::size_t i = 0; i < values.size(); ++i) note(graph_[values[i]].terms);
    std::ranges::sort(values, {}, [&](int index) {
      auto const& value = graph_[index];
      return std::tuple{value.depth, value.leaf.kind, value.kind != Node::Kind::vector,
                        -std::ssize(value.terms), index};
    });
    return values;
  }

  /// The kind and the mask of a leaf that is made from a sum of momenta.
  using Flow = std::pair<Leaf::Kind, unsigned>;

  Flow momentum_of(int index) const { return {Leaf::Kind::momentum, graph_[index].mask}; }
  Flow propagator_of(int index) const {
    bool const is_gluon = graph_[index].kind == Node::Kind::vector;
    return {is_gluon ? Leaf::Kind::gluon_propagator : Leaf::Kind::quark_propagator,
            graph_[index].mask};
  }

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
    for (int const index : values) {
      if (graph_[index].depth == 0) slots_[index] = place(graph_[index].leaf);
    }
  }

  std::uint16_t place(Leaf leaf) {
    leaf.slot = fit<std::uint16_t>(plan_.shape.slot_count);
    plan_.leaves.push_back(leaf);
    plan_.shape.slot_count += leaf.kind >= Leaf::Kind::lepton_current ? 2 : 1;
    return leaf.slot;
  }

  void schedule(Rows rows) {
    std::vector<int> currents = needed_by(rows);
    std::erase_if(currents, [&](int index) { return graph_[index].depth == 0; });
    int const amplitudes = static_cast<int>(rows.size()) * plan_.shape.flow_count;
    if (std::ssize(currents) + amplitudes > pass_slots_ && rows.size() > 1) {
      schedule(rows.first(rows.size() / 2));
      schedule(rows.subspan(rows.size() / 2));
      return;
    }

    int slot = first_current_slot_;
    int depth = 0;
    for (int const index : currents) {
      auto const& value = graph_[index];
      if (value.depth != depth) begin_step(slot, false);
      depth = value.depth;
      slots_[index] = fit<std::uint16_t>(slot++);
      add_node(value.kind, flow_slots_.at(propagator_of(index)), value.terms);
    }
    begin_step(0, true);
    for (auto const& row : rows) {
      for (auto terms : row) {
        std::ranges::sort(terms, {},
                          [](auto const& term) { return std::pair{term.operands[2], term}; });
        add_node(Node::Kind::amplitude, 0, terms);
      }
    }
    plan_.shape.slot_count = std::max(plan_.shape.slot_count, slot);
    plan_.shape.amplitude_count = std::max(plan_.shape.amplitude_count, amplitudes);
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

  Graph const& graph_;
  int pass_slots_;
  Plan& plan_;
  std::vector<std::uint16_t> slots_;
  std::map<Flow, std::uint8_t> flow_slots_;
  int first_current_slot_ = 0;
};

void add_colour(AmplitudeSpec const& spec, Recursion const& recursion, Plan& plan) {
  std::size_t const flows = recursion.flows.size();
  plan.flow_lines.resize(flows * spec.ids.size());
  plan.colour_matrix.assign(flows * flows, 1);
  if (!pdg::is_parton(spec.ids[recursion.parton_legs.front()])) return;

  unsigned gluons = 0;
  for (std::size_t parton = 0; parton < recursion.parton_legs.size(); ++parton) {
    int const leg = recursion.parton_legs[parton];
    if (spec.ids[leg] == pdg::gluon) gluons |= 1U << parton;
    for (std::size_t flow = 0; flow < flows; ++flow) {
      auto const next = recursion.flows[flow].next[parton];
      if (next == ColourChain::none) continue;
      // Crossing turns an incoming parton's colour into anticolour.
      int const next_leg = recursion.parton_legs[next];
      ColourLines* const lines = &plan.flow_lines[flow * spec.ids.size()];
      lines[leg][leg < 2 ? 1 : 0] = lines[next_leg][next_leg < 2 ? 0 : 1] = parton + 1;
    }
  }
  plan.colour_matrix = colour_matrix(recursion.flows, gluons);
  for (std::size_t i = 0; i < flows * flows; ++i) {
    if (i / flows != i % flows) plan.colour_matrix[i] *= spec.leading_colour ? 0 : 2;
  }
}

double constant_factor(AmplitudeSpec const& spec) {
  double factor = std::pow(2 * pi, strong_power(spec));
  for (int const id : {spec.ids[0], spec.ids[1]}) {
    int const colours = id == pdg::gluon    ? square(colour_count) - 1
                        : pdg::is_quark(id) ? colour_count
                                            : 1;
    factor /= 2 * colours;
  }
  auto const quarks = std::ranges::count_if(spec.ids, pdg::is_quark);
  return quarks > 2 ? factor / std::pow(colour_count, quarks - 2) : factor;
}

/// Keeps squares within the range of a float, from 1 GeV to 100 TeV, by giving amplitudes the unit
/// of 256 GeV. A power of two changes no rounding.
void rescale(AmplitudeSpec const& spec, Plan& plan) {
  double const scale = std::pow(256, static_cast<int>(spec.ids.size()) - 4);
  for (Leaf& leaf : plan.leaves) {
    leaf.photon *= scale;
    leaf.massive *= scale;
  }
  plan.shape.factor /= square(scale);
}

}  // namespace

int strong_power(AmplitudeSpec const& spec) {
  return static_cast<int>(spec.ids.size() - spec.current_legs.size()) - 2;
}

Plan plan_amplitude(AmplitudeSpec const& spec, Model const& model, int pass_slots) {
  ElectroweakCurrent const current{spec, model};
  Recursion const recursion = run_recursion(spec, current);
  Plan plan;
  plan.shape = {.legs = static_cast<int>(spec.ids.size()),
                .flow_count = static_cast<int>(recursion.flows.size()),
                .mass = current.mass(),
                .width = current.width(),
                .running_width = model.running_widths,
                .factor = constant_factor(spec)};
  Scheduler{recursion, pass_slots, plan}.run(recursion.rows);
  add_colour(spec, recursion, plan);
  rescale(spec, plan);
  return plan;
}

}  // namespace wellspring::processes
