#include "sample_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::physics {
namespace {

/// Appends a line of fields between tabs.
void add_row(std::string& table, std::initializer_list<std::string_view> fields) {
  for (std::string_view const field : fields) {
    for (char const c : field) table += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    table += '\t';
  }
  table.back() = '\n';
}

std::string_view take_until(char separator, std::string_view& text) {
  std::string_view const first = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return first;
}

std::vector<std::string> lines_in(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    if (auto const line = take_until('\n', text); !line.empty()) lines.emplace_back(line);
  }
  return lines;
}

std::string as_lines(std::vector<std::string> const& lines) {
  std::string text;
  for (auto const& line : lines) add_row(text, {line});
  return text;
}

void add_origin(SampleInfo const& sample, SampleKeys& keys) {
  ForeignOrigin const& origin = *sample.foreign;
  keys["foreign"] = "1";
  keys["foreign_header"] = origin.header;
  keys["foreign_event_tags"] = as_lines(origin.event_tags);
  for (auto const& [name, meaning] : origin.weights) {
    add_row(keys["foreign_weights"], {name, meaning.group, meaning.attributes, meaning.text});
  }
  if (std::ranges::all_of(sample.processes, [](auto const& line) { return line.id.has_value(); })) {
    for (auto const& line : sample.processes) keys["process_ids"] += fmt::format("{}\n", *line.id);
  }
}

}  // namespace

SampleKeys keys_of(SampleInfo const& sample) {
  if (!sample.provenance) return {};
  Provenance const& made = *sample.provenance;
  SampleKeys keys{{"integration_seed", fmt::to_string(made.integration_seed)},
                  {"generation_seed", fmt::to_string(made.generation_seed)},
                  {"shower_seed", made.shower_seed ? fmt::to_string(*made.shower_seed) : ""},
                  {"pdf_hash", fmt::to_string(made.pdf_hash)},
                  {"parts", made.parts},
                  {"warnings", as_lines(sample.warnings)}};
  if (sample.foreign) add_origin(sample, keys);
  std::erase_if(keys, [](auto const& entry) { return entry.second.empty(); });
  keys["version"] = made.version;
  keys["card"] = made.card;
  if (sample.foreign) keys["foreign_matching"] = sample.foreign->matching;
  for (auto const& [key, value] : made.notes) {
    if (!is_plain_key(key) || !keys.emplace(key, value).second) {
      throw Error("an event file cannot have a note named '" + excerpt(key) + "'");
    }
  }
  return keys;
}

SampleKeys late_keys(SampleInfo const& sample, std::vector<std::string> const& warnings) {
  std::set<std::string> known(sample.warnings.begin(), sample.warnings.end());
  SampleKeys keys;
  for (auto const& warning : warnings) {
    if (sample.provenance && known.insert(warning).second) add_row(keys["warnings"], {warning});
  }
  return keys;
}

void take_keys(SampleKeys keys, SampleInfo& sample, std::string const& path) {
  bool const is_foreign = keys.erase("foreign") > 0 || keys.contains("foreign_matching");
  auto const text = [&](char const* key) {
    auto entry = keys.extract(key);
    return entry ? std::move(entry.mapped()) : std::string{};
  };
  auto const number = [&](char const* key) -> std::optional<std::uint64_t> {
    std::string const digits = text(key);
    auto const value = whole_number(digits);
    if (value || digits.empty()) return value;
    throw InputError(fmt::format("cannot read events from '{}': its {} is '{}', and not a number",
                                 path, key, excerpt(digits)));
  };
  Provenance made{.version = text("version"),
                  .card = text("card"),
                  .integration_seed = number("integration_seed").value_or(0),
                  .generation_seed = number("generation_seed").value_or(0),
                  .shower_seed = number("shower_seed"),
                  .pdf_hash = number("pdf_hash").value_or(0),
                  .parts = text("parts")};
  sample.warnings = lines_in(text("warnings"));
  ForeignOrigin origin{.matching = text("foreign_matching"),
                       .header = text("foreign_header"),
                       .event_tags = lines_in(text("foreign_event_tags"))};
  for (auto const& line : lines_in(text("foreign_weights"))) {
    std::string_view row = line;
    WeightMeaning& meaning = origin.weights[std::string{take_until('\t', row)}];
    for (std::string* field : {&meaning.group, &meaning.attributes, &meaning.text}) {
      *field = take_until('\t', row);
    }
  }
  auto const ids = lines_in(text("process_ids"));
  for (std::size_t i = 0; i < sample.processes.size(); ++i) {
    auto& id = sample.processes[i].id;
    id.reset();
    if (ids.size() != sample.processes.size()) continue;
    std::from_chars(ids[i].data(), ids[i].data() + ids[i].size(), id.emplace());
  }
  sample.foreign = is_foreign ? std::optional{std::move(origin)} : std::nullopt;
  std::erase_if(keys, [](auto const& entry) { return !is_plain_key(entry.first); });
  made.notes = std::move(keys);
  sample.provenance = std::move(made);
}

void take_late_keys(SampleKeys const& keys, std::vector<std::string>& warnings) {
  if (!keys.contains("warnings")) return;
  for (auto& warning : lines_in(keys.at("warnings"))) warnings.push_back(std::move(warning));
}

bool is_plain_key(std::string_view key) {
  constexpr std::size_t longest = 40;
  return !key.empty() && key.size() <= longest && key.front() >= 'a' &&
         key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

std::vector<std::string_view> pieces_of(std::string_view value) {
  constexpr std::size_t longest = 2000;
  auto const can_cut = [&](std::size_t at) {
    auto const before = static_cast<unsigned char>(value[at - 1]);
    auto const after = static_cast<unsigned char>(value[at]);
    bool const is_inside_utf8 = (after & 0xC0) == 0x80;
    return before > ' ' && after > ' ' && !is_inside_utf8;
  };
  std::vector<std::string_view> pieces;
  while (value.size() > longest) {
    std::size_t size = longest;
    while (size > longest / 2 && !can_cut(size)) --size;
    pieces.push_back(value.substr(0, size));
    value.remove_prefix(size);
  }
  if (!value.empty()) pieces.push_back(value);
  return pieces;
}

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t value = 0;
  auto const [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace wellspring::physics
