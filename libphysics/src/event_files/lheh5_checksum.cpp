#include <array>

#include "lheh5_layout.hpp"
#include "wellspring/core/detail/checksum.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::physics::lheh5 {

std::vector<std::string> key_names(Hdf5File const& file) {
  // Version 2 has no list of them.
  std::string const list = file.contains("/wellspring/keys")
                               ? file.read_text("/wellspring/keys")
                               : "version card parts foreign_matching format_version "
                                 "integration_seed generation_seed shower_seed pdf_hash";
  std::vector<std::string> names;
  std::string_view rest = list;
  for (auto name = take_word(rest); !name.empty(); name = take_word(rest)) {
    if (file.contains("/wellspring/" + std::string{name})) names.emplace_back(name);
  }
  return names;
}

std::uint32_t run_checksum(Hdf5File const& file, NumberRange const& ends) {
  Checksum checksum;
  for (char const* table : {"/version", "/init", "/procInfo"}) {
    checksum.add_field(bytes_of(file.read<double>(table)));
  }
  for (auto const& label : file.read_labels("/events")) checksum.add_field(label);

  auto const add = [&](std::vector<std::string> const& names, auto number) {
    for (auto const& name : names) {
      std::string const path = "/wellspring/" + name;
      if (!file.contains(path)) continue;
      checksum.add_field(name);
      if (file.shape(path).empty()) {
        checksum.add_field(file.read_text(path));
      } else {
        checksum.add_field(bytes_of(file.read<decltype(number)>(path)));
      }
    }
  };
  add(key_names(file), std::uint64_t{});
  add({"overweight_events", "failed_events"}, std::uint64_t{});
  add({"cross_section", "error", "acceptance", "overweight_share"}, double{});
  checksum.add_field(
      bytes_of(std::array<std::uint64_t, 3>{ends.first, ends.end, file.shape("/events").at(0)}));
  return checksum.value();
}

}  // namespace wellspring::physics::lheh5
