#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// A card as a flat list of what it says, so that one source file alone needs toml++.
namespace wellspring {

struct Entry;

struct Value {
  using List = std::vector<Value>;
  /// An item of a list of tables, such as [[analysis.histogram]].
  using Table = std::vector<Entry>;
  /// An empty section, a date or a time.
  struct Other {
    bool is_section = false;
  };
  std::variant<Other, bool, std::int64_t, double, std::string, List, Table> data;
};

struct Entry {
  /// "section.key"
  std::string name;
  Value value;
  /// Where it was said, for messages.
  std::string place;
};

/// Throws InputError, with the line, for text that is not TOML.
std::vector<Entry> parse_entries(std::string_view text, std::string const& source);

/// A value from a command line, where text needs no quotes.
Value parse_loose_value(std::string_view text);

/// As TOML spells a text.
std::string toml_string(std::string_view text);

}  // namespace wellspring
