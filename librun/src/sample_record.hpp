#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/bases/result.hpp"
#include "wellspring/physics/event.hpp"
#include "wellspring/physics/sample_info.hpp"

// What our files say of where their events come from, so that a merge can tell what repeats.
namespace wellspring::run {

/// A stretch of the events of one run, or one file of another generator.
struct SamplePart {
  /// Empty for another generator's file.
  std::string card;
  std::uint64_t integration_seed = 0;
  /// For another generator's file, a hash of its first event.
  std::uint64_t generation_seed = 0;
  /// Nothing if it was not showered when it was merged.
  std::optional<std::uint64_t> shower_seed;
  physics::NumberRange numbers;
};

/// Of a sample with a provenance. `path` is for messages.
std::vector<SamplePart> parts_of(physics::SampleInfo const& sample, std::string const& path);

/// For Provenance::parts. Throws InputError if they are too many for a file's header.
std::string parts_text(std::vector<SamplePart> const& parts);

/// Gives another generator's sample a provenance with one part, unless it has parts already.
/// `start` has its first event.
void name_foreign_source(physics::SampleInfo& sample, physics::HostEvents const& start);

/// The stages but the shower that have changed a sample's events, in their order.
std::vector<std::string> recorded_stages(physics::SampleInfo const& sample);
void record_stage(std::string const& name, physics::SampleInfo& sample);

/// A file as it was before stages vetoed or reweighted its events. Their survival rate is known
/// from this many events alone, which a merge must allow for.
struct Survey {
  std::uint64_t events = 0;
  bases::Estimate cross_section;
};
std::optional<Survey> recorded_survey(physics::SampleInfo const& sample);
void record_survey(std::optional<Survey> const& survey, physics::SampleInfo& sample);

/// The comment at the top of a YODA file: the seeds, what a merge needs, and the card.
std::string yoda_settings(physics::SampleInfo const& sample);

/// The beams, numbers, acceptance, origin and warnings in such a comment; nothing if it has none.
std::optional<physics::SampleInfo> sample_in_yoda(std::string_view settings,
                                                  std::string const& path);

/// "NOMINAL", and the variations.
std::vector<std::string> weight_names(physics::SampleInfo const& sample);

}  // namespace wellspring::run
