#pragma once

#include <array>
#include <string>
#include <vector>

#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/detail/observable_program.hpp"
#include "wellspring/processes/hard_point.hpp"
#include "wellspring/processes/settings.hpp"

namespace wellspring::processes {

/// The outputs of the program.
enum HardOutput { renormalisation_output, factorisation_output, bias_output, hard_outputs };

/// The PDG numbers of a group's colourless and heavy particles, in one of its subprocesses. The
/// expressions are known not to depend on which.
struct OtherIds {
  int ids[max_outgoing];
};

struct HardValues {
  bool passes;
  /// Each is undefined unless the card has its expression.
  double outputs[hard_outputs];

  WS_INLINE static bool is_scale(double value) { return value > 0 && value < infinity; }
};

/// The expressions of cuts.require, [scales] and bias.variable, on the host.
struct CardExpressions {
  struct Setting {
    std::string key, text;
    physics::Expression term;

    /// To start a message.
    std::string quoted() const;
  };

  CardExpressions() = default;
  /// Throws InputError for a mistake in one of them.
  explicit CardExpressions(ProcessSettings const& settings);

  std::vector<Setting> conditions;
  /// By HardOutput. The term of one that is not an expression is null.
  std::array<Setting, hard_outputs> outputs;
  /// It has no instructions if the card has no expressions.
  std::vector<physics::Instruction> program;

  /// The conditions, and the outputs that are expressions.
  std::vector<Setting> all() const;
  /// Throws InputError: the scale is not a positive number `where`.
  [[noreturn]] void refuse_scale(HardOutput scale, std::string const& where) const;
  HardValues evaluate(physics::Beams const& beams, HardPoint const& point,
                      int const* other_ids) const;
};

/// The value of a number at a point, on the host.
class HardNumber {
 public:
  explicit HardNumber(physics::Expression const& term);
  double operator()(physics::Beams const& beams, HardPoint const& point,
                    int const* other_ids) const;

 private:
  std::vector<physics::Instruction> program_;
};

}  // namespace wellspring::processes
