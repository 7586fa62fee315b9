#pragma once

#include <string>
#include <vector>

#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/detail/instruction.hpp"
#include "wellspring/physics/event.hpp"

namespace wellspring::physics {

/// Vetoes events by conditions on their particles, in the language of docs/observables.md. It is
/// for a stage whose effect is to change the rate.
class EventFilter {
 public:
  /// Throws InputError, naming the setting `key`, for a mistake or for what `can_test` denies.
  /// Leptons take up the photons within a dR of `lepton_dressing`.
  EventFilter(Device const& device, Beams const& beams, std::vector<std::string> const& conditions,
              std::string const& key, double lepton_dressing = 0);

  /// Whether a condition needs neither jets nor event shapes. Throws InputError for a mistake.
  static bool can_test(std::string const& condition, std::string const& key = "a condition");

  /// Sets `vetoed` for each event that fails a condition.
  void veto(EventBatch& events) const;

 private:
  Beams beams_;
  double lepton_dressing_;
  Buffer<Instruction> program_;
};

}  // namespace wellspring::physics
