#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "wellspring/physics/four_vector.hpp"
#include "wellspring/processes/process.hpp"
#include "wellspring/processes/settings.hpp"

namespace wellspring::processes {

/// Throws InputError for settings that cannot be computed, and says what can.
/// `before_batch` is called before each batch is evaluated, and may throw to stop the run.
std::unique_ptr<Process> make_process(ProcessSettings const& settings,
                                      std::function<void()> before_batch = {});

/// The scales that settings stand for, with the defaults for their beams filled in.
ScaleSettings complete_scales(ProcessSettings const& settings);

/// The settings, with the values of their set of inputs filled in. What is derived stays unset.
ModelSettings complete_model(ModelSettings settings);

/// In GeV, for propagators of the form 1 / (s - mass^2 + i mass width).
struct WeakBosons {
  double w_mass, w_width, z_mass, z_width;
  /// In the Z's vector couplings.
  double sin2_theta_w;
};

/// Running widths are turned into the fixed ones that give the same line shapes.
WeakBosons weak_bosons(ModelSettings const& settings);

/// How many particles the settings' single subprocess has. Throws InputError if there are several
/// process lines, or if the line has a name such as `p` or `j`.
std::size_t particle_count(ProcessSettings const& settings);

/// The squared amplitude of that subprocess at each point: summed over final and averaged over
/// initial helicities and colours, and divided by n! for each n identical outgoing particles.
///
/// `momenta` holds the points one after another, each in the order of the process line. A point
/// that is off shell or does not conserve momentum is an InputError. Cuts play no part.
std::vector<double> squared_amplitudes(Device const& device, ProcessSettings const& settings,
                                       std::vector<physics::FourVector> const& momenta);

}  // namespace wellspring::processes
