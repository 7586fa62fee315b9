#include "toy_events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/environment.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/shower/preset.hpp"
#include "wellspring/shower/shower.hpp"

namespace wellspring::test {
namespace {

using physics::FourVector;
using physics::HostEvents;
using physics::Particle;
using physics::Status;
namespace pdg = physics::pdg;

hadrons::SpeciesTable const& table() {
  static auto const built_in = hadrons::SpeciesTable::load();
  return built_in;
}

/// Quarks less antiquarks, by flavour. They give the charge and the baryon number.
void add_flavours(int id, int factor, std::array<int, 7>& net) {
  int const sign = id < 0 ? -factor : factor;
  if (pdg::is_quark(id)) net[pdg::magnitude(id)] += sign;
  auto const [first, second, third] = pdg::quark_digits(id);
  if (first != 0) {
    for (int const quark : {first, second, third}) net[quark] += quark != 0 ? sign : 0;
  } else if (second != 0) {
    int const heavier = second % 2 == 0 ? sign : -sign;
    net[second] += heavier;
    net[third] -= heavier;
  }
}

std::string fault_of(Span<Particle const> lines) {
  Particle const& last = lines[lines.size() - 1];
  if (last.mother1 < 3 || last.mother2 <= last.mother1) return "it has no hadrons";
  double const limit = 1e-9 * (lines[0].momentum.e + lines[1].momentum.e);
  FourVector balance{};
  std::array<int, 7> net{};
  for (int i = last.mother1 - 1; std::cmp_less(i, lines.size()); ++i) {
    Particle const& line = lines[i];
    bool const is_parton = i < last.mother2;
    balance += (is_parton ? 1 : -1) * line.momentum;
    add_flavours(line.id, is_parton ? 1 : -1, net);
    if (line.status != (is_parton ? Status::resonance : Status::outgoing)) return "a status";
    if (is_parton) continue;
    if (line.mother1 != last.mother1 || line.mother2 != last.mother2) return "the mothers";
    auto const* const species = table().find(line.id);
    if (species == nullptr || line.colour != 0 || line.anticolour != 0) return "not a hadron";
    if (line.id < 0 && !species->has_antiparticle) return "no such antiparticle";
    if (line.mass < species->min_mass || line.mass > species->max_mass + 1e-12) return "a mass";
    if (!physics::is_on_shell(line, limit)) return "a mass shell";
  }
  if (!physics::is_within(balance, limit)) return "the momentum";
  return net == std::array<int, 7>{} ? "" : "the flavours";
}

}  // namespace

Particle parton(int id, int colour, int anticolour, double px, double py, double pz) {
  return {.momentum = {std::hypot(px, py, pz), px, py, pz},
          .id = id,
          .colour = colour,
          .anticolour = anticolour,
          .mother1 = 1,
          .mother2 = 2};
}

HostEvents copies_of(std::vector<Particle> const& outgoing, std::size_t count,
                     physics::Beams const& beams) {
  FourVector total{};
  for (Particle const& line : outgoing) total += line.momentum;
  double const forward = (total.e + total.z) / 2, backward = (total.e - total.z) / 2;
  HostEvents events;
  for (std::size_t i = 0; i < count; ++i) {
    events.headers.push_back({.number = i,
                              .first_particle = static_cast<std::uint32_t>(events.pool.size()),
                              .particle_count = static_cast<std::uint32_t>(outgoing.size() + 2),
                              .scale = mass(total)});
    events.pool.push_back(
        {.momentum = {forward, 0, 0, forward}, .id = beams.id[0], .status = Status::incoming});
    events.pool.push_back(
        {.momentum = {backward, 0, 0, -backward}, .id = beams.id[1], .status = Status::incoming});
    events.pool.insert(events.pool.end(), outgoing.begin(), outgoing.end());
    events.weights.push_back(1);
  }
  return events;
}

HostEvents clusters_of(int first, int second, double mass, std::size_t count) {
  return copies_of({parton(first, 1, 0, 0, 0, mass / 2), parton(second, 0, 1, 0, 0, -mass / 2)},
                   count);
}

HostEvents showered(HostEvents const& events) {
  physics::EventBatch in{device()}, out{device()};
  in.assign(events);
  double const energy = events.pool[0].momentum.e;
  shower::Shower{device(),
                 shower::settings_of(shower::Preset::tuned),
                 {{-11, 11}, {energy, energy}},
                 nullptr,
                 1}
      .run(in, out);
  return out.to_host();
}

double Hadronised::yield(int id) const {
  auto const is_it = [id](Particle const& p) { return p.id == id && p.status == Status::outgoing; };
  return static_cast<double>(std::ranges::count_if(events.pool, is_it)) /
         static_cast<double>(events.size());
}

Hadronised hadronised(HostEvents const& events, hadrons::ClusterSettings const& settings,
                      physics::Beams const& beams) {
  physics::EventBatch in{device()}, out{device()};
  in.assign(events);
  auto const stage = hadrons::make_hadronisation_stage(device(), settings, table(), beams, 1);
  stage->run(in, out);
  return {out.to_host(), stage->report()};
}

std::string first_fault(HostEvents const& events) {
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (events.headers[i].failed) continue;
    std::string const fault = fault_of(events.view().particles(i));
    if (!fault.empty()) return fmt::format("event {}: {}", i, fault);
  }
  return "";
}

}  // namespace wellspring::test
