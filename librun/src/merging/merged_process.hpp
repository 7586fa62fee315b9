#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "wellspring/processes/process.hpp"
#include "wellspring/run/card.hpp"

// The hard process that a card with [merging] stands for.
namespace wellspring::run {

/// Fills in the merging scale of a card that has merging.jets, and checks both.
void complete_merging_scale(Card& card, physics::Beams const& beams);

/// The card's lines that have no further jets. Any others must be among their multiplicities.
std::vector<std::string> core_lines(Card const& card);

/// Those lines, then the same with one further jet, with two, and so on.
std::vector<std::string> merged_lines(Card const& card);

/// Completes [merging], and adds a warning for each setting that merging overrides. Throws
/// InputError for a process that cannot be merged, or a cut that would leave a hole.
std::unique_ptr<processes::Process> make_merged_process(Card& card,
                                                        std::function<void()> const& before_batch,
                                                        std::vector<std::string>& warnings);

/// The card's shower, whose coupling follows scales.renormalisation_factor.
shower::Settings merged_shower(Card const& card);

/// Refuses cuts that remove hard events which the merged sample needs.
void require_no_holes(Card const& card);

/// The cuts that would bias the hard events, as conditions for the showered ones.
std::vector<std::string> cuts_after_shower(processes::CutSettings const& cuts);

}  // namespace wellspring::run
