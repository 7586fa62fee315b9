#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/core/buffer.hpp"
#include "wellspring/hadrons/detail/species.hpp"

namespace wellspring::hadrons {

/// The particles that hadronisation and decays know, with their channels: see docs/decays.md.
class SpeciesTable {
 public:
  /// The text of the table that is built in.
  static std::string_view built_in_text();
  /// The table of a file, or the built-in one if the path is empty. Throws InputError.
  static SpeciesTable load(std::string const& path = {});
  /// `source` is the name that errors give.
  SpeciesTable(std::string_view text, std::string const& source);

  /// In the order of the file.
  std::vector<Species> const& species() const { return species_; }
  /// Of a particle or its antiparticle; null if the table lacks it.
  Species const* find(int id) const;
  /// For host code to read.
  SpeciesView view() const;
  /// Of the numbers, so that comments and line ends do not change it.
  std::uint64_t hash() const;

 private:
  friend class DeviceSpecies;

  std::vector<Species> species_;
  std::vector<Channel> channels_;
  std::vector<std::int16_t> slots_;
};

/// A copy of a table on a device.
class DeviceSpecies {
 public:
  DeviceSpecies(Device const& device, SpeciesTable const& table)
      : species_{device, table.species_},
        channels_{device, table.channels_},
        slots_{device, table.slots_} {}

  SpeciesView view() const { return {species_.span(), channels_.span(), slots_.span()}; }

 private:
  Buffer<Species> species_;
  Buffer<Channel> channels_;
  Buffer<std::int16_t> slots_;
};

}  // namespace wellspring::hadrons
