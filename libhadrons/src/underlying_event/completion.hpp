#pragma once

#include "underlying_event/system.hpp"

// Joins a hard event, its further scatters and the beam remnants into one event.
namespace wellspring::hadrons {

struct CompletionModel {
  ScatterModel scatters;
  /// In GeV: the width of px and py for the hard process.
  double intrinsic_kt = 0;
};

/// A pointer, as an element of a Buffer.
struct SystemLink {
  System* system;

  WS_INLINE System& operator*() const { return *system; }
  WS_INLINE System* operator->() const { return system; }
};

/// Room for the work on some events. As local arrays, a GPU would reserve it for all its threads.
struct CompletionRoom {
  /// An event needs a slot for each further scatter, and this many more.
  static constexpr std::size_t further_slots = 3;
  /// Each beam has one; the rest keeps their hash table sparse.
  static constexpr std::size_t links_a_slot = 4;

  /// One for each slot. The next two have one for each beam.
  Span<SystemLink> systems;
  Span<Remnant::Parton> partons;
  Span<TagPair> octets, links;

  WS_INLINE CompletionRoom part(std::size_t first, std::size_t slots) const {
    return {systems.subspan(first, slots), partons.subspan(2 * first, 2 * slots),
            octets.subspan(2 * first, 2 * slots),
            links.subspan(links_a_slot * first, links_a_slot * slots)};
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

  WS_INLINE Completion(CompletionModel const& model, System& hard, CompletionRoom const& room)
      : model_{model},
        beams_{model.scatters.beams},
        systems_{room.systems},
        remnants_{room.remnant(0), room.remnant(1)},
        links_{room.links} {
    systems_[0] = {&hard};
  }

  /// Keeps them in falling pT.
  WS_INLINE void add_scatter(System& scatter) {
    int at = size_++;
    for (; at > 1 && systems_[at - 1]->pt < scatter.pt; --at) systems_[at] = systems_[at - 1];
    systems_[at] = {&scatter};
  }

  WS_INLINE int scatter_count() const { return size_ - 1; }

  /// Writes the beams and the remnants, and gives each system that is kept its `target`. Returns
  /// the number of lines; 0 if the beams have no room for their remnants.
  WS_INLINE int write(physics::Particle* lines, Rng& rng) {
    constexpr int tries_with_scatters = 3, tries_alone = 200;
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
    if (!beams_.is_hadron(side)) return systems_[0]->incoming(side);
    double const energy = beams_.energy[side];
    return {.momentum = {energy, 0, 0, side == 0 ? energy : -energy},
            .id = beams_.id[side],
            .status = physics::Status::incoming};
  }

  /// A hadron can give a photon, a gluon or a quark lighter than the top.
  WS_INLINE bool is_supported() const {
    namespace pdg = physics::pdg;
    bool fits = systems_[0]->lines.size() > 2;
    for (int side = 0; side < 2 && fits; ++side) {
      System::Leg const& line = systems_[0]->legs[side];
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
    // Scatters leave a remnant this share of its beam. With much less, few of its draws would fit.
    constexpr double reserve = 0.005;
    System::Leg const* const hard = systems_[0]->legs;
    double left[2] = {1 - reserve - hard[0].fraction, 1 - reserve - hard[1].fraction};
    int kept = 1;
    for (int i = 1; i < size_; ++i) {
      double const x[2] = {systems_[i]->legs[0].fraction, systems_[i]->legs[1].fraction};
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
      systems_[i]->tag_offset = last_tag_;
      last_tag_ += systems_[i]->largest_tag;
    }
  }

  WS_INLINE void draw_remnants(Rng& rng) {
    links_.clear();
    for (int side = 0; side < 2; ++side) {
      Remnant& remnant = remnants_[side];
      remnant.start(beams_.id[side], last_tag_ + side * (size_ + 2));
      if (!beams_.is_hadron(side)) continue;
      for (int i = 0; i < size_; ++i) {
        System const& system = *systems_[i];
        System::Leg const& leg = system.legs[side];
        remnant.remove(leg.id, system.tag(leg.colour), system.tag(leg.anticolour), leg.fraction,
                       leg.valence_probability, rng);
      }
      remnant.close(links_, rng);
    }
  }

  /// Only a gluon whose anticolour comes straight from a beam can become one.
  WS_INLINE bool has_singlet_gluon() const {
    for (int i = 0; i < size_; ++i) {
      System const& system = *systems_[i];
      for (System::Leg const& leg : system.legs) {
        if (leg.gluon_colour == 0) continue;
        if (links_.follow(system.tag(leg.gluon_colour)) == system.tag(leg.anticolour)) return true;
      }
    }
    return false;
  }

  /// In GeV. Softer and lighter systems get less, as in Pythia 8 (arXiv:2203.11601).
  WS_INLINE double kt_width(int system) const {
    constexpr double half_scale = 1.5, half_mass = 1, soft_share = 0.5;
    double const pt = systems_[system]->pt, mass = systems_[system]->mass;
    double const share = system == 0 ? 1 : (soft_share * half_scale + pt) / (half_scale + pt);
    return model_.intrinsic_kt * share * mass / (mass + half_mass);
  }

  WS_INLINE bool draw_momenta(double kt_factor, Rng& rng) {
    // The remnants' own, in GeV.
    double const remnant_kt = 0.4 * kt_factor;
    physics::FourVector left = beam_line(0).momentum + beam_line(1).momentum;
    physics::FourVector moving{};
    TransverseVector recoils[2];
    for (int i = 0; i < size_; ++i) {
      System& system = *systems_[i];
      moving = system.moving;
      left -= system.outgoing;
      double const width = kt_factor * kt_width(i);
      system.legs[0].slope = system.legs[1].slope = {};
      for (int side = 0; side < 2; ++side) {
        if (!beams_.is_hadron(side)) continue;
        TransverseVector const kt = TransverseVector::draw(width, rng);
        int const lever = beams_.are_hadrons() ? side : 1 - side;
        double const along = light_cone(system.moved(moving), lever);
        if (!(along > 0)) return false;
        system.legs[lever].slope = {kt.x / along, kt.y / along};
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
      systems_[0]->boost = side == 0 ? stretch : 1 / stretch;
    }
    return true;
  }

  WS_INLINE int write_lines(physics::Particle* lines) const {
    int count = 0;
    for (int side = 0; side < 2; ++side) lines[count++] = beam_line(side);
    for (int i = 0; i < size_; ++i) {
      System& system = *systems_[i];
      for (System::Leg& leg : system.legs)
        leg.joined_colour = links_.follow(system.tag(leg.colour));
      system.target = lines + count;
      count += static_cast<int>(system.lines.size()) - 2;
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

  CompletionModel const& model_;
  physics::Beams const& beams_;
  Span<SystemLink> systems_;
  int size_ = 1;
  std::int32_t last_tag_ = 0;
  Remnant remnants_[2];
  ColourLinks links_;
  /// Each remnant's light-cone momentum along its beam.
  double forward_[2] = {};
};

}  // namespace wellspring::hadrons
