#include "text_checksum.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "formats.hpp"
#include "lhe_tokens.hpp"
#include "wellspring/core/detail/gzip_input.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics {
namespace {

constexpr std::size_t none = std::string::npos;
/// The marks are within so many bytes of the file's ends.
constexpr unsigned reach = 1 << 12;

bool ends_with_mark(std::string const& path, std::string_view mark) {
  std::ifstream file{path, std::ios::binary | std::ios::ate};
  std::string end(std::clamp<std::streamoff>(file.tellg(), 0, reach), '\0');
  file.seekg(-std::ssize(end), std::ios::end).read(end.data(), std::ssize(end));
  return end.find(mark) != none;
}

/// Like `find`, and quicker, as it looks only at each underscore, which events hardly have.
std::size_t find_rare(std::string_view text, std::string_view mark) {
  std::size_t const lead = mark.find('_');
  for (std::size_t at = text.find('_', lead); at != none; at = text.find('_', at + 1)) {
    if (text.substr(at - lead).starts_with(mark)) return at - lead;
  }
  return none;
}

bool starts_with_words(std::string_view text, std::string_view words) {
  for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
    if (take_word(text) != word) return false;
  }
  return true;
}

}  // namespace

std::string TextMarks::announcement() const {
  return fmt::format("{}{}{}\n", before_version, format_version, after_value);
}

std::string TextMarks::ending(Checksum const& checksum) const {
  return fmt::format("{}{:08x}{}\n{}\n", before_checksum, checksum.value(), after_value, last_line);
}

Checksum checksum_of_lines(std::string_view text) {
  Checksum checksum;
  std::size_t added = 0;  // the CRC is fast only on long runs of lines
  for (std::size_t begin = 0, end = 0; (end = text.find('\n', begin)) != none; begin = end + 1) {
    if (end > begin && text[begin] > ' ' && text[end - 1] > ' ') continue;
    std::string_view const line = trimmed(text.substr(begin, end - begin));
    if (!line.empty() && line.size() == end - begin) continue;
    checksum.add(text.substr(added, begin - added));
    if (!line.empty()) checksum.add(line).add("\n");
    added = end + 1;
  }
  return checksum.add(text.substr(added));
}

std::optional<std::string> find_damage(std::string const& path, TextMarks const& marks,
                                       std::stop_token const& stop) {
  GzipInput input{path};
  std::string text;
  input.append(text, reach);
  text.erase(0, byte_order_mark_size(text));
  if (std::size_t const at = text.find(marks.before_version); at != none) {
    std::uint64_t version = 0;
    std::from_chars(&text[at + marks.before_version.size()], text.data() + text.size(), version);
    if (version > format_version) check_format_version(path, version);
  } else if (input.is_packed() || !ends_with_mark(path, marks.before_checksum)) {
    return std::nullopt;
  }

  std::string const advice =
      ". If it was changed on purpose, delete its lines with wellspring_format and "
      "wellspring_checksum";
  // With the line's end before it, so that no card or weight name can hold it.
  std::string const mark = fmt::format("\n{}", marks.before_checksum);
  Checksum checksum;
  std::size_t at = none;
  while ((at = find_rare(text, mark)) == none) {
    if (stop.stop_requested()) return std::nullopt;
    std::size_t const last_end = text.rfind('\n');
    if (last_end != none) {
      checksum.add(checksum_of_lines(std::string_view{text}.substr(0, last_end + 1)));
      text.erase(0, last_end);
    }
    if (text.size() > 2 * LheTokens::max_line_bytes || !input.append(text, 1 << 18)) {
      return "it is cut off or damaged, as it does not end with its checksum" + advice;
    }
  }
  checksum.add(checksum_of_lines(std::string_view{text}.substr(0, at + 1)));
  input.append(text, reach);
  if (starts_with_words(std::string_view{text}.substr(at), marks.ending(checksum))) return {};
  return "it is damaged, as its lines do not match their checksum" + advice;
}

}  // namespace wellspring::physics
