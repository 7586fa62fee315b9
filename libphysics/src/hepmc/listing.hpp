#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "event_files/text_pieces.hpp"
#include "event_parser.hpp"

namespace wellspring::physics::hepmc {

/// What a file's head and first event settle for the rest.
struct Dialect {
  bool is_version_2 = false;
  /// It holds for the events that state no unit.
  double gev_a_unit = 1;
};

/// As a TextPieces::FindEnd.
std::size_t find_event_end(std::string_view text, std::size_t from);

/// Splits a piece of a HepMC3 or HepMC2 text file into events.
class Listing {
 public:
  Listing(TextPiece const& piece, Dialect const& dialect);

  /// False after the last event. Throws InputError for a damaged file.
  bool next(Record& event);
  /// After the last event: what a TextPieces::Parser returns.
  std::optional<std::uint64_t> outcome() const;
  bool has_end_line() const { return has_end_line_; }

  /// These three are known after the file's first event. Names may be missing.
  Dialect dialect() const { return {dialect_.is_version_2, gev_a_unit_}; }
  Attributes const& run_attributes() const { return run_attributes_; }
  std::vector<std::string> weight_names(std::size_t weights) const;

 private:
  /// Trimmed, and not blank. Empty at the end.
  std::string_view next_line();
  void take_mark(std::string_view line, bool has_event);
  void take(std::string_view line, Record* event);
  void take_units(std::string_view words);

  TextPiece piece_;
  std::string_view rest_;
  /// Of the last line that was taken.
  std::uint64_t line_;
  Dialect dialect_;
  double gev_a_unit_;
  std::unique_ptr<EventParser> parser_;
  Attributes run_attributes_;
  std::string_view weight_names_;
  bool has_end_line_ = false;
};

}  // namespace wellspring::physics::hepmc
