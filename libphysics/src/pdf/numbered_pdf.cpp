#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <filesystem>
#include <optional>

#include "pdf/built_in_set.hpp"
#include "pdf/set_files.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/physics/pdf.hpp"

namespace wellspring::physics {
namespace {

namespace fs = std::filesystem;

/// The number after a key that starts a line. There may be a thousand sets to look at, and a YAML
/// parser would take seconds over them.
std::optional<double> number_in(std::string const& info, std::string_view key) {
  TextLines lines{info, ""};
  while (auto line = lines.next()) {
    std::size_t const colon = line->find(':');
    if (colon == std::string_view::npos || trimmed(line->substr(0, colon)) != key) continue;
    line->remove_prefix(colon + 1);
    return parse_real(take_word(*line));
  }
  return std::nullopt;
}

/// `first_id` is what pdfsets.index says, if it lists the set.
std::optional<NumberedPdf> member_in(std::string const& name, std::optional<double> first_id,
                                     int id, std::vector<std::string> const& folders) {
  try {
    SetFiles const set = SetFiles::find(name, folders);
    std::string const info = set.info().text;
    if (!first_id) first_id = number_in(info, "SetIndex");
    if (!first_id || *first_id <= 0 || *first_id > id) return std::nullopt;
    auto const members = number_in(info, "NumMembers");
    int const member = id - static_cast<int>(*first_id);
    if (member >= (members ? *members : set.count_members())) return std::nullopt;
    return NumberedPdf{member == 0 ? set.name : set.name + "/" + std::to_string(member), true};
  } catch (InputError const&) {
    return std::nullopt;  // A missing or unreadable set must not hide the others.
  }
}

struct IndexEntry {
  double first_id = 0;
  std::string name;
};

/// The last set that starts at or before the number.
IndexEntry index_entry(int id, std::vector<std::string> const& folders) {
  constexpr std::size_t max_index_bytes = 1 << 24;
  IndexEntry best;
  for (auto const& folder : folders) {
    std::string const path = folder + "/pdfsets.index";
    if (std::error_code missing; !fs::is_regular_file(path, missing)) continue;
    std::string const text = read_text_file(path, max_index_bytes);
    TextLines lines{text, path};
    while (auto line = lines.next()) {
      double const first_id = parse_real(take_word(*line)).value_or(0);
      if (first_id > best.first_id && first_id <= id) {
        best = {first_id, std::string{take_word(*line)}};
      }
    }
  }
  return best;
}

std::vector<std::string> subfolders(std::string const& folder) {
  std::vector<std::string> names;
  std::error_code unreadable;
  for (auto const& entry : fs::directory_iterator{folder, unreadable}) {
    std::string const name = entry.path().filename().string();
    if (fs::exists(entry.path() / (name + ".info"), unreadable)) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

NumberedPdf look_up_pdf(int id, std::vector<std::string> const& folders) {
  if (id <= 0) return {};
  IndexEntry const listed = index_entry(id, folders);
  if (!listed.name.empty()) {
    if (auto const found = member_in(listed.name, listed.first_id, id, folders)) return *found;
  }
  for (auto const& folder : folders) {
    for (auto const& name : subfolders(folder)) {
      if (auto const found = member_in(name, std::nullopt, id, folders)) return *found;
    }
  }
  if (auto const found = member_in(built_in_set::name, std::nullopt, id, folders)) return *found;
  return {listed.first_id == id ? listed.name : "", false};
}

std::string request_of_number(double number, std::vector<std::string> const& folders) {
  if (number < 1 || number > INT_MAX || number != std::floor(number)) {
    throw InputError(fmt::format("the PDF is {}; LHAPDF's numbers are whole and above 0", number));
  }
  int const id = static_cast<int>(number);
  if (NumberedPdf found = look_up_pdf(id, folders); found.is_installed) {
    return std::move(found.request);
  }
  std::string const missing = fmt::format("no installed set has LHAPDF's number {}", id);
  IndexEntry const listed = index_entry(id, folders);
  if (listed.name.empty()) {
    throw InputError(fmt::format(
        "{}, and no pdfsets.index on LHAPDF_DATA_PATH lists it. lhapdf.org has the sets' names. {}",
        missing, how_to_install("NAME")));
  }
  auto const first_id = static_cast<int>(listed.first_id);
  if (member_in(listed.name, listed.first_id, first_id, folders)) {
    throw InputError(fmt::format("{}: {} ends before it. `lhapdf update` renews the list of sets",
                                 missing, excerpt(listed.name)));
  }
  throw InputError(fmt::format("{}, which pdfsets.index makes member {} of {}. {}", missing,
                               id - first_id, excerpt(listed.name), how_to_install(listed.name)));
}

}  // namespace wellspring::physics
