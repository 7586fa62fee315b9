#pragma once

#include "underlying_event/remnant.hpp"
#include "wellspring/physics/event_check.hpp"

// Joins a hard event, its further scatters and the beam remnants into one event.
namespace wellspring::hadrons {

/// E + pz for side 0, and E - pz for side 1.
WS_INLINE double light_cone(physics::FourVector const& p, int side) {
  return side == 0 ? p.e + p.z : p.e - p.z;
}

/// The Lorentz transformation that adds `slope` times light_cone(p, side) to each pT. It leaves
/// that component and the other beam's direction as they are, so it gives one incoming parton a kT.
WS_INLINE physics::FourVector tilt(physics::FourVector const& p, int side, TransverseVector slope) {
  double const along = light_cone(p, side);
  double const half_change =
      slope.x * p.x + slope.y * p.y + (square(slope.x) + square(slope.y)) * along / 2;
  return {p.e + half_change, p.x + slope.x * along, p.y + slope.y * along,
          p.z + (side == 0 ? -half_change : half_change)};
}

struct CompletionModel {
  ScatterModel scatters;
  /// In GeV: the width of px and py for the hard process.
  double intrinsic_kt = 0;
};

/// The hard process or a scatter, with its shower.
struct System {
  Span<physics::Particle const> lines;
  double pt;
  std::int32_t tag_offset;
  TransverseVector slopes[2];

  WS_INLINE physics::Particle const& incoming(int side) const {
    return lines[(lines[0].momentum.z > lines[1].momentum.z) == (side == 0) ? 0 : 1];
  }
  WS_INLINE std::int32_t tag(std::int32_t own) const { return own == 0 ? 0 : own + tag_offset; }
  WS_INLINE physics::FourVector moved(physics::FourVector const& p) const {
    return tilt(tilt(p, 0, slopes[0]), 1, slopes[1]);
  }
};

/// Room for the work on some events. As local arrays, a GPU would reserve it for all its threads.
struct CompletionRoom {
  /// An event needs a slot for each further scatter, and this many more.
  static constexpr std::size_t further_slots = 3;

  /// One for each slot. The others have two, for the two beams.
  Span<System> systems;
  Span<Remnant::Parton> partons;
  Span<TagPair> octets, links;

  WS_INLINE CompletionRoom part(std::size_t first, std::size_t slots) const {
    return {systems.subspan(first, slots), partons.subspan(2 * first, 2 * slots),
            octets.subspan(2 * first, 2 * slots), links.subspan(2 * first, 2 * slots)};
  }
  WS_INLINE Remnant remnant(int side) const {
    std::size_t const slots = systems.size();
    return {partons.subspan(side * slots, slots), octets.subspan(side * slots, slots)};
  }
};

class Completion {
 public:
  /// The most lines that the remnants have, beyond two for each system.
  static constexpr int valence_lines = 4;

  WS_INLINE Completion(CompletionModel const& model, Span<physics::Particle const> hard,
                       CompletionRoom const& room)
      : model_{model},
        beams_{model.scatters.beams},
        systems_{room.systems},
        remnants_{room.remnant(0), room.remnant(1)},
        links_{room.links} {
    systems_[0].lines = hard;
  }

  /// Keeps them in falling pT.
  WS_INLINE void add_scatter(Span<physics::Particle const> lines, double pt) {
    int at = size_++;
    for (; at > 1 && systems_[at - 1].pt < pt; --at) systems_[at] = systems_[at - 1];
    systems_[at].lines = lines;
    systems_[at].pt = pt;
  }

  WS_INLINE int scatter_count() const { return size_ - 1; }

  /// Returns the number of lines; 0 if the beams have no room for their remnants.
  WS_INLINE int write(physics::Particle* lines, Rng& rng) {
    constexpr int tries_with_scatters = 10, tries_alone = 200;
    if (!is_supported()) return 0;
    drop_scatters_without_room();
    number_tags();
    for (; size_ > 0; --size_) {
      for (int attempt = 0; attempt < (size_ > 1 ? tries_with_scatters : tries_alone); ++attempt) {
        draw_remnants(rng);
        // A hard process that leaves almost nothing has no room for kT either.
        double const kt_factor = attempt < tries_alone / 2 ? 1 : 0;
        if (!has_singlet_gluon() && draw_momenta(kt_factor, rng)) return write_lines(lines);
      }
    }
    return 0;
  }

