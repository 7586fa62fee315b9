#pragma once

#include <cstdint>
#include <vector>

#include "wellspring/processes/from_madgraph.hpp"

namespace wellspring::test {

/// Places in the toy model's list of species. Only the electron has two helicities.
enum ToySpecies : std::uint16_t {
  electron,
  positron,
  muon,
  antimuon,
  neutrino,
  gluon,
  photon,
  z_boson,
  higgs,
};

/// What the plugin would write for an amplitude that is "toy 1" for one helicity of the first
/// beam, and "toy 2" for another. Its diagrams only shape the phase space.
class ToyProcess {
 public:
  using Diagram = std::vector<processes::generated::Propagator>;

  ToyProcess(std::vector<std::uint16_t> legs, std::vector<Diagram> const& diagrams);
  ToyProcess(ToyProcess const&) = delete;
  ToyProcess& operator=(ToyProcess const&) = delete;

  processes::GeneratedProcess const& generated() const { return process_; }
  /// With beams of 500 GeV in all, "toy 1" = 1, "toy 2" = 0, and a Higgs boson of 125 GeV.
  processes::ProcessSettings settings() const;

 private:
  std::vector<std::uint16_t> legs_;
  std::vector<std::uint8_t> colour_lines_;
  Diagram propagators_;
  processes::generated::MatrixElement element_;
  processes::GeneratedProcess process_;
};

}  // namespace wellspring::test
