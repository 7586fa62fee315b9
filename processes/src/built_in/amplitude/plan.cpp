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
      : graph_{recursion.graph},
        closing_{recursion.closing},
        rows_a_set_{static_cast<std::size_t>(recursion.rows_a_set)},
        pass_slots_{pass_slots},
        plan_{plan},
        slots_(graph_.size()) {}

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
    if (std::ssize(currents) + amplitudes > pass_slots_ && rows.size() >= 2 * rows_a_set_) {
      std::size_t const half = rows.size() / (2 * rows_a_set_) * rows_a_set_;
      schedule(rows.first(half));
      schedule(rows.subspan(half));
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
        add_node(closing_, 0, terms);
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
  Node::Kind closing_;
  std::size_t rows_a_set_;
  int pass_slots_;
  Plan& plan_;
  std::vector<std::uint16_t> slots_;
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
      lines[leg][2] =
          ElectroweakCurrent{spec, model}.tau_helicity(recursion.flow_states[flow], leg);
    }
  }
}

std::vector<double> colour_sum(AmplitudeSpec const& spec, Recursion const& recursion) {
  auto const& flows = recursion.flows;
  if (!pdg::is_parton(recursion.partons[0].id)) return std::vector<double>(flows.size(), 1);
  bool const has_quarks = recursion.closing != Node::Kind::gluon_amplitude;
  unsigned gluons = 0;
  for (std::size_t parton = 0; has_quarks && parton < recursion.partons.size(); ++parton) {
    if (recursion.partons[parton].id == pdg::gluon) gluons |= 1U << parton;
  }
  std::vector<double> matrix;
  if (spec.leading_colour) {
    for (ColourChain const& flow : flows) matrix.push_back(colour_matrix({flow}, gluons).front());
    return matrix;
  }
  matrix = has_quarks ? colour_matrix(flows, gluons) : adjoint_colour_matrix(flows, 0);
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    if (i / flows.size() != i % flows.size()) matrix[i] *= 2;
  }
  return matrix;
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

}  // namespace

Plan plan_amplitude(AmplitudeSpec const& spec, Model const& model, int pass_slots) {
  Recursion const recursion = run_recursion(spec, model);
  bool const has_z = !spec.current_legs.empty() && !ElectroweakCurrent{spec, model}.is_charged();
  Plan plan;
  plan.shape = {.legs = static_cast<int>(spec.ids.size()),
                .flow_count = static_cast<int>(recursion.flows.size()),
                .mass = has_z ? model.z_mass : model.w_mass,
                .width = has_z ? model.z_width : model.w_width,
                .running_width = model.running_widths,
                .spacelike_widths = model.follows_madgraph,
                .is_diagonal = spec.leading_colour,
                .top_mass = model.top_mass,
                .top_width = top_width_in(spec, model),
                .tau_mass = model.tau_mass,
                .factor = constant_factor(spec, recursion)};
  Scheduler{recursion, pass_slots, plan}.run(recursion.rows);
  add_flow_lines(spec, model, recursion, plan);
  plan.colour_matrix = colour_sum(spec, recursion);
  rescale(spec, plan);
  return plan;
}

Kinds kinds_needed(Plan const& plan) {
  // Terms need no check: a mass flip reads a top_mass leaf, and a gluon product has its own node.
  bool const basic =
      std::ranges::all_of(plan.leaves, is_basic, &Leaf::kind) &&
      std::ranges::all_of(plan.nodes, [](Node node) { return node.kind <= Node::Kind::amplitude; });
  return basic ? Kinds::basic : Kinds::all;
}

}  // namespace wellspring::processes
