#pragma once

#include <clocale>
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

/// The library's reader takes lines of less than 256 KiB.
inline constexpr std::size_t max_line_bytes = (1 << 18) - 2;
/// A line of cross sections has up to 50 bytes for each.
inline constexpr std::size_t max_weights = 5000;
/// Of an event's particles, decayed ones too, and of its vertices. The library takes a time that
/// grows with their square.
inline constexpr int max_record_size = 100'000;

/// The library uses printf and atof, which follow a program's locale. This gives the thread C's.
class PlainNumbers {
 public:
  PlainNumbers() = default;
  PlainNumbers(PlainNumbers const&) = delete;
  PlainNumbers& operator=(PlainNumbers const&) = delete;
  ~PlainNumbers() {
    uselocale(before_);
    freelocale(plain_);
  }

 private:
  locale_t plain_ = newlocale(LC_ALL_MASK, "C", nullptr);
  locale_t before_ = uselocale(plain_);
};

}  // namespace wellspring::physics::hepmc
