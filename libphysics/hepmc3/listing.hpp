#pragma once

#include <HepMC3/ReaderAscii.h>

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "event_text.hpp"
#include "version_2_text.hpp"
#include "wellspring/core/gzip_input.hpp"

namespace wellspring::physics::hepmc {

/// One pass over a HepMC3 or HepMC2 text file. The library parses each event, once its lines are
/// known to be whole: by itself it reads a damaged number as 0, and a file that is cut off as
/// complete.
class Listing {
 public:
  explicit Listing(std::string const& path);

  /// False after the last event. Throws InputError for a damaged file.
  bool next(HepMC3::GenEvent& event);

  /// These two are known after the first event. Names may be missing.
  bool is_version_2() const { return version_2_.has_value(); }
  std::vector<std::string> weight_names(std::size_t weights) const {
    return version_2_ ? version_2_->weight_names() : event_text_.weight_names(weights);
  }
  /// Where the last event starts.
  std::uint64_t line() const { return event_line_; }
  /// Known after the last event.
  bool has_end_line() const { return has_end_line_; }
  [[noreturn]] void refuse(std::string const& reason) const;

 private:
  /// Trimmed, and not blank. It lasts until the next call.
  std::optional<std::string_view> next_line();
  /// The line that starts an event.
  void take_first(std::string_view line);
  void take(std::string_view line);

  std::string path_;
  GzipInput input_;
  std::string buffer_;
  std::size_t position_ = 0;
  std::uint64_t line_ = 0, event_line_ = 0;
  /// The first line of the next event, which ended the last.
  std::optional<std::string> waiting_;
  EventText event_text_;
  std::optional<Version2Text> version_2_;
  std::size_t event_bytes_ = 0;
  bool has_end_line_ = false;
  std::stringstream text_;
  HepMC3::ReaderAscii reader_{text_};
};

}  // namespace wellspring::physics::hepmc
