#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/event_check.hpp"

namespace wellspring::physics {

/// Three times the charge of any particle in the Particle Data Group's numbering: hadrons,
/// diquarks, nuclei and superpartners too. Nothing for a number that does not say.
std::optional<int> three_charge_of_any(int id);

/// Three times the charges of a model's own particles, from the QNUMBERS blocks of an SLHA text.
std::map<int, int> declared_charges(std::string_view slha);

/// The tests of event_check.hpp, each apart, for an event that may hold any particle, and a history
/// in which several particles enter one vertex. The tests are made at every vertex.
struct EventAudit {
  /// If not, the other tests are not made.
  bool has_valid_history = false;
  bool conserves_momentum = false;
  /// The larger ratio of an incoming particle's energy, less the tolerance, to its beam's.
  double beam_fraction = 0;
  bool is_on_shell = false;
  /// Nothing if a particle's charge is not known.
  std::optional<bool> conserves_charge;
  /// Nothing if the event has no hadron, or a particle from beyond the Standard Model.
  std::optional<bool> conserves_baryon_number;
  /// Junctions and sextets are valid too.
  bool has_valid_colours = false;
  bool has_colour_tags = false;
};

/// `tolerance` is a share of the incoming energy.
EventAudit audit_event(Span<Particle const> event, Beams const& beams, double tolerance,
                       std::map<int, int> const& declared_charges = {});

}  // namespace wellspring::physics
