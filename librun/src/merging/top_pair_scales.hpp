#pragma once

#include <memory>

#include "wellspring/processes/settings.hpp"

namespace wellspring::run {

/// How the scale of a jet's coupling rises with its pT in the hard events of a merged run. Following
/// the pT in full would keep more events, but too many of them as overweights.
inline constexpr double jet_scale_power = 0.7;

/// The scales of the hard events of merged top pairs. They decide how many events survive, and no
/// result. Without jets they are those of the history, so the merging weight is 1.
///
/// An expression cannot give them, as its `jets` include the quarks from the tops' decays.
/// `jet_scale` is that of the coupling for a jet at the merging scale; both are in GeV.
std::shared_ptr<processes::UserStage const> top_pair_scales(double jet_scale, double merging_scale,
                                                            double renormalisation_factor);

}  // namespace wellspring::run