 private:
  /// A lepton may have radiated before it collides.
  WS_INLINE physics::Particle beam_line(int side) const {
    if (!beams_.is_hadron(side)) return systems_[0].incoming(side);
    double const energy = beams_.energy[side];
    return {.momentum = {energy, 0, 0, side == 0 ? energy : -energy},
            .id = beams_.id[side],
            .status = physics::Status::incoming};
  }

  WS_INLINE double fraction(System const& system, int side) const {
    return system.incoming(side).momentum.e / beams_.energy[side];
  }

  /// A hadron can give a photon, a gluon or a quark lighter than the top.
  WS_INLINE bool is_supported() const {
    namespace pdg = physics::pdg;
    bool fits = systems_[0].lines.size() > 2;
    for (int side = 0; side < 2 && fits; ++side) {
      physics::Particle const& line = systems_[0].incoming(side);
      bool const is_quark = line.id != 0 && pdg::magnitude(line.id) <= pdg::bottom;
      bool const is_gluon = line.id == pdg::gluon;
      fits = !beams_.is_hadron(side) ||
             ((is_quark || is_gluon || line.id == pdg::photon) &&
              (line.colour != 0) == (is_gluon || (is_quark && line.id > 0)) &&
              (line.anticolour != 0) == (is_gluon || (is_quark && line.id < 0)));
    }
    return fits;
  }

  WS_INLINE void drop_scatters_without_room() {
    double left[2] = {1 - fraction(systems_[0], 0), 1 - fraction(systems_[0], 1)};
    int kept = 1;
    for (int i = 1; i < size_; ++i) {
      double const x[2] = {fraction(systems_[i], 0), fraction(systems_[i], 1)};
      if (x[0] >= left[0] || x[1] >= left[1]) continue;
      left[0] -= x[0], left[1] -= x[1];
      systems_[kept++] = systems_[i];
    }
    size_ = kept;
  }

  /// The hard event keeps its colour tags, and the others' follow.
  WS_INLINE void number_tags() {
    last_tag_ = 0;
    for (int i = 0; i < size_; ++i) {
      System& system = systems_[i];
      system.tag_offset = last_tag_;
      for (physics::Particle const& line : system.lines) {
        last_tag_ = larger(last_tag_, system.tag(larger(line.colour, line.anticolour)));
      }
    }
  }

  WS_INLINE void draw_remnants(Rng& rng) {
    links_.clear();
    for (int side = 0; side < 2; ++side) {
      Remnant& remnant = remnants_[side];
      remnant.start(beams_.id[side], last_tag_ + side * (size_ + 2));
      if (!beams_.is_hadron(side)) continue;
      for (int i = 0; i < size_; ++i) {
        System const& system = systems_[i];
        physics::Particle const& parton = system.incoming(side);
        remnant.remove(parton.id, system.tag(parton.colour), system.tag(parton.anticolour),
                       fraction(system, side), model_.scatters, rng);
      }
      remnant.close(links_, rng);
    }
  }

  /// Only a gluon whose anticolour comes straight from a beam can become one.
  WS_INLINE bool has_singlet_gluon() const {
    for (int i = 0; i < size_; ++i) {
      System const& system = systems_[i];
      std::int32_t const incoming[] = {system.lines[0].anticolour, system.lines[1].anticolour};
      for (physics::Particle const& line : system.lines) {
        if (line.status != physics::Status::outgoing || line.anticolour == 0) continue;
        if (line.anticolour != incoming[0] && line.anticolour != incoming[1]) continue;
        if (links_.follow(system.tag(line.colour)) == system.tag(line.anticolour)) return true;
      }
    }
    return false;
  }

  /// In GeV. Softer and lighter systems get less, as in Pythia 8 (arXiv:2203.11601).
  WS_INLINE double kt_width(int system, double mass) const {
    constexpr double half_scale = 1.5, half_mass = 1, soft_share = 0.5;
    double const pt = systems_[system].pt;
    double const share = system == 0 ? 1 : (soft_share * half_scale + pt) / (half_scale + pt);
    return model_.intrinsic_kt * share * mass / (mass + half_mass);
  }

  /// With a lepton beam, the partons alone take the kT and the recoil, which keeps x and Q^2.
  WS_INLINE bool takes_recoil(physics::Particle const& line) const {
    return beams_.are_hadrons() ||
           (parent_resonance(line) < 0 && !physics::pdg::is_lepton(line.id) &&
            line.id != physics::pdg::photon && line.status == physics::Status::outgoing);
  }

