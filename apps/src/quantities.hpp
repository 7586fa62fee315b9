#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Each throws InputError, which names the option.
namespace wellspring::apps {

/// From "90", "90s", "1.5m", "2h", "1d", "HH:MM:SS" or "D-HH:MM:SS".
double parse_seconds(std::string const& option, std::string_view text);
/// From "2e9", "500M", "500MiB" or "1.5 GB". As in Slurm, a letter alone is a power of 1024.
std::size_t parse_bytes(std::string const& option, std::string_view text);

}  // namespace wellspring::apps
