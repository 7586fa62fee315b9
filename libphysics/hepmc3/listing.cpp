#include "listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "conventions.hpp"
#include "wellspring/core/text_input.hpp"

namespace wellspring::physics::hepmc {
namespace {

constexpr std::size_t max_event_bytes = 1 << 27;
/// The library copies an attribute's name into 64 bytes.
constexpr std::size_t max_name_bytes = 63;

/// Nothing if a word is not a number as atof reads it.
std::optional<std::size_t> count_numbers(std::string_view words) {
  std::size_t count = 0;
  for (auto word = take_word(words); !word.empty(); word = take_word(words), ++count) {
    if (!parse_real(word) || word.find_first_of("dD") != std::string_view::npos) return {};
  }
  return count;
}

}  // namespace

Listing::Listing(std::string const& path) : path_{path}, input_{path} {
  input_.append(buffer_, 1 << 16);
  if (buffer_.starts_with("\xEF\xBB\xBF")) position_ = 3;
}

void Listing::refuse(std::string const& reason) const {
  throw InputError(fmt::format("cannot read events from '{}': {}", path_, reason));
}

std::optional<std::string_view> Listing::next_line() {
  while (true) {
    std::size_t end = buffer_.find('\n', position_);
    if (std::min(end, buffer_.size()) - position_ > max_line_bytes) {
      refuse(
          fmt::format("line {} is longer than the limit of {} bytes", line_ + 1, max_line_bytes));
    }
    if (end == std::string::npos) {
      buffer_.erase(0, std::exchange(position_, 0));
      if (input_.append(buffer_, 1 << 16)) continue;
      if (input_.is_damaged()) refuse("its gzip stream is cut off or damaged");
      if (buffer_.empty()) return std::nullopt;
      end = buffer_.size();
      buffer_ += '\n';
    }
    auto const line = trimmed(std::string_view{buffer_}.substr(position_, end - position_));
    position_ = end + 1;
    ++line_;
    if (!line.empty()) return line;
  }
}

void Listing::check(std::string_view line) {
  auto const require = [&](bool is_right) {
    if (!is_right) refuse(fmt::format("line {} is damaged: '{}'", line_, excerpt(line)));
  };
  std::string_view rest = line;
  std::string_view const kind = take_word(rest);
  bool const in_event = event_line_ > 0;
  require(kind.size() == 1 &&
          std::string_view{in_event ? "EUWAPV" : "EWATN"}.find(kind) != std::string_view::npos);
  if (kind == "E") {
    require(count_numbers(rest.substr(0, rest.find('@'))) == 3);
    for (int i = 0; i < 3; ++i) stated_particles_ = *parse_real(take_word(rest));
    particles_ = 0;
  } else if (kind == "P") {
    require(count_numbers(rest) == 9 && rest.find("  ") == std::string_view::npos);
    ++particles_;
  } else if (kind == "W" && in_event) {
    require(count_numbers(rest).has_value());
  } else if (kind == "U") {
    std::string_view const unit = take_word(rest);
    require(unit == "GEV" || unit == "MEV");
  } else if (kind == "A") {
    if (in_event) take_word(rest);
    require(take_word(rest).size() <= max_name_bytes);
  } else if (kind == "V") {
    std::size_t const open = rest.find('['), close = rest.find(']');
    require(open < close && close != std::string_view::npos);
    std::string incoming{rest.substr(open + 1, close - open - 1)};
    std::ranges::replace(incoming, ',', ' ');
    std::string_view words = incoming;
    for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
      require(parse_real(word).value_or(stated_particles_ + 1) <= stated_particles_);
    }
  }
}

bool Listing::next(HepMC3::GenEvent& event) {
  std::string text;
  bool has_event = false;
  auto const take = [&](std::string_view line) {
    if (line.starts_with("E ")) {
      if (has_end_line_) refuse("it has events after its end, as if several files were joined");
      has_event = true;
      event_line_ = line_;
    }
    check(line);
    (text += line) += '\n';
    if (text.size() > max_event_bytes) {
      refuse(fmt::format("line {} is in an event of over {} bytes", line_, max_event_bytes));
    }
  };
  if (waiting_) take(*std::exchange(waiting_, std::nullopt));
  while (auto const line = next_line()) {
    if (line->starts_with("HepMC::IO_")) refuse("it is in the format of HepMC2, and not HepMC3");
    if (line->starts_with("HepMC::")) {
      has_end_line_ = has_end_line_ || *line == end_of_listing;
    } else if (has_event && line->starts_with("E ")) {
      waiting_ = *line;
      break;
    } else if (!has_end_line_ || line->starts_with("E ")) {
      take(*line);
    }
  }
  if (!has_event) return false;
  if (particles_ != stated_particles_) {
    refuse(fmt::format("the event at line {} has {} of its {} particles; it is cut off or damaged",
                       event_line_, particles_, stated_particles_));
  }

  PlainNumbers const plain_numbers;
  text_.clear();
  text_.str(fmt::format("{}{}\n\n", text, end_of_listing));
  try {
    if (reader_.read_event(event)) {
      event.set_units(HepMC3::Units::GEV, HepMC3::Units::MM);
      return true;
    }
  } catch (std::logic_error const& error) {
    refuse(fmt::format("in the event at line {}: {}", event_line_, error.what()));
  }
  refuse(fmt::format("the HepMC3 library cannot read the event at line {}", event_line_));
}

}  // namespace wellspring::physics::hepmc
