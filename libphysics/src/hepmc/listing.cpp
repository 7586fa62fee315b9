#include "listing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "conventions.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics::hepmc {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool starts_event(std::string_view line) { return take_word(line) == "E"; }

}  // namespace

std::size_t find_event_end(std::string_view text, std::size_t from) {
  for (std::size_t at = text.find('\n', from), end = 0; at != none; at = end) {
    end = text.find('\n', at + 1);
    if (end != none && starts_event(text.substr(at + 1, end - at))) return at + 1;
  }
  return none;
}

Listing::Listing(TextPiece const& piece, Dialect const& dialect)
    : piece_{piece},
      rest_{piece.text},
      line_{piece.line - 1},
      dialect_{dialect},
      gev_a_unit_{dialect.gev_a_unit},
      parser_{dialect.is_version_2 ? make_version_2_parser() : make_version_3_parser()} {
  if (piece.is_last && piece.is_damaged) piece.refuse("its gzip stream is cut off or damaged");
}

std::string_view Listing::next_line() {
  while (!rest_.empty()) {
    std::size_t const size = std::min(rest_.find('\n'), rest_.size() - 1) + 1;
    std::string_view const line = trimmed(rest_.substr(0, size));
    rest_.remove_prefix(size);
    ++line_;
    if (!line.empty()) return line;
  }
  return {};
}

bool Listing::next(Record& event) {
  event.clear();
  gev_a_unit_ = dialect_.gev_a_unit;
  bool has_event = false;
  while (true) {
    std::string_view const before = rest_;
    std::uint64_t const line_before = line_;
    std::string_view const line = next_line();
    if (line.empty()) break;
    if (line.starts_with("HepMC::")) {
      take_mark(line, has_event);
    } else if (line.front() != 'E' || !starts_event(line)) {
      if (!has_end_line_) take(line, has_event ? &event : nullptr);
    } else if (has_end_line_) {
      piece_.refuse("it has events after its end, as if several files were joined");
    } else if (has_event) {
      rest_ = before;
      line_ = line_before;
      break;
    } else {
      has_event = true;
      event.line = line_;
      take(line, &event);
    }
  }
  if (!has_event) return false;
  // Without its end, a piece that is not the file's last is too long for the limit.
  if (rest_.empty() && !piece_.is_last && !piece_.text.ends_with('\n')) return false;

  try {
    parser_->finish(event);
  } catch (Fault const& fault) {
    piece_.refuse(fmt::format("the event at line {} {}", event.line, fault.what()));
  }
  event.count_legs();
  for (std::size_t i = 0; gev_a_unit_ != 1 && i < event.entries.size(); ++i) {
    Particle& particle = event.entries[i].particle;
    particle.momentum = gev_a_unit_ * particle.momentum;
    particle.mass *= gev_a_unit_;
  }
  return true;
}

std::optional<std::uint64_t> Listing::outcome() const {
  if (!piece_.is_last && (has_end_line_ || !piece_.text.ends_with('\n'))) return std::nullopt;
  return line_ + 1 - piece_.line;
}

void Listing::take_mark(std::string_view line, bool has_event) {
  if (line.starts_with("HepMC::IO_") && !line.starts_with("HepMC::IO_GenEvent")) {
    piece_.refuse(fmt::format("it has {}; of HepMC2's formats we read IO_GenEvent", excerpt(line)));
  }
  if (line == start_of_version_2 && !has_event) {
    dialect_.is_version_2 = true;
    parser_ = make_version_2_parser();
  }
  has_end_line_ = has_end_line_ || line == end_of_listing || line == end_of_version_2;
}

/// Without an event, the line is of the file's head.
void Listing::take(std::string_view line, Record* event) {
  try {
    std::string_view words = line;
    require(take_word(words).size() == 1);
    char const kind = line.front();
    if (event == nullptr) {
      require(!dialect_.is_version_2 && std::string_view{"WATN"}.find(kind) != none);
      if (kind == 'W') weight_names_ = escaped_text(words);
      if (kind != 'A') return;
      std::string_view const name = take_word(words);
      require(!name.empty());
      run_attributes_.entries.emplace_back(name, escaped_text(words));
    } else if (kind == 'E') {
      parser_->start(words, *event);
    } else if (kind == 'U') {
      take_units(words);
    } else {
      parser_->add(kind, words, *event);
    }
  } catch (Fault const& fault) {
    piece_.refuse(fmt::format("line {} {}: '{}'", line_, fault.what(), excerpt(line)));
  }
}

void Listing::take_units(std::string_view words) {
  std::string const momentum = lower_case(take_word(words)), length = lower_case(trimmed(words));
  require((momentum == "gev" || momentum == "mev") && (length == "mm" || length == "cm"));
  gev_a_unit_ = momentum == "gev" ? 1 : 1e-3;
}

std::vector<std::string> Listing::weight_names(std::size_t weights) const {
  if (dialect_.is_version_2) {
    try {
      return parser_->weight_names();
    } catch (Fault const& fault) {
      piece_.refuse(fmt::format("the line that names its weights {}", fault.what()));
    }
  }
  std::string const text = unescaped_text(weight_names_);
  std::vector<std::string> names;
  for (std::size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    names.emplace_back(trimmed(std::string_view{text}.substr(begin, end - begin)));
  }
  if (names.size() == weights) return names;
  // The library splits them at any white space.
  names.clear();
  for (std::string_view rest = trimmed(text); !rest.empty();) names.emplace_back(take_word(rest));
  return names;
}

}  // namespace wellspring::physics::hepmc
