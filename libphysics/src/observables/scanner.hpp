#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace wellspring::physics {

/// Takes the words, numbers and signs off an expression, and shows the place of a mistake.
class Scanner {
 public:
  /// Throws InputError for a text that is too long.
  Scanner(std::string_view text, std::string_view key);

  /// Where the next token starts.
  std::size_t place();
  bool at_end() { return place() == text_.size(); }
  bool is_next(std::string_view sign);

  // Each takes its kind of token if that comes next. Names are given in lower case.
  bool take(std::string_view sign);
  bool take_keyword(std::string_view keyword);
  std::optional<double> take_number();
  std::string take_name();
  /// All up to a comma, a bracket or a space, since a particle's name may hold signs.
  std::string take_particle();

  [[noreturn]] void fail(std::size_t at, std::string const& problem) const;
  /// Fails at the next token, which is not what is `wanted`.
  [[noreturn]] void fail_to_find(std::string_view wanted);

 private:
  std::string_view next_name();

  std::string text_, lower_;
  std::string_view key_;
  std::size_t at_ = 0;
};

}  // namespace wellspring::physics
