#pragma once

#include <string>
#include <vector>

#include "wellspring/physics/pdf.hpp"
#include "wellspring/physics/sample_info.hpp"
#include "wellspring/shower/detail/merging.hpp"

namespace wellspring::run {

/// The weights of a merged sample. A hard event's scale and PDF variations would cancel against
/// its merging weight, so they are made anew, from their names.
struct WeightPlan {
  /// `settings` gains the variations of the coupling that they need. At NLO the hard events'
  /// weights hold the variation of the NLO terms, and stay as factors.
  WeightPlan(physics::SampleInfo const& hard, physics::Pdf const* pdf, bool is_nlo,
             shower::Settings& settings);

  std::vector<shower::MergedWeight> weights;
  /// Of all but the nominal one.
  std::vector<std::string> names;
  /// The scale and PDF variations that cannot be made anew.
  std::vector<std::string> dropped;
};

}  // namespace wellspring::run
