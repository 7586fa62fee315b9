#include "listing.hpp"

#include <algorithm>
#include <array>

namespace wellspring::physics {

Listing::Operand Listing::new_value(int registers) {
  widths_.push_back(registers);
  return {static_cast<int>(widths_.size()) - 1};
}

/// A value that a loop reads, and that is older than the loop, is needed until the loop ends.
std::vector<int> Listing::last_steps() const {
  std::vector<int> first(widths_.size(), -1), last(widths_.size(), -1);
  std::vector<int> loops;
  for (int at = 0; at < static_cast<int>(steps.size()); ++at) {
    auto const end_of = [&](int loop) { return loop + steps[loop].index; };
    while (!loops.empty() && end_of(loops.back()) < at) loops.pop_back();
    auto const touch = [&](Operand const& operand) {
      if (operand.value == Operand::none) return;
      if (first[operand.value] < 0) first[operand.value] = at;
      auto const outermost = std::ranges::upper_bound(loops, first[operand.value]);
      last[operand.value] =
          std::max(last[operand.value], outermost != loops.end() ? end_of(*outermost) : at);
    };
    touch(steps[at].result);
    std::ranges::for_each(steps[at].operands, touch);
    if (steps[at].op == Op::loop) loops.push_back(at);
  }
  return last;
}

std::optional<std::vector<Instruction>> Listing::assign_registers() const {
  std::vector<int> const last = last_steps();
  std::vector<int> first_register(widths_.size(), -1);
  std::array<int, max_registers> busy_until{};
  busy_until.fill(-1);
  auto const register_of = [&](Operand const& operand) {
    if (operand.value == Operand::none) return Instruction::immediate;
    return static_cast<std::uint8_t>(first_register[operand.value] + operand.offset);
  };

  std::vector<Instruction> instructions;
  for (Step const& step : steps) {
    int const value = step.result.value;
    if (value != Operand::none && first_register[value] < 0) {
      auto const free = std::ranges::search_n(busy_until, widths_[value],
                                              static_cast<int>(instructions.size()), std::less{});
      if (free.empty()) return std::nullopt;
      std::ranges::fill(free, last[value]);
      first_register[value] = static_cast<int>(free.begin() - busy_until.begin());
    }
    auto const operand = [&](std::size_t i) {
      return register_of(i < step.operands.size() ? step.operands[i] : Operand{});
    };
    instructions.push_back({step.op, step.source, register_of(step.result), operand(0), operand(1),
                            operand(2), static_cast<std::uint16_t>(step.index), step.constant});
  }
  return instructions;
}

}  // namespace wellspring::physics
