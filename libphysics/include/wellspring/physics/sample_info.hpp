#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "wellspring/physics/beams.hpp"

namespace wellspring::physics {

/// One process line of a sample. Cross sections are in pb.
struct ProcessInfo {
  double cross_section = 0;
  double error = 0;
  /// The maximum number of particles in its hard events, resonances included.
  std::size_t particles = 0;
  /// Another generator's number for it, the accord's LPRUP.
  std::optional<int> id = {};
};

/// How a file that we wrote was made.
struct Provenance {
  std::string version;
  /// The complete settings, as a run card.
  std::string card;
  std::uint64_t integration_seed = 0;
  std::uint64_t generation_seed = 0;
  /// Showered samples alone have one.
  std::optional<std::uint64_t> shower_seed;
  /// Of the contents of the PDF's files; 0 if none was used.
  std::uint64_t pdf_hash = 0;
  /// librun's list of the runs that were merged into the file, or of another generator's files
  /// that it comes from. Empty for a stretch of one run of ours.
  std::string parts = {};
  /// Further entries, which every format stores. A key has up to 40 of a-z, 0-9 and _.
  std::map<std::string, std::string> notes = {};
};

/// The event numbers from `first` up to, and without, `end`.
struct NumberRange {
  std::uint64_t first = 0, end = 0;
};

/// A weight's declaration in a Les Houches file, as XML.
struct WeightMeaning {
  /// The attributes of its <weightgroup>, and its own but for the id.
  std::string group, attributes;
  std::string text;
};

/// Where hard events come from that are not ours. It stays with them when they are converted or
/// showered.
struct ForeignOrigin {
  /// The matching or merging that they were made for, such as "FxFx merging"; empty for none.
  std::string matching;
  /// The elements of their Les Houches header, such as <slha>, as well-formed XML.
  std::string header = {};
  /// What that header says of the variations, by their names.
  std::map<std::string, WeightMeaning> weights = {};
  /// The attributes and elements that HostEvents::tags holds, such as "npLO" or "<clustering>".
  std::vector<std::string> event_tags = {};
};

/// The `matching` of events that another generator has showered or hadronised.
inline constexpr char const* complete_events = "complete events";

/// What is known of a sample before its first event.
struct SampleInfo {
  std::uint64_t events = 0;
  /// It holds all the events' numbers, and may have gaps.
  NumberRange numbers = {};
  Beams beams;
  /// LHAPDF's number for the PDF member; 0 for none.
  int pdf_id = 0;
  /// An event's `process` counts these from 1.
  std::vector<ProcessInfo> processes;
  /// Of all processes, in pb. Their errors may be correlated.
  double cross_section = 0;
  double error = 0;
  /// The weight, in pb, of an event that carries no excess and no bias.
  double unit_weight = 0;
  /// The expected number of events a trial. Times this, the mean weight is the cross section.
  double acceptance = 1;
  /// The names of the weights after the nominal one.
  std::vector<std::string> variation_names;
  /// Other programs' files have none.
  std::optional<Provenance> provenance;
  /// Our own hard events have none. With one, a provenance has no seeds but the shower's.
  std::optional<ForeignOrigin> foreign;
  /// What is doubtful about the sample, a sentence each. Every file made from it keeps them.
  std::vector<std::string> warnings = {};

  bool is_showered() const { return provenance && provenance->shower_seed; }
  std::size_t weight_count() const { return 1 + variation_names.size(); }
};

/// The events of a sample that were above their maximum, known after its last one.
struct Overweights {
  std::uint64_t events = 0;
  /// Their excess, as a fraction of the cross section.
  double share = 0;
};

}  // namespace wellspring::physics
