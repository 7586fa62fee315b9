#pragma once

#include <cstdint>

#include "cuts.hpp"
#include "lepton_radiation.hpp"
#include "mapping.hpp"
#include "scales.hpp"
#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/pdf_view.hpp"
#include "wellspring/processes/user_stage.hpp"

// A process, and a batch of its points, as its kernels see them.
namespace wellspring::processes {

inline constexpr double pb_gev2 = 3.8937966e8;

struct SubprocessView {
  double coupling;
  std::int32_t ids[max_legs];
};

struct GroupView {
  Channel channel;
  /// Its subprocesses that are not swapped begin at [0], the swapped ones at [1]; they end at [2].
  int subprocesses[3];
  int line;
  /// Of alpha_s.
  int strong_power;
  /// The squared amplitude has this many terms, each with one more power of g_s.
  int strong_terms = 1;
  int heavy = 0;
  double masses[max_legs] = {};

  WS_INLINE int legs() const { return 2 + channel.jets + channel.colourless + heavy; }
  WS_INLINE bool has_both_beam_orders() const {
    return subprocesses[0] < subprocesses[1] && subprocesses[1] < subprocesses[2];
  }
};

struct ProcessView {
  physics::Beams beams;
  Cuts cuts;
  Mapping mapping;
  ScaleView renormalisation, factorisation;
  HardScales scale_factors;
  BiasView bias;
  double alpha_qed;
  /// 0 for the PDF set's running coupling.
  double fixed_alpha_s;
  physics::PdfView pdf;
  GroupView const* groups;
  SubprocessView const* subprocesses;
  LeptonRadiation radiation = {};

  WS_INLINE bool is_biased() const { return bias.variable != BiasVariable::none; }
  /// If not, the two beam orders differ, and a coordinate chooses between them.
  WS_INLINE bool has_like_beams() const {
    return beams.id[0] == beams.id[1] && beams.energy[0] == beams.energy[1];
  }
  WS_INLINE double alpha_s(physics::PdfView const& set, double scale) const {
    return fixed_alpha_s > 0 ? fixed_alpha_s : set.alpha_s(square(scale));
  }
};

struct PointState {
  /// Phase space, flux and units: all but the amplitude, couplings, x f and bias.
  double weight;
  /// Whether leg 0 comes from beam 2.
  bool swapped;
  /// The mapping that has drawn it. A built-in process has one a group.
  std::uint32_t channel;
};

struct BatchView {
  bases::PointsView points;
  HardPointsView hard;
  PointState* states;
  /// The terms of the squared amplitude at alpha_s = 1: [slot * most_terms + term].
  double* squares;
  int most_terms;
  /// By slot, if the bias variable is an expression; else null.
  double* bias_variables = nullptr;
};

/// Turns a built-in process's coordinates into momenta, and applies the card's cuts and scales.
void map_points(Device const& device, ProcessView const& process, BatchView const& batch);

/// The coordinates that `map_points` takes, as a component without a name.
bases::Component axes_of(ProcessView const& process, GroupView const& group);

}  // namespace wellspring::processes
