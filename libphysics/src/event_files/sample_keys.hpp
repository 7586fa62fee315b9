#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/physics/sample_info.hpp"

// A sample's provenance, origin and warnings as one list of keys and values. A format stores the
// list without knowing the keys.
namespace wellspring::physics {

using SampleKeys = std::map<std::string, std::string>;

/// Empty for a sample without a provenance.
SampleKeys keys_of(SampleInfo const& sample);
/// Those of the warnings that the sample lacks, as a list that may follow its events.
SampleKeys late_keys(SampleInfo const& sample, std::vector<std::string> const& warnings);

/// The sample must have its processes. Throws InputError, naming `path`.
void take_keys(SampleKeys keys, SampleInfo& sample, std::string const& path);
void take_late_keys(SampleKeys const& keys, std::vector<std::string>& warnings);

/// Whether every format can spell it.
bool is_plain_key(std::string_view key);

/// Pieces that suit a line of a text file. They are cut between two characters that are not blank,
/// so that they may be trimmed.
std::vector<std::string_view> pieces_of(std::string_view value);

/// Nothing unless the text is digits alone.
std::optional<std::uint64_t> whole_number(std::string_view text);

}  // namespace wellspring::physics
