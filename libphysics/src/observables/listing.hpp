#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "wellspring/physics/detail/instruction.hpp"

namespace wellspring::physics {

/// Instructions whose operands are values, of which there may be any number, and not registers.
class Listing {
 public:
  struct Operand {
    static constexpr int none = -1;
    /// With none, it is the step's constant.
    int value = none;
    int offset = 0;
  };

  struct Step {
    Op op;
    Operand result = {};
    std::vector<Operand> operands = {};
    Source source = Source::particles;
    int index = 0;
    double constant = 0;
  };

  Operand new_value(int registers);
  std::vector<Step> steps;

  /// Gives each value registers from its first step to its last. Nothing if they are too few.
  std::optional<std::vector<Instruction>> assign_registers() const;

 private:
  std::vector<int> last_steps() const;

  std::vector<int> widths_;
};

}  // namespace wellspring::physics
