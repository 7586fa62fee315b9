#include "wellspring/physics/detail/observable_program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "graph.hpp"
#include "listing.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::physics {
namespace {

using Operand = Listing::Operand;

bool is_shape(Op op) { return op >= Op::thrust_shapes && op <= Op::durham_rates; }

int registers_for(Op op) {
  if (is_shape(op)) return shape_registers(op);
  bool const is_object =
      (op >= Op::fill_object && op <= Op::loop) || (op >= Op::boson && op <= Op::nth_jet);
  return is_object ? object_registers : 1;
}

/// Lists the steps for nodes. Each value is computed when it is first needed, outside every loop
/// on whose member it does not depend.
class Scheduler {
 public:
  Scheduler(Graph const& graph, bool has_jets) : graph_{graph}, has_jets_{has_jets} {}

  Operand schedule(int id) {
    if (auto const known = values_.find(id); known != values_.end()) return known->second;
    Node const& node = graph_[id];
    if (node.after != Node::none) schedule(node.after);
    Operand const value = node.op == Op::loop ? loop(node)
                          : node.op == Op::part
                              ? Operand{schedule(node.arguments[0]).value, node.index}
                              : single(node);
    if (node.op != Op::constant) values_[id] = value;
    return value;
  }

  Listing listing;

 private:
  Operand new_value(Op op) { return listing.new_value(registers_for(op)); }

  /// A step holds one constant. Any other that it needs goes through a register.
  void add_step(Listing::Step step, std::vector<int> const& arguments) {
    int held = Node::none;
    for (int const argument : arguments) {
      bool const is_held =
          graph_[argument].op == Op::constant && (held == Node::none || held == argument);
      if (is_held) step.constant = graph_[held = argument].constant();
      step.operands.push_back(is_held ? Operand{} : schedule(argument));
    }
    listing.steps.push_back(std::move(step));
  }

  Operand single(Node const& node) {
    bool const has_result = node.op != Op::skip_unless && node.op != Op::output;
    Operand const result = has_result ? new_value(node.op) : Operand{};
    add_step({node.op == Op::constant ? Op::copy : node.op,
              result,
              {},
              node.source,
              node.index,
              node.constant()},
             node.arguments);
    return result;
  }

  void hoist(int id, int depth, std::set<int>& seen) {
    Node const& node = graph_[id];
    if (node.op == Op::constant || !seen.insert(id).second) return;
    if (node.loops >> depth == 0) {
      schedule(id);
    } else {
      for (int const input : node.inputs()) hoist(input, depth, seen);
    }
  }

  Operand loop(Node const& node) {
    if (node.finish == Op::cluster && std::exchange(has_jets_, true)) return {};
    std::set<int> seen;
    for (int const input : node.inputs()) hoist(input, node.index, seen);
    if (node.fold == Op::gather) return gather(node);
    Operand result;
    if (node.fold != Op::output) {
      result = new_value(node.fold);
      listing.steps.push_back({.op = node.fold < Op::pt ? Op::copy : Op::fill_object,
                               .result = result,
                               .constant = node.constant()});
    }
    body(node, result);
    return result;
  }

  Operand gather(Node const& node) {
    listing.steps.push_back(
        {.op = node.conditions.empty() ? Op::load : Op::clear, .source = node.source});
    if (!node.conditions.empty()) body(node, {});
    Operand const result = is_shape(node.finish) ? new_value(node.finish) : Operand{};
    listing.steps.push_back({node.finish, result});
    return result;
  }

  void body(Node const& node, Operand result) {
    std::size_t const start = listing.steps.size();
    Operand const member = values_[node.member] = new_value(Op::loop);
    listing.steps.push_back({.op = Op::loop, .result = member, .source = node.source});
    for (int const condition : node.conditions) add_step({Op::skip_unless}, {condition});
    if (node.fold == Op::output) {
      schedule(node.arguments[0]);
    } else {
      Listing::Step fold{node.fold, result};
      if (node.fold != Op::gather && node.fold != Op::keep_hardest) fold.operands = {result};
      add_step(fold, node.arguments);
    }
    listing.steps[start].index = static_cast<int>(listing.steps.size() - start - 1);
    std::erase_if(values_,
                  [&](auto const& known) { return graph_[known.first].loops >> node.index != 0; });
  }

  Graph const& graph_;
  bool has_jets_;
  std::map<int, Operand> values_;
};

struct Lowered {
  std::string key;
  std::vector<int> nodes;
};

/// If the statements share more values than there are registers, each half computes its own.
void append(Graph const& graph, std::span<Lowered const> statements, ObservableProgram& program) {
  Scheduler scheduler{graph, program.has_jets};
  for (Lowered const& statement : statements) {
    for (int const node : statement.nodes) scheduler.schedule(node);
  }
  auto const instructions = scheduler.listing.assign_registers();
  if (!instructions && statements.size() > 1) {
    append(graph, statements.first(statements.size() / 2), program);
    append(graph, statements.subspan(statements.size() / 2), program);
    return;
  }
  if (!instructions) {
    throw InputError(
        fmt::format("{} needs over {} numbers at one time, of which an object takes {}",
                    statements[0].key, max_registers, object_registers));
  }
  for (Instruction const& instruction : *instructions) {
    program.has_jets |= instruction.op == Op::cluster;
    program.has_shapes |= is_shape(instruction.op);
    program.instructions.push_back(instruction);
  }
  if (program.instructions.size() > ObservableProgram::max_instructions) {
    throw InputError(fmt::format("{}: the expressions up to here take over {} steps in all",
                                 statements.back().key, ObservableProgram::max_instructions));
  }
}

}  // namespace

bool ObservableProgram::needs_beams() const {
  return has_shapes || std::ranges::any_of(instructions, [](Instruction const& step) {
           return step.op == Op::beam || step.op == Op::q2 || step.op == Op::energy_fraction ||
                  step.op == Op::momentum_fraction;
         });
}

ObservableProgram compile_observables(std::vector<Statement> const& statements,
                                      Expression const& jet_particles) {
  Graph graph{jet_particles};
  std::vector<Lowered> lowered;
  lowered.reserve(statements.size());
  for (Statement const& statement : statements) {
    lowered.push_back({statement.key, graph.add(statement)});
  }
  ObservableProgram program;
  if (!lowered.empty()) append(graph, lowered, program);
  for (Instruction& instruction : program.instructions) {
    if (instruction.op == Op::cluster) instruction.index = program.has_shapes ? 1 : 0;
  }
  return program;
}

}  // namespace wellspring::physics
