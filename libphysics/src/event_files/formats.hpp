#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "wellspring/core/text_output.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"

namespace wellspring::physics {

/// The Les Houches code for weights in pb that may be negative.
inline constexpr int weight_strategy = -4;

/// Of what we add to all three formats. Version 1 has no checksums.
inline constexpr std::uint32_t format_version = 2;
/// Why a file of a later version is refused.
std::string newer_format(std::uint64_t version);
/// Throws InputError, unless the file is read to be checked.
void refuse_damage(std::string const& path, std::string const& damage, ReadFor purpose);

struct TextTarget {
  std::string path;
  Compression compression;
  int threads;
};

std::unique_ptr<EventWriter> make_lheh5_writer(std::string const& path);
std::unique_ptr<EventWriter> make_lhe_writer(TextTarget const& target);
/// In a build without HepMC3, these two throw InputError.
std::unique_ptr<EventWriter> make_hepmc_writer(TextTarget const& target);
std::unique_ptr<EventReader> make_hepmc_reader(std::string const& path, ReadFor purpose);

/// Throws Error for events that contradict the header that their file was given.
void check_batch(SampleInfo const& sample, HostEvents const& events);
void check_count(SampleInfo const& sample, std::uint64_t written);

}  // namespace wellspring::physics
