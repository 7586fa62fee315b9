#include <array>

#include "lheh5_layout.hpp"
#include "wellspring/core/checksum.hpp"

namespace wellspring::physics::lheh5 {

std::uint32_t run_checksum(Hdf5File const& file, NumberRange const& ends) {
  Checksum checksum;
  for (char const* table : {"/version", "/init", "/procInfo"}) {
    checksum.add_field(bytes_of(file.read<double>(table)));
  }
  for (auto const& label : file.read_labels("/events")) checksum.add_field(label);

  auto const add = [&](std::initializer_list<char const*> names, auto const& read) {
    for (char const* name : names) {
      std::string const path = std::string{"/wellspring/"} + name;
      if (!file.contains(path)) continue;
      checksum.add_field(name);
      checksum.add_field(bytes_of(read(path)));
    }
  };
  add({"version", "card", "parts", "foreign_matching"},
      [&](std::string const& path) { return file.read_text(path); });
  add({"format_version", "integration_seed", "generation_seed", "shower_seed", "pdf_hash",
       "overweight_events", "failed_events"},
      [&](std::string const& path) { return file.read<std::uint64_t>(path); });
  add({"cross_section", "error", "acceptance", "overweight_share"},
      [&](std::string const& path) { return file.read<double>(path); });
  checksum.add_field(
      bytes_of(std::array<std::uint64_t, 3>{ends.first, ends.end, file.shape("/events").at(0)}));
  return checksum.value();
}

}  // namespace wellspring::physics::lheh5
