#pragma once

#include <memory>
#include <string>

#include "wellspring/core/text_output.hpp"
#include "wellspring/physics/event_reader.hpp"
#include "wellspring/physics/event_writer.hpp"

namespace wellspring::physics {

/// The Les Houches code for weights in pb that may be negative.
inline constexpr int weight_strategy = -4;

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
