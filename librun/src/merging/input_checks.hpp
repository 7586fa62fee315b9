#pragma once

#include <string>
#include <vector>

#include "wellspring/physics/sample_info.hpp"
#include "wellspring/run/card.hpp"
#include "wellspring/run/options.hpp"
#include "wellspring/shower/detail/merging.hpp"

// Whether hard events cover all that merging takes from matrix elements, and nothing twice.
namespace wellspring::run {

/// Marks the hard events of make_merged_process, with their [merging].
void record_merging(MergingSettings const& merging, physics::SampleInfo& sample);
bool is_made_for_merging(physics::SampleInfo const& sample);
/// Marks hard events whose jets have no b quarks, although their card does not say so.
void record_four_flavours(physics::SampleInfo& sample);

struct MergeInput;
/// For a stack of hard events, which keeps only its first file's header: records the cuts of
/// all. Throws InputError for the hard events of merged runs.
void judge_hard_stack(std::vector<MergeInput> const& inputs, physics::SampleInfo& stack);

/// The number of light quarks in the hard events' matrix elements.
int flavours_of(Card const& card, physics::SampleInfo const& input);

/// By the sample's description. Throws InputError, or returns warnings.
std::vector<std::string> check_merging_input(Card const& card, physics::SampleInfo const& input,
                                             Options const& options);

/// By a survey of its events. `covers_all` spares the checks that our own merged process needs not.
void check_merged_events(shower::MergingStatistics const& found, MergingSettings const& merging,
                         bool covers_all);

}  // namespace wellspring::run
