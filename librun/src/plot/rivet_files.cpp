#include "rivet_files.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::run {

std::optional<std::string> find_rivet_file(std::string const& name,
                                           std::vector<std::string> const& folders) {
  std::vector<std::filesystem::path> places(folders.begin(), folders.end());
  for (std::string const variable :
       {"RIVET_DATA_PATH", "RIVET_ANALYSIS_PATH", "RIVET_PLOT_PATH", "PATH"}) {
    char const* const value = std::getenv(variable.c_str());
    std::istringstream list{value != nullptr ? value : ""};
    for (std::string folder; std::getline(list, folder, ':');) {
      if (!folder.empty())
        places.emplace_back(variable == "PATH" ? folder + "/../share/Rivet" : folder);
    }
  }
  for (auto const& place : places) {
    std::error_code error;
    if (is_regular_file(place / name, error)) return (place / name).lexically_normal().string();
  }
  return std::nullopt;
}

void PlotFiles::read(std::string const& path) {
  constexpr std::size_t max_bytes = 1 << 24, longest_pattern = 500;
  std::istringstream lines{read_text_file(path, max_bytes)};
  Settings* block = nullptr;
  for (std::string whole; std::getline(lines, whole);) {
    std::string_view line = trimmed(whole);
    bool const is_comment = line.starts_with('#');
    std::string_view rest = line.substr(std::min(line.find_first_not_of("# "), line.size()));
    std::string_view const word = take_word(rest);
    if (word == "BEGIN" || word == "END") {
      block = nullptr;
      if (word == "END" || take_word(rest) != "PLOT" || rest.size() > longest_pattern) continue;
      try {
        block = &blocks_.emplace_back(std::regex{std::string{take_word(rest)}}, Settings{}).second;
      } catch (std::regex_error const&) {  // NOLINT(bugprone-empty-catch): one of Python's own
      }
    } else if (auto const equals = line.find('=');
               block != nullptr && !is_comment && equals != std::string_view::npos) {
      (*block)[std::string{trimmed(line.substr(0, equals))}] = trimmed(line.substr(equals + 1));
    }
  }
}

PlotFiles::Settings PlotFiles::settings_of(std::string const& path) const {
  constexpr std::size_t longest = 500;
  Settings found;
  for (auto const& [pattern, settings] : blocks_) {
    std::string const start = path.substr(0, longest);
    if (!std::regex_search(start, pattern, std::regex_constants::match_continuous)) continue;
    for (auto const& [key, value] : settings) found[key] = value;
  }
  return found;
}

}  // namespace wellspring::run
