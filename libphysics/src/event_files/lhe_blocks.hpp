#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lhe_header.hpp"

namespace wellspring::physics {

/// The parts of one <event> element.
struct LheBlock {
  struct Weight {
    std::string name;
    /// Nothing if it cannot be read.
    std::optional<double> value;
  };

  /// Where it starts in the file.
  std::uint64_t line = 0;
  /// Those of <event> and of <scales>.
  std::string attributes, scales;
  /// The lines before any inner tag, less comments. Each ends in a newline.
  std::string table;
  std::size_t table_lines = 0;
  std::vector<Weight> weights;
  /// Empty unless its tags are damaged.
  std::string fault;
};

/// One pass over a Les Houches file (hep-ph/0609017, arXiv:1405.1067), an event at a time.
class LheBlocks {
 public:
  enum class Weights { read, skip };

  explicit LheBlocks(std::string const& path) : tokens_{path}, header_{read_lhe_header(tokens_)} {}

  LheHeader const& header() const { return header_; }

  /// False after the last event. Throws InputError for a file that is cut off inside one.
  bool next(LheBlock& block, Weights weights);

  /// These two are known after the last event.
  bool has_closing_tag() const { return has_closing_tag_; }
  std::string const& overweights_comment() const { return overweights_comment_; }

 private:
  bool find_event(LheBlock& block);
  void read_contents(LheBlock& block, Weights weights);
  void read_weights(LheToken const& tag, LheBlock& block);
  void add_weight(LheBlock& block, std::string name, std::string_view value) const;
  void check_rest();

  LheTokens tokens_;
  LheHeader header_;
  std::uint64_t events_ = 0;
  bool has_closing_tag_ = false;
  std::string overweights_comment_;
};

}  // namespace wellspring::physics
