#include "text_event_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "formats.hpp"

namespace wellspring::physics {

TextEventReader::TextEventReader(std::string const& path, char const* format, ReadFor purpose,
                                 ReaderOptions const& options, TextMarks const& marks,
                                 TextPieces::FindEnd find_end)
    : EventReader{path, format, purpose},
      options_{options},
      threads_{reading_threads(path, options.threads)},
      pieces_{path, find_end, threads_},
      parsed_(pieces_.slots()) {
  bool const is_alone = threads_.concurrency() == 1;
  checksum_ = std::async(is_alone ? std::launch::deferred : std::launch::async, find_damage, path,
                         marks, stop_.get_token());
  if (is_alone) settle_checksum();
}

void TextEventReader::settle_checksum() {
  if (!checksum_.valid()) return;
  if (auto const damage = checksum_.get()) report_damage(*damage);
}

void TextEventReader::blaming_damage(std::function<void()> const& work) {
  try {
    work();
  } catch (InputError const&) {
    settle_checksum();
    throw;
  }
}

bool TextEventReader::parse_round() {
  auto const shifts = pieces_.parse_round([this](TextPiece const& piece, std::size_t slot) {
    auto& [events, findings] = parsed_[slot];
    events.weight_count = sample_.weight_count();
    events.headers.clear();
    events.pool.clear();
    events.weights.clear();
    events.tags.clear();
    findings.clear();
    return parse(piece, parsed_[slot]);
  });
  pieces_in_round_ = shifts.size();
  piece_ = place_ = 0;
  bool is_suspect = false;
  for (std::size_t slot = 0; slot < shifts.size(); ++slot) {
    auto& [events, findings] = parsed_[slot];
    for (std::size_t i = 0; i < events.size(); ++i, ++next_event_) {
      EventHeader& header = events.headers[i];
      if (!keeps_numbers_) header.number = next_event_;
      findings[i].place += shifts[slot];
      judge(header, findings[i]);
      is_suspect = is_suspect || header.failed ||
                   header.particle_count > sample_.processes[header.process - 1].particles;
    }
  }
  if (next_event_ > sample_.events || (shifts.empty() && next_event_ < sample_.events)) {
    throw InputError(fmt::format("'{}' has changed while it was read", path_));
  }
  using namespace std::chrono_literals;
  if (is_suspect || (checksum_.valid() && checksum_.wait_for(0s) == std::future_status::ready)) {
    settle_checksum();
  }
  return !shifts.empty();
}

void TextEventReader::move_events(std::size_t count, HostEvents& to) {
  HostEvents& from = parsed_[piece_].events;
  std::size_t const before = to.size(), end = place_ + count;
  std::size_t const first_particle = from.headers[place_].first_particle;
  std::size_t const end_particle =
      end < from.size() ? from.headers[end].first_particle : from.pool.size();
  if (to.pool.size() + end_particle - first_particle > UINT32_MAX) {
    throw InputError("a batch has over 2^32 particles; use a smaller one");
  }
  for (std::size_t i = place_; i < end; ++i) {
    to.headers.emplace_back(from.headers[i]).first_particle += to.pool.size() - first_particle;
  }
  to.pool.insert(to.pool.end(), from.pool.begin() + first_particle,
                 from.pool.begin() + end_particle);
  to.weights.insert(to.weights.end(), from.weights.begin() + place_ * to.weight_count,
                    from.weights.begin() + end * to.weight_count);
  if (!from.tags.empty() || !to.tags.empty()) to.tags.resize(to.size());
  if (!from.tags.empty()) {
    std::move(from.tags.begin() + place_, from.tags.begin() + end, to.tags.begin() + before);
  }
  place_ = end;
}

HostEvents TextEventReader::read(std::size_t count) {
  HostEvents events{.weight_count = sample_.weight_count()};
  count = std::min<std::uint64_t>(count, sample_.events - given_);
  if (count == 0) return events;
  constexpr std::size_t most_reserved = 1 << 16, most_particles = 32;
  std::size_t particles = 0;
  for (auto const& process : sample_.processes) particles = std::max(particles, process.particles);
  events.headers.reserve(std::min(count, most_reserved));
  events.pool.reserve(events.headers.capacity() * std::min(particles, most_particles));

  blaming_damage([&] {
    while (events.size() < count) {
      if (piece_ == pieces_in_round_) {
        parse_round();
      } else if (std::size_t const left = parsed_[piece_].events.size() - place_; left > 0) {
        move_events(std::min(left, count - events.size()), events);
      } else {
        ++piece_;
        place_ = 0;
      }
    }
    given_ += count;
    if (given_ < sample_.events) return;
    for (bool has_more = true; has_more;) has_more = parse_round();
    settle_checksum();
    finish();
  });
  return events;
}

}  // namespace wellspring::physics
