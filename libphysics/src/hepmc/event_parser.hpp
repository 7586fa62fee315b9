#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "record.hpp"

namespace wellspring::physics::hepmc {

/// Builds a Record from the lines of one of HepMC's text formats. Unlike the library's readers,
/// which take `0.5-100` for 0.5 and `U  MEV` for GeV, it refuses what it cannot read. All its
/// functions throw Fault.
class EventParser {
 public:
  virtual ~EventParser() = default;

  /// Takes what follows the E. The record is empty.
  virtual void start(std::string_view words, Record& event) = 0;
  /// Any later line but that of the units.
  virtual void add(char kind, std::string_view words, Record& event) = 0;
  /// Joins the particles to their vertices.
  virtual void finish(Record& event) = 0;
  /// Those that the last event has named, as in HepMC2.
  virtual std::vector<std::string> weight_names() const { return {}; }
};

/// Of HepMC3's Asciiv3 (Buckley et al., arXiv:1912.08005), and of HepMC2's IO_GenEvent.
std::unique_ptr<EventParser> make_version_3_parser();
std::unique_ptr<EventParser> make_version_2_parser();

/// The rest of a line of an attribute or of names, which may not end inside an escape.
std::string_view escaped_text(std::string_view words);

}  // namespace wellspring::physics::hepmc
