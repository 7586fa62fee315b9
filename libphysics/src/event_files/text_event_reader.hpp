#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "text_checksum.hpp"
#include "text_pieces.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::physics {

/// The events of one piece of text.
struct ParsedEvents {
  HostEvents events;
  std::vector<EventFindings> findings;
};

/// What the readers of text formats share: they parse on many threads, while one more verifies the
/// checksum of a file of ours.
class TextEventReader : public EventReader {
 public:
  ~TextEventReader() override { stop_.request_stop(); }

  HostEvents read(std::size_t count) final;

 protected:
  TextEventReader(std::string const& path, char const* format, ReadFor purpose,
                  ReaderOptions const& options, TextMarks const& marks,
                  TextPieces::FindEnd find_end);

  /// As a TextPieces::Parser, which appends to `parsed`. It runs on many threads.
  virtual std::optional<std::uint64_t> parse(TextPiece const& piece, ParsedEvents& parsed) = 0;
  /// Follows the last piece.
  virtual void finish() {}

  /// Waits for the checksum, and reports any damage.
  void settle_checksum();
  /// If `work` refuses a file that fails its checksum, the user is told of that instead.
  void blaming_damage(std::function<void()> const& work);
  /// A first pass. `look(piece, results)` is as a TextPieces::Parser, and appends a Result for each
  /// event; `take` then gets these in their order.
  template <class Result, class Look, class Take>
  void survey_pieces(TextPieces& pieces, Look const& look, Take const& take) {
    std::vector<std::vector<Result>> results(pieces.slots());
    auto const parser = [&](TextPiece const& piece, std::size_t slot) {
      results[slot].clear();
      return look(piece, results[slot]);
    };
    while (std::size_t const count = pieces.parse_round(parser).size()) {
      for (std::size_t slot = 0; slot < count; ++slot) {
        for (Result& result : results[slot]) take(result);
      }
    }
  }

  ReaderOptions options_;
  Device threads_;
  TextPieces pieces_;
  /// Whether the events have our numbers, each a new one.
  bool keeps_numbers_ = false;
  /// The events before the round that is being parsed.
  std::uint64_t next_event_ = 0;

 private:
  /// False after the last piece.
  bool parse_round();
  void move_events(std::size_t count, HostEvents& to);

  std::stop_source stop_;
  std::future<std::optional<std::string>> checksum_;
  std::vector<ParsedEvents> parsed_;
  /// How many pieces the round has, and which event of which is to be given next.
  std::size_t pieces_in_round_ = 0, piece_ = 0, place_ = 0;
  std::uint64_t given_ = 0;
};

}  // namespace wellspring::physics
