#pragma once

#include <string>
#include <string_view>

#include "event_files/text_checksum.hpp"

// How our events are laid out in HepMC3 (Buckley et al., arXiv:1912.08005).
namespace wellspring::physics::hepmc {

/// 2 is for decayed hadrons and leptons. Codes from 11 are a generator's own: ours are Pythia's.
inline constexpr int final_status = 1, decayed_status = 2, beam_status = 4;
inline constexpr int incoming_status = 21, resonance_status = 22;

inline constexpr std::string_view end_of_listing = hepmc_marks.last_line;
inline constexpr std::string_view start_of_version_2 = "HepMC::IO_GenEvent-START_EVENT_LISTING";
inline constexpr std::string_view end_of_version_2 = "HepMC::IO_GenEvent-END_EVENT_LISTING";

/// The attribute that holds a piece of one of our long texts, counted from 0.
inline std::string name_of_piece(std::string const& name, std::size_t piece) {
  return piece == 0 ? name : name + '.' + std::to_string(piece + 1);
}

/// The HepMC3 library reads lines of under 256 KiB, and one of cross sections has up to 50 bytes
/// for each weight.
inline constexpr std::size_t max_weights = 5000;
/// Of an event's particles, decayed ones too, and of its vertices.
inline constexpr int max_record_size = 100'000;

}  // namespace wellspring::physics::hepmc
