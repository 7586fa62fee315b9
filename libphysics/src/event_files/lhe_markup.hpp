#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lhe_tokens.hpp"

namespace wellspring::physics {

/// ` name="value"`, on one line.
std::string attribute_text(std::string_view name, std::string_view value);
/// A tag's attributes as attribute_text spells them, but for those that XML does not allow.
std::string attributes_text(std::string_view attributes, std::string_view leaving_out = {});
/// Text of a Les Houches file, which may hold a bare < or &, as XML has it.
std::string element_text(std::string_view text);

/// Copies parts of a Les Houches file as well-formed XML, whatever its tags are.
class MarkupCopy {
 public:
  /// Takes the file's last token. An element that is on one line stays so.
  void add(LheToken const& token, LheTokens const& tokens);

  bool is_inside_element() const { return !open_.empty(); }
  std::size_t size() const { return text_.size(); }
  /// Whole lines, with every element closed. It starts a new copy.
  std::string finish();

 private:
  void close_last();

  std::string text_;
  std::vector<std::string> open_;
  std::uint64_t line_ = 0;
};

}  // namespace wellspring::physics
