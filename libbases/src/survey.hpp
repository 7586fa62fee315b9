#pragma once

#include <cstdint>
#include <vector>

#include "sampler.hpp"

namespace wellspring::bases::detail {

/// Gathers each hypercube's integral and the size of its largest weights while the map is frozen.
///
/// The size is the fourth root of the mean fourth power. It follows the tail, as a maximum does,
/// but rests on many points and has a limit as their number grows.
class Survey {
 public:
  /// `nonzero`: how many live points each component is expected to have in all.
  Survey(Device const& device, std::vector<Component> components,
         std::vector<double> const& nonzero);

  void add(Recording const& recording, Outcome const& outcome);
  /// Maxima that still lack their common factor; empty if no point was live.
  Maxima maxima() const;
  void transfer(State& state);

 private:
  std::vector<double> sizes(std::size_t component) const;

  std::vector<Component> components_;
  Hypercubes cubes_;
  Buffer<std::uint64_t> words_;
  /// Of each component: its points, and its largest weight, which is the unit of the sums.
  std::vector<double> points_;
  std::vector<double> largest_;
  /// Of each hypercube.
  std::vector<double> first_powers_;
  std::vector<double> fourth_powers_;
};

/// Behind a learned map each component is one hypercube, whose mass the training has measured.
void complete_learned_maxima(Outcome const& total, Maxima& maxima);

}  // namespace wellspring::bases::detail
