#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "wellspring/core/state.hpp"

namespace wellspring::run {

/// Something that decides a run's outputs, such as its seed.
struct Trait {
  std::string name, value;

  void transfer(State& state) { state(name, value); }
};

struct Checkpoint {
  enum class Stage : std::uint8_t { integration, events };

  std::vector<Trait> traits;
  std::string device;
  Stage stage = Stage::integration;
  /// The bytes of a State.
  std::string work;

  void transfer(State& state) { state(traits, device, stage, work); }
};

void save_checkpoint(Checkpoint checkpoint, std::string const& path);
/// Throws InputError if another kind of file has that name.
bool has_checkpoint(std::string const& path);
/// The bytes of a State that holds a Checkpoint. Throws InputError if the file is damaged, or is of
/// another version.
std::string read_checkpoint(std::string const& path);

/// A file's size, and a checksum of both its ends, where our formats keep their own checksums.
std::string fingerprint(std::string const& path);

}  // namespace wellspring::run
