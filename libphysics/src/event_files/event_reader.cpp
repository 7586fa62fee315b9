#include "wellspring/physics/event_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <utility>

#include "formats.hpp"
#include "line_order.hpp"
#include "missing_colours.hpp"
#include "origin_clues.hpp"
#include "wellspring/core/detail/hash.hpp"
#include "wellspring/physics/detail/event_audit.hpp"

namespace wellspring::physics {
namespace {

/// Of the values, so that it does not depend on how a file spells them.
std::uint64_t hash_of_momenta(std::vector<Particle> const& lines) {
  std::uint64_t hash = 0;
  for (Particle const& line : lines) {
    for (double const value : {line.momentum.x, line.momentum.y, line.momentum.z}) {
      hash = mix_bits(hash + 0x9E3779B97F4A7C15 +
                      (value == 0 ? 0 : std::bit_cast<std::uint64_t>(value)));
    }
  }
  return hash;
}

/// This fault is no damage, so the whole file is refused.
constexpr char const* exotic_colours = "the shower does not take its colour junction or sextet";

bool is_sextet(Particle const& line) { return line.colour < 0 || line.anticolour < 0; }

/// Whether some colour tag stands an odd number of times among the incoming and final particles.
bool has_open_colour_line(std::vector<Particle> const& lines) {
  std::uint64_t parity = 0;
  for (Particle const& line : lines) {
    if (line.status == Status::resonance) continue;
    for (std::int32_t const tag : {line.colour, line.anticolour}) {
      if (tag != 0) parity ^= mix_bits(static_cast<std::uint64_t>(tag));
    }
  }
  return parity != 0;
}

void prepare_for_shower(EventHeader& header, std::vector<Particle>& lines, Beams const& beams,
                        EventFindings& found) {
  bool const has_sextet = std::ranges::any_of(lines, is_sextet);
  // The audit is slow, and tells a model's colours from damaged ones.
  if ((has_sextet || has_open_colour_line(lines)) &&
      audit_event({lines.data(), lines.size()}, beams, 0).has_valid_colours) {
    found.fault = exotic_colours;
    return;
  }
  if (has_sextet) {
    found.fault = "a colour tag is negative";
    return;
  }
  found.has_colour_tags = largest_colour_tag(lines) > 0;
  if (ColourChoice const choice = assign_missing_colours(lines); choice != ColourChoice::one) {
    found.has_several_flows = choice == ColourChoice::several;
    found.fault = found.has_several_flows
                      ? "it has no colour tags, and several colour flows are possible"
                      : "it has no colour tags, and no colour flow is possible";
    return;
  }
  found.lacks_scale = header.scale <= 0;
  if (found.lacks_scale) header.scale = mass(lines[0].momentum + lines[1].momentum);
}

}  // namespace

void check_format_version(std::string const& path, std::uint64_t version) {
  if (version >= oldest_format_version && version <= format_version) return;
  throw InputError(fmt::format(
      "cannot read events from '{}': its format is version {}, from {}; this one reads {} to {}",
      path, version, version > format_version ? "a newer Wellspring" : "no release of Wellspring",
      oldest_format_version, format_version));
}

void refuse_damage(std::string const& path, std::string const& damage, ReadFor purpose) {
  if (purpose == ReadFor::check) return;
  throw InputError(fmt::format("cannot read events from '{}': {}", path, damage));
}

Device reading_threads(std::string const& path, int threads) {
  constexpr std::uintmax_t small_file = 1 << 20;
  std::error_code unreadable;
  return Device::cpu(std::filesystem::file_size(path, unreadable) < small_file ? 1 : threads);
}

EventReader::EventReader(std::string path, char const* format, ReadFor purpose)
    : path_{std::move(path)}, format_{format}, purpose_{purpose} {}

void EventReader::warn(std::string const& warning) {
  if (std::ranges::count(sample_.warnings, warning) == 0) sample_.warnings.push_back(warning);
}

void EventReader::take_matching(std::string const& matching) {
  if (!sample_.foreign || sample_.is_showered()) return;
  if (sample_.foreign->matching.empty()) sample_.foreign->matching = matching;
  if (purpose_ == ReadFor::shower && sample_.foreign->matching == powheg_matching) {
    warn(
        "these are POWHEG events: the shower starts at their scale, as they need, but its kT "
        "is not quite POWHEG's, and no emission is vetoed for the difference");
  }
}

void EventReader::take(Normalisation found) {
  factors_ = std::move(found.factors);
  if (!found.warning.empty()) warn(found.warning);
  if (found.contradicts_header) file_faults_.push_back(found.warning);
}

void EventReader::report_damage(std::string const& damage) {
  refuse_damage(path_, damage, purpose_);
  damage_ = damage;
}

void EventReader::note_missing_end(std::string const& last_line) {
  file_faults_.push_back(fmt::format(
      "the file ends after {} events without {}, so it may be cut off", sample_.events, last_line));
  warn(file_faults_.back());
}

void EventReader::append(EventHeader header, std::vector<Particle> const& lines,
                         HostEvents& events) {
  if (events.pool.size() + lines.size() > UINT32_MAX) {
    throw InputError("a batch has over 2^32 particles; use a smaller one");
  }
  header.first_particle = static_cast<std::uint32_t>(events.pool.size());
  header.particle_count = static_cast<std::uint32_t>(lines.size());
  events.pool.insert(events.pool.end(), lines.begin(), lines.end());
  events.headers.push_back(header);
}

std::vector<std::string> EventReader::event_warnings() const {
  std::vector<std::string> all = late_warnings_;
  all.insert(all.end(), first_damages_.begin(), first_damages_.end());
  if (damaged_events_ > first_damages_.size()) {
    all.push_back(
        fmt::format("{} more events are damaged", damaged_events_ - first_damages_.size()));
  }
  if (events_without_scale_ > 0) {
    all.push_back(fmt::format(
        "{} events have no positive scale, so their shower starts at the collision's energy",
        events_without_scale_));
  }
  if (events_with_remnants_ > 0) {
    all.push_back(fmt::format(
        "{} events have beam remnants, which are no part of the hard process, and are left out",
        events_with_remnants_));
  }
  return all;
}

std::string EventReader::name_of_place(std::uint64_t place) const {
  return fmt::format("line {}", place);
}

std::vector<std::int16_t> EventReader::adopt(EventHeader& header, std::vector<Particle>& lines,
                                             EventFindings& found) const {
  std::vector<std::int16_t> new_places;
  // Our stages have taken those in order, and may have added a history with pairs of mothers.
  if (!sample_.is_showered()) {
    found.has_remnants = settle_beam_remnants(lines, purpose_ == ReadFor::shower);
    if (char const* const fault = put_in_order(lines, new_places)) {
      found.fault = fault;
      return {};
    }
    if (purpose_ == ReadFor::shower) prepare_for_shower(header, lines, sample_.beams, found);
  }
  if (found.fault.empty()) header.salt = hash_of_momenta(lines);
  return new_places;
}

void EventReader::judge(EventHeader& header, EventFindings const& found) {
  auto const refuse = [&](std::string const& reason) {
    throw InputError(
        fmt::format("'{}', event {} ({}): {}. With shower.enabled=false the file is "
                    "analysed as it is",
                    path_, header.number, name_of_place(found.place), reason));
  };
  has_seen_colour_tags_ = has_seen_colour_tags_ || found.has_colour_tags;
  // A program that writes no tags has many such events, and the rest would be a biased sample.
  if (found.has_several_flows && !has_seen_colour_tags_) refuse(found.fault);
  if (found.fault == exotic_colours) refuse(found.fault);
  sum_of_weights_ += found.weight;
  events_with_remnants_ += found.has_remnants ? 1 : 0;
  events_without_scale_ += found.lacks_scale ? 1 : 0;
  if (found.fault.empty() || header.failed) return;

  constexpr std::uint64_t most_named = 5;
  header.failed = true;
  if (++damaged_events_ <= most_named) {
    first_damages_.push_back(fmt::format("event {} ({}) is damaged: {}", header.number,
                                         name_of_place(found.place), found.fault));
  }
}

}  // namespace wellspring::physics
