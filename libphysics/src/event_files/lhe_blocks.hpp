#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "lhe_header.hpp"
#include "lhe_markup.hpp"

namespace wellspring::physics {

/// Starts the comment in which our events have their number and scales, as attributes.
inline constexpr std::string_view our_comment = "#wellspring";

/// The parts of one <event> element. Its views last as long as the piece, and until the next event.
struct LheBlock {
  struct Weight {
    std::string_view name;
    /// Nothing if it cannot be read.
    std::optional<double> value;
    /// Whether it is in <weights>, where only its place tells what it is.
    bool is_listed = false;
  };

  /// Where it starts in the file.
  std::uint64_t line = 0;
  /// Those of <event>, of our comment and of <scales>.
  std::string_view attributes, our_attributes, scales;
  /// The lines before any inner tag, less comments.
  std::vector<std::string_view> table;
  std::vector<Weight> weights;
  /// Whether it had a list in <weights> that is not of the declared weights.
  bool has_dropped_list = false;
  /// The elements and comments that we do not interpret, and those elements' names.
  std::string other_markup;
  std::vector<std::string_view> other_elements;
  /// Null unless its tags are damaged.
  char const* fault = nullptr;
};

/// What follows the last event.
struct LheEnding {
  bool has_closing_tag = false;
  std::string overweights_comment;
  SampleKeys keys;
};

/// Splits a piece of a Les Houches file (hep-ph/0609017, arXiv:1405.1067) into events.
class LheBlocks {
 public:
  /// What is read of an event besides its table, since the rest takes time.
  enum class Extras { none, weights, all };

  /// `events` is the number of those before the piece, for messages.
  LheBlocks(TextPiece const& piece, LheHeader const& header, std::uint64_t events)
      : tokens_{piece}, header_{header}, events_{events} {}

  /// False after the last event. Throws InputError for a file that is cut off inside one.
  bool next(LheBlock& block, Extras extras);

  /// After the last event: what a TextPieces::Parser returns.
  std::optional<std::uint64_t> outcome() const;
  /// Of the file's last piece.
  LheEnding const& ending() const { return ending_; }

 private:
  bool find_event(LheBlock& block);
  /// False if the piece ends first, and the file does not.
  bool read_contents(LheBlock& block, Extras extras);
  void read_extra(LheToken const& token, LheBlock& block);
  void read_weights_alone(LheToken const& token, LheBlock& block);
  bool read_powheg_weight(LheToken const& token, LheBlock& block);
  bool read_weights(LheToken const& tag, LheBlock& block);
  void prefer_named_weights(LheBlock& block) const;
  void add_weight(LheBlock& block, std::string_view name, std::string_view value) const;
  [[noreturn]] void refuse_length(LheBlock const& block) const;
  void check_rest();

  LheTokens tokens_;
  LheHeader const& header_;
  std::uint64_t events_;
  /// Whether the piece has nothing after the last event so far.
  bool ends_with_event_ = false;
  MarkupCopy copy_;
  /// The event's weights' names that the text does not spell.
  std::deque<std::string> names_;
  LheEnding ending_;
};

}  // namespace wellspring::physics
