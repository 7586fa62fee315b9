#include <fmt/core.h>

#include <algorithm>

#include "built_in/amplitude/amplitude_set.hpp"
#include "common/given_points.hpp"
#include "common/setting_checks.hpp"
#include "definition.hpp"
#include "wellspring/processes/built_in.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;
using physics::FourVector;

/// An outgoing particle of a line, and the top, W or Z that has decayed to it, or 0.
using FinalParticle = std::pair<Choices, int>;

/// In MadGraph's order, in which a particle's products take its place.
std::vector<FinalParticle> final_particles(ProcessLine const& line) {
  std::vector<FinalParticle> particles;
  for (Choices const& choices : line.outgoing) {
    int const id = choices.front();
    bool const is_top = pdg::magnitude(id) == pdg::top;
    auto const& products = is_top ? line.decays[id > 0 ? 0 : 1].products : line.boson_products;
    if (!(is_top || pdg::is_weak_boson(id)) || products.empty()) {
      particles.emplace_back(choices, 0);
      continue;
    }
    for (Choices const& product : products) particles.emplace_back(product, id);
  }
  return particles;
}

ProcessLine single_line(ProcessSettings const& settings) {
  refuse_generated_settings(settings);
  if (settings.lines.size() != 1) throw InputError("an amplitude needs exactly one process line");
  if (settings.order != Order::lo) {
    throw InputError(R"(amplitudes are at tree level: they need order = "lo")");
  }
  ProcessLine line =
      parse_process_line(settings.lines[0], settings.beams.type, settings.model.flavours);
  auto const is_several = [](Choices const& choices) { return choices.size() > 1; };
  if (std::ranges::any_of(line.incoming, is_several) ||
      std::ranges::any_of(final_particles(line), is_several, &FinalParticle::first)) {
    throw InputError(fmt::format(
        "an amplitude needs a single subprocess, such as u d~ > mu+ vm g, but '{}' is a sum",
        line.text));
  }
  return line;
}

/// For each of the group's legs, its place in the process line.
std::vector<std::size_t> places_in_line(ProcessLine const& line, SubprocessGroup const& group) {
  Subprocess const& subprocess = group.members.front();
  std::vector<std::size_t> places{0, 1};
  if (subprocess.swapped) std::swap(places[0], places[1]);
  auto left = final_particles(line);
  for (std::size_t leg = 2; leg < subprocess.ids.size(); ++leg) {
    FinalParticle wanted{{subprocess.ids[leg]}, 0};
    if (static_cast<int>(leg) >= 2 + group.jets) wanted.second = group.amplitude.resonance;
    for (TopDecay const& decay : group.amplitude.decays) {
      if ((decay.products() >> leg & 1) != 0) wanted.second = decay.id;
    }
    auto const found = std::ranges::find(left, wanted);
    found->first.clear();
    places.push_back(2 + (found - left.begin()));
  }
  return places;
}

std::vector<double> masses_of(std::vector<int> const& ids, Model const& model) {
  std::vector<double> masses;
  masses.reserve(ids.size());
  for (int const id : ids) masses.push_back(model.mass_of(id));
  return masses;
}

}  // namespace

std::size_t particle_count(ProcessSettings const& settings) {
  return 2 + final_particles(single_line(settings)).size();
}

std::vector<double> squared_amplitudes(Device const& device, ProcessSettings const& settings,
                                       std::vector<FourVector> const& momenta) {
  ProcessLine const line = single_line(settings);
  Model const model{settings.model};
  auto const groups = group_subprocesses(line, 0, model);
  if (groups.empty()) {  // its CKM element is 0
    return std::vector<double>(point_count(momenta, 2 + final_particles(line).size()), 0.0);
  }

  SubprocessGroup const& group = groups.front();
  auto const ordered =
      ordered_points(momenta, places_in_line(line, group), masses_of(group.amplitude.ids, model));
  auto squares = AmplitudeSet{device, {group.amplitude}, model}.evaluate(ordered);
  auto const alpha_s =
      strong_couplings(settings, final_state_of(group), group.members.front().ids, ordered);
  for (std::size_t point = 0; point < squares.size(); ++point) {
    squares[point] *= std::pow(alpha_s[point], strong_power(group.amplitude)) *
                      group.members.front().coupling / group.symmetry_factor();
  }
  refuse_poles(squares);
  return squares;
}

}  // namespace wellspring::processes
