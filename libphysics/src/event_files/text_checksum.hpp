#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "wellspring/core/detail/checksum.hpp"

// Our text files announce their version near the start, and give a checksum just before their last
// line. It is of the lines before it, without blank ones or the space around them, so that a file
// passes with other line ends.
namespace wellspring::physics {

/// How a format spells those lines.
struct TextMarks {
  std::string_view before_version, before_checksum, after_value, last_line;

  std::string announcement() const;
  std::string ending(Checksum const& checksum) const;
};

inline constexpr TextMarks lhe_marks{"<!-- wellspring_format ", "<!-- wellspring_checksum ", " -->",
                                     "</LesHouchesEvents>"};
inline constexpr TextMarks hepmc_marks{"A wellspring_format ", "A 0 wellspring_checksum ", "",
                                       "HepMC::Asciiv3-END_EVENT_LISTING"};

/// The text must end at the end of a line.
Checksum checksum_of_lines(std::string_view text);

/// What is wrong with a file, if it has either mark. Throws InputError for a later version.
/// It finds nothing once it is asked to stop.
std::optional<std::string> find_damage(std::string const& path, TextMarks const& marks,
                                       std::stop_token const& stop);

}  // namespace wellspring::physics
