#pragma once

#include <cstdint>

#include "born.hpp"
#include "common/event_builder.hpp"
#include "common/process_view.hpp"
#include "common/scale_range.hpp"
#include "wellspring/physics/detail/instruction.hpp"

// A process at NLO as its kernels see it.
namespace wellspring::processes::nlo {

/// One Born subprocess. Its PDG numbers are in the order of Momenta.
struct Flavours {
  /// The square of its CKM element, or 1.
  double coupling;
  int partons[2];
  int colourless[2];

  /// `couplings` are from BornCouplings.
  WS_INLINE double squared_amplitude(Angular const& couplings, Angular const& angular) const {
    return coupling * physics::born_squared(couplings, angular, partons[0], colourless[0]);
  }
};

enum class Part : std::uint8_t {
  standard,        ///< S events
  emitted_gluon,   ///< H events with an outgoing gluon
  incoming_gluon,  ///< H events with a gluon from one beam
};

/// A component of the integrand: one part of the Born subprocesses that share their couplings.
struct Contribution {
  Part part;
  /// The leg that the phase space takes for the emitter, with hadron beams.
  int emitter;
  Channel channel;
  /// Of the Born process.
  FinalState state;
  BornCouplings couplings;
  /// Its range among the Flavours.
  int first, end;
  int line;
};

struct MatchedView {
  /// Of the Born process. Its tables are not set.
  ProcessView born;
  HardStart h_start;
  Contribution const* contributions;
  Flavours const* flavours;
  /// The program of the card's expressions, which may be empty.
  Span<physics::Instruction const> expressions = {};
  /// The component of the first contribution.
  std::uint32_t first_component = 0;
};

/// If `results` wants an observable, it is the boson's mass.
void weigh_points(Device const& device, MatchedView const& process, bases::PointsView const& points,
                  bases::ResultsView const& results);

/// For a ResultCheck: the part at fault is that of points with a scale outside the range.
void weigh_scales_outside(Device const& device, MatchedView const& process,
                          bases::PointsView const& points, ScaleRange const& range,
                          bases::ResultsView const& results);

/// `events` has room for `most_lines` lines an event. `members` are the views of the PDF set's
/// members, if a variation names one.
void build_events(Device const& device, MatchedView const& process, AcceptedPoints const& accepted,
                  int most_lines, Span<Variation const> variations, physics::PdfView const* members,
                  physics::EventsView const& events);

}  // namespace wellspring::processes::nlo
