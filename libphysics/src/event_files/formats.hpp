#pragma once

#include <algorithm>
#include <cfloat>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "wellspring/core/detail/text_output.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"

namespace wellspring::physics {

/// The Les Houches code for weights in pb that may be negative.
inline constexpr int weight_strategy = -4;

/// Of what we add to all three formats. Release 0.1 wrote version 2.
inline constexpr std::uint32_t format_version = 3, oldest_format_version = 2;
/// Throws InputError for a version that we do not read.
void check_format_version(std::string const& path, std::uint64_t version);
/// Throws InputError, unless the file is read to be checked.
void refuse_damage(std::string const& path, std::string const& damage, ReadFor purpose);

/// One thread for a small file, since starting more would take longer than reading it.
Device reading_threads(std::string const& path, int threads);

inline float as_float(double value) {
  return static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
}

/// The number under which a text file has each process: another generator's, if they all differ.
std::vector<int> process_ids(SampleInfo const& sample);

struct TextTarget {
  std::string path;
  Compression compression;
  int threads;
};

/// Without resonances, the events have fewer particles than their sample declares.
std::unique_ptr<EventWriter> make_lheh5_writer(std::string const& path, bool has_resonances);
std::unique_ptr<EventWriter> make_lhe_writer(TextTarget const& target);
std::unique_ptr<EventWriter> make_hepmc_writer(TextTarget const& target);
std::unique_ptr<EventReader> make_hepmc_reader(std::string const& path, ReadFor purpose,
                                               ReaderOptions const& options);

/// Throws InputError for a sample with too many weights for a format.
void check_weight_count(SampleInfo const& sample, std::size_t limit, char const* format);
/// Throws Error for events that contradict the header that their file was given.
void check_batch(SampleInfo const& sample, HostEvents const& events);
void check_count(SampleInfo const& sample, std::uint64_t written);

}  // namespace wellspring::physics
