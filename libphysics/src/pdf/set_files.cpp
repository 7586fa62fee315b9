#include "pdf/set_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>

#include "pdf/built_in_set.hpp"
#include "wellspring/core/text_input.hpp"
#include "wellspring/physics/pdf.hpp"

namespace wellspring::physics {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_info_bytes = 1 << 20;
constexpr std::size_t max_member_bytes = 256 << 20;

bool holds_set(fs::path const& folder, std::string const& name) {
  std::error_code unreadable;
  return fs::is_regular_file(folder / name / (name + ".info"), unreadable);
}

SetFiles set_in(fs::path const& folder, std::string const& name) {
  return {name, (folder / name).string()};
}

std::optional<SetFiles> find_in_any_case(std::string const& name,
                                         std::vector<std::string> const& folders) {
  std::map<std::string, SetFiles> by_spelling;
  for (auto const& folder : folders) {
    std::error_code unreadable;
    for (auto const& entry : fs::directory_iterator{folder, unreadable}) {
      std::string const spelling = entry.path().filename().string();
      if (lower_case(spelling) == lower_case(name) && holds_set(folder, spelling)) {
        by_spelling.emplace(spelling, set_in(folder, spelling));
      }
    }
  }
  if (by_spelling.size() > 1) {
    throw InputError(fmt::format("PDF set '{}' could be {} or {}; spell it as one of them", name,
                                 by_spelling.begin()->second.folder,
                                 by_spelling.rbegin()->second.folder));
  }
  if (by_spelling.empty()) return std::nullopt;
  return by_spelling.begin()->second;
}

std::string member_path(SetFiles const& set, int index) {
  return fmt::format("{}/{}_{:04}.dat", set.folder, set.name, index);
}

}  // namespace

std::vector<std::string> pdf_search_path() {
  char const* variable = std::getenv("LHAPDF_DATA_PATH");
  if (variable == nullptr) variable = std::getenv("LHAPATH");
  std::vector<std::string> folders{""};
  for (char const c : std::string_view{variable == nullptr ? "" : variable}) {
    if (c == ':') {
      folders.emplace_back();
    } else {
      folders.back() += c;
    }
  }
  std::erase(folders, "");
  return folders;
}

SetFiles SetFiles::find(std::string_view name, std::vector<std::string> const& folders) {
  std::string const wanted{name};
  for (auto const& folder : folders) {
    if (holds_set(folder, wanted)) return set_in(folder, wanted);
  }
  if (auto const set = find_in_any_case(wanted, folders)) return *set;
  if (lower_case(name) == built_in_set::name) return {built_in_set::name, ""};

  std::string const searched =
      folders.empty() ? "LHAPDF_DATA_PATH names no folder"
                      : fmt::format("looked for {0}/{0}.info in {1} (LHAPDF_DATA_PATH)",
                                    excerpt(name), fmt::join(folders, ", "));
  throw InputError(fmt::format("PDF set '{}' was not found: {}, and the built-in set is {}",
                               excerpt(name), searched, built_in_set::name));
}

NamedText SetFiles::info() const {
  if (folder.empty()) return {"the built-in " + name, std::string{built_in_set::info()}};
  std::string const path = fmt::format("{}/{}.info", folder, name);
  return {path, read_text_file(path, max_info_bytes)};
}

NamedText SetFiles::member(int index) const {
  if (folder.empty()) return {"the built-in " + name, std::string{built_in_set::member()}};
  std::string const path = member_path(*this, index);
  return {path, read_text_file(path, max_member_bytes)};
}

int SetFiles::count_members() const {
  if (folder.empty()) return 1;
  int count = 0;
  std::error_code unreadable;
  while (count < Pdf::max_members && fs::exists(member_path(*this, count), unreadable)) ++count;
  return count;
}

}  // namespace wellspring::physics
