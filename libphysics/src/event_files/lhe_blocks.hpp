#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lhe_header.hpp"
#include "lhe_markup.hpp"

namespace wellspring::physics {

/// Starts the comment in which our events have their number and scales, as attributes.
inline constexpr std::string_view our_comment = "#wellspring";

/// The parts of one <event> element.
struct LheBlock {
  struct Weight {
    std::string name;
    /// Nothing if it cannot be read.
    std::optional<double> value;
    /// Whether it is in <weights>, where only its place tells what it is.
    bool is_listed = false;
  };

  /// Where it starts in the file.
  std::uint64_t line = 0;
  /// Those of <event>, with those of our comment; and those of <scales>.
  std::string attributes, scales;
  /// The lines before any inner tag, less comments. Each ends in a newline.
  std::string table;
  std::size_t table_lines = 0;
  std::vector<Weight> weights;
  /// The elements and comments that we do not interpret, and those elements' names.
  std::string other_markup;
  std::vector<std::string> other_elements;
  /// Empty unless its tags are damaged.
  std::string fault;
};

/// One pass over a Les Houches file (hep-ph/0609017, arXiv:1405.1067), an event at a time.
class LheBlocks {
 public:
  /// An event's weights and other markup, which take time.
  enum class Extras { read, skip };

  explicit LheBlocks(std::string const& path) : tokens_{path}, header_{read_lhe_header(tokens_)} {}

  LheHeader const& header() const { return header_; }

  /// False after the last event. Throws InputError for a file that is cut off inside one.
  bool next(LheBlock& block, Extras extras);

  /// These are known after the last event.
  bool has_closing_tag() const { return has_closing_tag_; }
  std::string const& overweights_comment() const { return overweights_comment_; }
  SampleKeys const& late_keys() const { return late_keys_; }
  bool has_dropped_lists() const { return has_dropped_lists_; }

 private:
  bool find_event(LheBlock& block);
  void read_contents(LheBlock& block, Extras extras);
  void read_extra(LheToken const& token, LheBlock& block);
  bool read_weights(LheToken const& tag, LheBlock& block);
  void prefer_named_weights(LheBlock& block);
  void add_weight(LheBlock& block, std::string name, std::string_view value) const;
  [[noreturn]] void refuse_length(LheBlock const& block) const;
  void check_rest();

  LheTokens tokens_;
  LheHeader header_;
  std::uint64_t events_ = 0;
  bool has_closing_tag_ = false, has_dropped_lists_ = false;
  MarkupCopy copy_;
  SampleKeys late_keys_;
  std::string overweights_comment_;
};

}  // namespace wellspring::physics
