#include "listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "conventions.hpp"
#include "wellspring/core/text_input.hpp"

namespace wellspring::physics::hepmc {
namespace {

constexpr std::size_t max_event_bytes = 1 << 27;

bool starts_event(std::string_view line) { return take_word(line) == "E"; }

}  // namespace

Listing::Listing(std::string const& path) : path_{path}, input_{path} {
  input_.append(buffer_, 1 << 16);
  position_ = byte_order_mark_size(buffer_);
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

void Listing::take_first(std::string_view line) {
  if (has_end_line_) refuse("it has events after its end, as if several files were joined");
  event_line_ = line_;
  take(line);
}

void Listing::take(std::string_view line) {
  try {
    if (version_2_) {
      version_2_->add(line);
    } else {
      event_text_.add(line);
    }
  } catch (Fault const& fault) {
    refuse(fmt::format("line {} {}: '{}'", line_, fault.what(), excerpt(line)));
  }
  event_bytes_ += line.size() + 1;
  if (event_bytes_ > max_event_bytes) {
    refuse(fmt::format("line {} is in an event of over {} bytes", line_, max_event_bytes));
  }
}

bool Listing::next(HepMC3::GenEvent& event) {
  event_bytes_ = 0;
  bool has_event = waiting_.has_value();
  if (waiting_) take_first(*std::exchange(waiting_, std::nullopt));
  while (auto const line = next_line()) {
    if (line->starts_with("HepMC::")) {
      if (line->starts_with("HepMC::IO_") && !line->starts_with("HepMC::IO_GenEvent")) {
        refuse(fmt::format("it has {}; of HepMC2's formats we read IO_GenEvent", excerpt(*line)));
      }
      if (*line == start_of_version_2 && event_line_ == 0) version_2_.emplace();
      has_end_line_ = has_end_line_ || *line == end_of_listing || *line == end_of_version_2;
    } else if (!starts_event(*line)) {
      if (!has_end_line_) take(*line);
    } else if (has_event) {
      waiting_ = *line;
      break;
    } else {
      has_event = true;
      take_first(*line);
    }
  }
  if (!has_event) return false;

  PlainNumbers const plain_numbers;
  try {
    if (version_2_) version_2_->finish(event_text_);
    text_.clear();
    text_.str(fmt::format("{}{}\n\n", event_text_.finish(), end_of_listing));
    if (reader_.read_event(event)) {
      event.set_units(HepMC3::Units::GEV, HepMC3::Units::MM);
      return true;
    }
  } catch (Fault const& fault) {
    refuse(fmt::format("the event at line {} {}", event_line_, fault.what()));
  } catch (std::logic_error const& error) {
    refuse(fmt::format("in the event at line {}: {}", event_line_, error.what()));
  }
  refuse(fmt::format("the HepMC3 library cannot read the event at line {}", event_line_));
}

}  // namespace wellspring::physics::hepmc
