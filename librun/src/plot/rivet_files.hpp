#pragma once

#include <map>
#include <optional>
#include <regex>
#include <string>
#include <vector>

// What an installed Rivet has for its analyses: their data, and the labels of their plots.
namespace wellspring::run {

/// A file such as "ATLAS_2017_I1514251.plot", in one of `folders`, in those of RIVET_DATA_PATH,
/// RIVET_ANALYSIS_PATH and RIVET_PLOT_PATH, or in share/Rivet beside a folder of PATH.
std::optional<std::string> find_rivet_file(std::string const& name,
                                           std::vector<std::string> const& folders = {});

/// The settings in .plot files, such as Title, XLabel, YLabel and LogY.
class PlotFiles {
 public:
  using Settings = std::map<std::string, std::string>;

  /// Throws InputError if it cannot be read.
  void read(std::string const& path);
  /// Those of all blocks whose patterns match the start of the path; later ones win.
  Settings settings_of(std::string const& path) const;

 private:
  std::vector<std::pair<std::regex, Settings>> blocks_;
};

}  // namespace wellspring::run
