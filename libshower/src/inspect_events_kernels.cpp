#include "inspect_events.hpp"

#include "wellspring/core/launch.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/shower/detail/decayed_tops.hpp"

namespace wellspring::shower {
namespace {

class Inspector {
 public:
  WS_INLINE Inspector(physics::EventHeader const& header, Span<physics::Particle const> lines)
      : header_{header}, lines_{lines} {}

  WS_INLINE Inspection inspect(physics::Beams const& beams, QuarkMasses masses) const {
    Verdict const verdict = check(beams);
    if (!verdict.ok) return {verdict};
    return {verdict, !is_exact(beams, masses), loses_a_mass(masses), has_top(), largest_tag()};
  }

 private:
  /// As shares of the incoming energy: errors above the first are mended, and an event with
  /// errors above the second is refused.
  static constexpr double exact = 1e-13, tolerated = 1e-4;

  WS_INLINE double energy() const { return lines_[0].momentum.e + lines_[1].momentum.e; }

  WS_INLINE Verdict check(physics::Beams const& beams) const {
    namespace pdg = physics::pdg;
    if (header_.failed) return failed(Failure::earlier_stage);
    if (!has_valid_structure(lines_)) return failed(Failure::structure);
    double const limit = tolerated * energy();
    if (!(limit < infinity)) return failed(Failure::momenta);
    for (auto const& line : lines_) {
      bool const is_resonance = line.status == physics::Status::resonance;
      bool const is_coloured = pdg::is_parton(line.id) || line.colour != 0 || line.anticolour != 0;
      bool const is_incoming_top =
          line.status == physics::Status::incoming && pdg::magnitude(line.id) == pdg::top;
      bool const is_unknown = !pdg::is_parton(line.id) && is_coloured;
      if (is_incoming_top || is_unknown || (is_resonance && is_coloured && !is_decayed_top(line))) {
        return failed(Failure::coloured_particle);
      }
      bool const is_physical = is_resonance ? mass2(line.momentum) > 0 : is_on_shell(line, limit);
      if (!(line.momentum.e > 0 && is_physical)) return failed(Failure::momenta);
    }
    if (!is_balanced(lines_, limit)) return failed(Failure::momenta);
    if (!has_valid_colour_flow(lines_) || largest_tag() > INT32_MAX - INT16_MAX - 1) {
      return failed(Failure::colour_flow);
    }
    if (!fits(beams)) return failed(Failure::beams);
    return header_.scale > 0 ? Verdict{} : failed(Failure::scale);
  }

  WS_INLINE bool fits(physics::Beams const& beams) const {
    if (!beams.has_hadron()) {
      return !physics::pdg::is_parton(lines_[0].id) && !physics::pdg::is_parton(lines_[1].id);
    }
    for (int i = 0; i < 2; ++i) {
      physics::FourVector const& p = lines_[i].momentum;
      if (physics::pdg::is_parton(lines_[i].id) && !beams.is_hadron(beam_of(lines_[i])))
        return false;
      if (pt2(p) > square(tolerated * energy())) return false;
      if (p.e > beams.energy[beam_of(lines_[i])] * (1 + tolerated)) return false;
    }
    return beam_of(lines_[0]) != beam_of(lines_[1]);
  }

  WS_INLINE bool is_exact(physics::Beams const& beams, QuarkMasses masses) const {
    double const limit = exact * energy();
    for (auto const& line : lines_) {
      if (line.status == physics::Status::resonance) continue;
      if (!is_on_shell(line, limit) || line.mass != masses.of_line(line)) return false;
    }
    // Backward evolution would stretch even a tiny error of an incoming parton.
    for (int i = 0; i < 2 && beams.has_hadron(); ++i) {
      physics::FourVector const& p = lines_[i].momentum;
      if (pt2(p) > 0 || p.e != std::abs(p.z)) return false;
    }
    return is_balanced(lines_, limit);
  }

  WS_INLINE bool loses_a_mass(QuarkMasses masses) const {
    // Some generators write a massless parton's rounding error as its mass.
    constexpr double least = 1e-3;
    bool found = false;
    for (auto const& line : lines_) {
      found = found || (physics::pdg::is_parton(line.id) && std::abs(line.mass) > least &&
                        masses.of_line(line) == 0);
    }
    return found;
  }

  WS_INLINE bool has_top() const {
    bool found = false;
    for (auto const& line : lines_)
      found = found || physics::pdg::magnitude(line.id) == physics::pdg::top;
    return found;
  }

  WS_INLINE std::int32_t largest_tag() const {
    std::int32_t tag = 0;
    for (auto const& line : lines_) tag = larger(tag, larger(line.colour, line.anticolour));
    return tag;
  }

  physics::EventHeader const& header_;
  Span<physics::Particle const> lines_;
};

struct InspectEvents {
  physics::ConstEventsView events;
  physics::Beams beams;
  QuarkMasses masses;
  std::size_t max_particles;
  Inspection* inspections;

  WS_HOST_DEVICE void operator()(std::size_t event) const {
    auto const lines = events.particles(event);
    // The size comes first, as the checks take time in proportion to its square.
    inspections[event] = lines.size() > max_particles
                             ? Inspection{failed(Failure::too_many_particles)}
                             : Inspector{events.headers[event], lines}.inspect(beams, masses);
  }
};

}  // namespace

void inspect_events(Device const& device, physics::ConstEventsView const& events,
                    physics::Beams const& beams, QuarkMasses masses, std::size_t max_particles,
                    Inspection* inspections) {
  launch(device, events.size(), InspectEvents{events, beams, masses, max_particles, inspections});
}

}  // namespace wellspring::shower
