#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "formats.hpp"
#include "text_checksum.hpp"
#include "wellspring/core/state.hpp"

namespace wellspring::physics {

/// A text file whose events are formatted on many threads, and written in their order.
class TextEventFile {
 public:
  explicit TextEventFile(TextTarget const& target)
      : threads_{Device::cpu(target.threads)}, output_{target.path, target.compression, threads_} {}

  /// Whole lines.
  void write(std::string_view text) {
    checksum_.add(checksum_of_lines(text));
    output_.write(text);
  }
  void commit(TextMarks const& marks, std::string_view rest = {}) {
    output_.commit(marks.ending(checksum_).append(rest));
  }

  bool transfer(State& state) {
    if (!output_.transfer(state)) return false;
    state(checksum_);
    return true;
  }

  /// `format(begin, end, text)` appends those of the first `count` events to an empty text.
  template <class Format>
  void write_events(HostEvents const& events, std::size_t count, Format const& format) {
    if (count == 0) return;
    constexpr std::size_t lines_a_piece = 2048, other_lines = 8, pieces_a_thread = 8;
    std::size_t const lines =
        other_lines + events.weight_count + events.pool.size() / events.size();
    std::size_t const step = std::max<std::size_t>(1, lines_a_piece / lines);
    pieces_.resize(pieces_a_thread * threads_.concurrency());
    for (std::size_t first = 0; first < count; first += step * pieces_.size()) {
      std::size_t const pieces = std::min(pieces_.size(), (count - first + step - 1) / step);
      threads_.for_ranges(pieces, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
          std::string& text = pieces_[i].text;
          text.clear();
          format(first + i * step, std::min(count, first + (i + 1) * step), text);
          pieces_[i].checksum = checksum_of_lines(text);
        }
      });
      for (std::size_t i = 0; i < pieces; ++i) {
        auto const& [text, checksum] = pieces_[i];
        checksum_.add(checksum);
        if (checksum.bytes() == text.size()) {  // no blank was left out
          output_.write(text, checksum);
        } else {
          output_.write(text);
        }
      }
    }
  }

 private:
  struct Piece {
    std::string text;
    Checksum checksum;
  };

  Device threads_;
  TextOutput output_;
  Checksum checksum_;
  std::vector<Piece> pieces_;
};

}  // namespace wellspring::physics
