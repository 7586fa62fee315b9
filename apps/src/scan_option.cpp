#include "scan_option.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring::apps {

std::vector<run::ScanPoint> scan_points(std::vector<std::string> const& scans,
                                        std::string const& yoda) {
  std::filesystem::path const name{yoda};
  std::string extension = name.extension();
  if (lower_case(extension) == ".gz") extension.insert(0, name.stem().extension());
  std::string const stem = yoda.substr(0, yoda.size() - extension.size());
  std::vector<run::ScanPoint> points;
  for (std::string_view const scan : scans) {
    auto const refuse = [&] {
      throw InputError(fmt::format(
          "--scan is given '{}'; it needs shower.cutoff or shower.alpha_s_mz, and numbers, such as "
          "shower.cutoff=0.5,1,2",
          excerpt(scan)));
    };
    std::size_t const equals = scan.find('=');
    std::string_view const key = trimmed(scan.substr(0, equals));
    bool const is_cutoff = key == "shower.cutoff";
    if (equals == std::string_view::npos || (!is_cutoff && key != "shower.alpha_s_mz")) refuse();
    for (std::size_t start = equals + 1; start <= scan.size();) {
      std::size_t const end = std::min(scan.find(',', start), scan.size());
      auto const value = parse_real(trimmed(scan.substr(start, end - start)));
      if (!value) refuse();
      run::ScanPoint& point = points.emplace_back();
      (is_cutoff ? point.cutoff : point.alpha_s_mz) = value;
      point.yoda =
          fmt::format("{}_{}_{}{}", stem, key.substr(key.find('.') + 1), *value, extension);
      start = end + 1;
    }
  }
  return points;
}

}  // namespace wellspring::apps
