#pragma once

#include <array>
#include <optional>
#include <vector>

#include "colour_lines.hpp"
#include "process_view.hpp"
#include "wellspring/physics/pdf.hpp"
#include "wellspring/processes/process.hpp"

namespace wellspring::processes {

/// One further weight of an event.
struct Variation {
  HardScales factors{1, 1};
  /// Of the PDF set; -1 for the nominal one.
  int member = -1;
};

/// The colour flows of a batch, in a device's memory.
struct ColourFlows {
  struct Range {
    int first_line;
    int count;
  };

  /// One a group.
  Range const* ranges;
  /// By flow, and then by leg.
  ColourLines const* lines;
  /// The odds of each flow: [slot * most_flows + flow]. A group with one flow needs none.
  double const* squares;
  int most_flows;
};

/// A particle that gets a line in an event if its mass is in a range, and if the colour flow leaves
/// its legs with its colour.
struct Resonance {
  /// A bit for each leg that it decays to; 0 if there is no resonance.
  unsigned legs = 0;
  /// Of a triplet, the one that has a colour. It is the antiparticle where they have an anticolour.
  int id = 0;
  /// 1, 3 or 8.
  int colours = 1;
  /// Whether it is the antiparticle where their charge is negative.
  bool follows_charge = false;
  double least_mass = 0;
  double most_mass = infinity;
};

/// Those of a channel, each before any that it decays to. Of neighbours with the same legs, only
/// the first that fits gets a line.
using Resonances = std::array<Resonance, 2 * (max_generated_legs - 2)>;

/// Gives accepted points their flavours, colour flow and weights, and writes them as events.
class EventBuilder {
 public:
  /// `pdf` is the nominal member; it is needed only if a variation names another.
  EventBuilder(Device const& device, std::vector<Resonances> const& resonances, int most_lines,
               std::vector<Variation> const& variations, std::optional<physics::Pdf> const& pdf);

  /// `batch` holds the accepted points, mapped again. It needs squares only where they have
  /// several terms.
  void build(ProcessView const& process, BatchView const& batch, ColourFlows const& flows,
             AcceptedPoints const& accepted, physics::EventBatch& events);

 private:
  Device device_;
  int most_lines_;
  Buffer<Resonances> resonances_;
  Buffer<Variation> variations_;
  std::optional<physics::DevicePdfSet> members_;
};

}  // namespace wellspring::processes
