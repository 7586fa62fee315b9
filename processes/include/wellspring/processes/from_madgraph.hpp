#pragma once

#include <string>
#include <vector>

#include "wellspring/processes/built_in.hpp"
#include "wellspring/processes/generated_process.hpp"

// The functions of built_in.hpp, for amplitudes that MadGraph's `output wellspring` has written.
namespace wellspring::processes {

/// Makes the settings stand alone: they get the process's identity, and each value that it needs
/// in place of the parameter card's path. Returns a warning if the model overrules entries of
/// that card.
std::vector<std::string> pin_parameters(GeneratedProcess const& process, ProcessSettings& settings);

/// The parameter card for an event file's header, with the values that are used. Without a card it
/// has only those.
std::string slha_text(GeneratedProcess const& process, ProcessSettings const& settings);

/// Throws InputError if `given` has another value for a parameter that `source` was made with.
void require_same_parameters(GeneratedSettings const& pinned, GeneratedSettings const& given,
                             std::string const& source);

/// The settings' lines are some of the process's, or none for all.
std::unique_ptr<Process> make_process(GeneratedProcess const& process,
                                      ProcessSettings const& settings,
                                      std::function<void()> before_batch = {});

// For these two, the settings' line may also name one subprocess, such as "u u~ > w+ w-".
std::size_t particle_count(GeneratedProcess const& process, ProcessSettings const& settings);
std::vector<double> squared_amplitudes(Device const& device, GeneratedProcess const& process,
                                       ProcessSettings const& settings,
                                       std::vector<physics::FourVector> const& momenta);

}  // namespace wellspring::processes
