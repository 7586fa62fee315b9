#include "text_pieces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics {
namespace {

/// A piece and its events fit a core's cache.
constexpr std::size_t piece_bytes = 1 << 18, pieces_a_thread = 4;
constexpr unsigned step_bytes = 1 << 16;
constexpr std::size_t max_piece_bytes = 1 << 27;
constexpr std::size_t none = std::string_view::npos;

}  // namespace

void TextPiece::refuse(std::string const& reason) const {
  throw InputError(fmt::format("cannot read events from '{}': {}", path, reason));
}

TextPieces::TextPieces(std::string const& path, FindEnd find_end, Device const& threads)
    : path_{path},
      input_{path},
      find_end_{find_end},
      threads_{threads},
      slots_{threads.concurrency() == 1 ? 1 : pieces_a_thread * threads.concurrency()} {
  fill(1);
  text_.erase(0, byte_order_mark_size(text_));
}

void TextPieces::fill(std::size_t size) {
  while (!has_read_all_ && text_.size() < size) {
    auto const count = std::clamp<std::size_t>(size - text_.size(), step_bytes, piece_bytes);
    has_read_all_ = !input_.append(text_, count);
  }
}

std::size_t TextPieces::find_first_end(std::size_t from) {
  for (std::size_t size = from + 1;; size += size / 2) {
    fill(size);
    if (std::size_t const end = find_end_(text_, from); end != none) return tried_ = end;
    if (has_read_all_ || text_.size() > max_piece_bytes) return tried_ = text_.size();
    size = std::max(size, text_.size());
  }
}

TextPiece TextPieces::peek() {
  std::size_t const end = find_first_end(least_);
  return {path_, std::string_view{text_}.substr(0, end), line_,
          has_read_all_ && end == text_.size(), input_.is_damaged()};
}

void TextPieces::lengthen() {
  if (tried_ > max_piece_bytes) {
    TextPiece{.path = path_}.refuse(fmt::format(
        "after line {}, no event ends within the limit of {} bytes", line_, max_piece_bytes));
  }
  least_ = tried_ + growth_;
  growth_ = std::min(8 * growth_, max_piece_bytes);
}

void TextPieces::skip(std::size_t bytes, std::uint64_t line) {
  text_.erase(0, bytes);
  line_ = line;
  least_ = 0;
  growth_ = 1;
}

/// The bounds of the pieces, starting with 0.
std::vector<std::size_t> TextPieces::cut_round() {
  fill(slots_ * piece_bytes + step_bytes);
  std::vector<std::size_t> bounds{0, find_first_end(std::max(least_, piece_bytes))};
  while (bounds.size() <= slots_ && bounds.back() < text_.size()) {
    std::size_t const end = find_end_(text_, bounds.back() + piece_bytes);
    if (end == none && !has_read_all_) break;
    bounds.push_back(std::min(end, text_.size()));
  }
  return bounds;
}

std::vector<std::uint64_t> TextPieces::parse_round(Parser const& parse) {
  std::vector<std::uint64_t> shifts;
  while (shifts.empty() && !has_parsed_all_) {
    auto const bounds = cut_round();
    std::size_t const count = bounds.size() - 1;
    bool const ends_file = has_read_all_ && bounds.back() == text_.size();
    bool const is_damaged = input_.is_damaged();
    std::swap(text_, round_);
    text_.assign(round_, bounds.back());

    std::vector<std::optional<std::uint64_t>> lines(count);
    auto reading =
        std::async(slots_ > 1 && !has_read_all_ ? std::launch::async : std::launch::deferred,
                   [this] { fill(slots_ * piece_bytes + step_bytes); });
    threads_.for_ranges(count, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        auto const text = std::string_view{round_}.substr(bounds[i], bounds[i + 1] - bounds[i]);
        try {
          lines[i] = parse({path_, text, line_, ends_file && i + 1 == count, is_damaged}, i);
        } catch (InputError const&) {
          if (i == 0) throw;
        }
      }
    });
    reading.get();

    std::uint64_t shift = 0;
    while (shifts.size() < count && lines[shifts.size()]) {
      shifts.push_back(shift);
      shift += *lines[shifts.size() - 1];
    }
    std::size_t const accepted = bounds[shifts.size()];
    text_.insert(0, round_, accepted, bounds.back() - accepted);
    has_parsed_all_ = ends_file && shifts.size() == count;
    if (shifts.empty()) {
      lengthen();
    } else {
      skip(0, line_ + shift);
    }
  }
  return shifts;
}

}  // namespace wellspring::physics