  WS_INLINE bool draw_momenta(double kt_factor, Rng& rng) {
    // The remnants' own, in GeV.
    double const remnant_kt = 0.4 * kt_factor;
    physics::FourVector left = beam_line(0).momentum + beam_line(1).momentum;
    physics::FourVector moving{};
    TransverseVector recoils[2];
    for (int i = 0; i < size_; ++i) {
      System& system = systems_[i];
      moving = {};
      for (physics::Particle const& line : system.lines) {
        if (line.status != physics::Status::outgoing) continue;
        left -= line.momentum;
        if (takes_recoil(line)) moving += line.momentum;
      }
      double const width =
          kt_factor * kt_width(i, mass(system.lines[0].momentum + system.lines[1].momentum));
      system.slopes[0] = system.slopes[1] = {};
      for (int side = 0; side < 2; ++side) {
        if (!beams_.is_hadron(side)) continue;
        TransverseVector const kt = TransverseVector::draw(width, rng);
        int const lever = beams_.are_hadrons() ? side : 1 - side;
        double const along = light_cone(system.moved(moving), lever);
        if (!(along > 0)) return false;
        system.slopes[lever] = {kt.x / along, kt.y / along};
        recoils[side].x -= kt.x, recoils[side].y -= kt.y;
      }
      left += moving - system.moved(moving);
      moving = system.moved(moving);
    }
    // The rounding of the events' own pT.
    int const first_hadron = beams_.is_hadron(0) ? 0 : 1;
    recoils[first_hadron] = {left.x - recoils[1 - first_hadron].x,
                             left.y - recoils[1 - first_hadron].y};

    if (!beams_.are_hadrons()) left += moving;
    double mt2[2];
    for (int side = 0; side < 2; ++side) {
      mt2[side] = beams_.is_hadron(side) ? remnants_[side].share(recoils[side], remnant_kt, rng)
                                         : light_cone(moving, 0) * light_cone(moving, 1);
    }
    // Two bodies share what is left along the beams.
    double const room = light_cone(left, 0) * light_cone(left, 1);
    double const excess = room - mt2[0] - mt2[1],
                 discriminant = square(excess) - 4 * mt2[0] * mt2[1];
    if (!(light_cone(left, 0) > 0 && excess > 0 && discriminant > 0)) return false;
    for (int side = 0; side < 2; ++side) {
      forward_[side] =
          (excess + 2 * mt2[side] + std::sqrt(discriminant)) / (2 * light_cone(left, 1 - side));
      if (beams_.is_hadron(side)) continue;
      double const stretch = forward_[side] / light_cone(moving, side);
      boost_ = side == 0 ? stretch : 1 / stretch;
    }
    return true;
  }

  WS_INLINE int write_lines(physics::Particle* lines) const {
    int count = 0;
    for (int side = 0; side < 2; ++side) lines[count++] = beam_line(side);
    for (int i = 0; i < size_; ++i) {
      System const& system = systems_[i];
      for (std::size_t j = 2; j < system.lines.size(); ++j) {
        physics::Particle line = system.lines[j];
        if (takes_recoil(line)) line.momentum = boosted(system.moved(line.momentum));
        if (parent_resonance(line) < 0) line.mother1 = 1, line.mother2 = 2;
        line.colour = links_.follow(system.tag(line.colour));
        line.anticolour = system.tag(line.anticolour);
        lines[count++] = line;
      }
    }
    for (int side = 0; side < 2; ++side) {
      for (int i = 0; i < remnants_[side].size(); ++i) {
        physics::Particle line = remnants_[side].line(i, side, forward_[side]);
        line.colour = links_.follow(line.colour);
        lines[count++] = line;
      }
    }
    return count;
  }

  WS_INLINE physics::FourVector boosted(physics::FourVector const& p) const {
    if (beams_.are_hadrons()) return p;
    double const plus = light_cone(p, 0) * boost_, minus = light_cone(p, 1) / boost_;
    return {(plus + minus) / 2, p.x, p.y, (plus - minus) / 2};
  }

  CompletionModel const& model_;
  physics::Beams const& beams_;
  Span<System> systems_;
  int size_ = 1;
  std::int32_t last_tag_ = 0;
  Remnant remnants_[2];
  ColourLinks links_;
  /// Each remnant's light-cone momentum along its beam.
  double forward_[2] = {};
  /// With a lepton beam: the factor on E + pz of the partons.
  double boost_ = 1;
};

}  // namespace wellspring::hadrons
