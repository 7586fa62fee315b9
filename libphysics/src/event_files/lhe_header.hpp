#pragma once

#include <map>
#include <string>
#include <vector>

#include "lhe_tokens.hpp"
#include "sample_keys.hpp"
#include "wellspring/physics/sample_info.hpp"

namespace wellspring::physics {

/// All that a Les Houches file has before its first event.
struct LheHeader {
  /// Its beams, PDF, processes and origin.
  SampleInfo sample;
  /// IDWTUP.
  int strategy = 0;
  /// For each LPRUP, the place of that process, from 1.
  std::map<int, int> process_of_id;
  /// In the order of the events' <weights>.
  std::vector<std::string> declared_weights;
  /// Whether those are the names of <rwgt>, for want of <weightinfo>.
  bool declares_reweighting = false;
  /// By the weights' ids.
  std::map<std::string, WeightMeaning> meanings;
  /// Whether it announces our checksum.
  bool is_sealed = false;
  /// Whether the sample has its count of events, their numbers and their sizes, as we wrote them.
  bool has_outline = false;
};

/// What spares a reader the first pass: the count of events, the range of their numbers, and the
/// most particles of each process. It is the value of the key "outline".
std::string outline_of(SampleInfo const& sample);

/// Adds the piece of a value that a <wellspring_entry> holds. Throws InputError.
void read_entry(LheToken const& tag, LheTokens const& tokens, SampleKeys& keys);

/// Reads up to the end of <init>. Throws InputError.
LheHeader read_lhe_header(TextPieces& pieces);

}  // namespace wellspring::physics
