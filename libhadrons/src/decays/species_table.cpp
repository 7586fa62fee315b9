#include "wellspring/hadrons/detail/species_table.hpp"

#include <utility>

#include "decays/table_reader.hpp"
#include "wellspring/core/detail/bits.hpp"
#include "wellspring/core/detail/hash.hpp"
#include "wellspring/core/detail/text_input.hpp"

namespace wellspring::hadrons {

SpeciesTable SpeciesTable::load(std::string const& path) {
  constexpr std::size_t max_bytes = 16 << 20;
  if (path.empty()) return {built_in_text(), "the built-in decay table"};
  return {read_text_file(path, max_bytes), path};
}

SpeciesTable::SpeciesTable(std::string_view text, std::string const& source)
    : slots_(std::size_t{1} << SpeciesView::slot_bits, -1) {
  TableContents contents = read_table(text, source);
  species_ = std::move(contents.species);
  channels_ = std::move(contents.channels);
  for (std::size_t place = 0; place < species_.size(); ++place) {
    std::size_t slot = SpeciesView::first_slot(species_[place].id);
    while (slots_[slot] >= 0) slot = (slot + 1) % slots_.size();
    slots_[slot] = static_cast<std::int16_t>(place);
  }
}

Species const* SpeciesTable::find(int id) const {
  int const place = view().find(id);
  return place < 0 ? nullptr : &species_[place];
}

SpeciesView SpeciesTable::view() const {
  return {{species_.data(), species_.size()},
          {channels_.data(), channels_.size()},
          {slots_.data(), slots_.size()}};
}

std::uint64_t SpeciesTable::hash() const {
  std::uint64_t hash = fnv_start;
  auto const add = [&](auto... values) {
    ((hash = mix_bits(hash ^ to_bits(static_cast<double>(values)))), ...);
  };
  for (Species const& species : species_) {
    add(species.id, species.mass, species.width, species.mixing, species.channel_count);
  }
  for (Channel const& channel : channels_) {
    add(channel.fraction, channel.model, channel.is_crossed);
    for (int const id : channel.product) add(id);
  }
  return hash;
}

}  // namespace wellspring::hadrons
