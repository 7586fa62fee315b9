#pragma once

#include <optional>

#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/event_check.hpp"

namespace wellspring::physics {

/// Three times the charge of any particle in the Particle Data Group's numbering: hadrons,
/// diquarks, nuclei and superpartners too. Nothing for a number that does not say.
std::optional<int> three_charge_of_any(int id);

/// The tests of event_check.hpp, each apart, for an event that may hold any particle.
struct EventAudit {
  bool conserves_momentum = false;
  bool fits_beams = false;
  bool is_on_shell = false;
  /// Nothing if a particle's charge is not known.
  std::optional<bool> conserves_charge;
  bool has_valid_colours = false;
  bool has_colour_tags = false;
};

/// The event must have a valid structure. `tolerance` is a share of the incoming energy.
EventAudit audit_event(Span<Particle const> event, Beams const& beams, double tolerance);

}  // namespace wellspring::physics
