#pragma once

#include "wellspring/physics/detail/massive_maps.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/shower/detail/decayed_tops.hpp"
#include "wellspring/shower/detail/merging.hpp"

namespace wellspring::shower {

inline constexpr int no_parton = -1;

WS_INLINE bool is_top(int id) { return physics::pdg::magnitude(id) == physics::pdg::top; }

/// Of an event with a valid structure.
WS_INLINE bool is_from_top(Span<physics::Particle const> lines, int line) {
  while ((line = parent_resonance(lines[line])) >= 0) {
    if (is_top(lines[line].id)) return true;
  }
  return false;
}

/// Whether the merging scale applies to a line: it does not to tops and their products.
WS_INLINE bool is_jet(Span<physics::Particle const> lines, int line) {
  int const id = lines[line].id;
  return lines[line].status == physics::Status::outgoing && physics::pdg::is_parton(id) &&
         !is_top(id) && !is_from_top(lines, line);
}

/// The squared separation that is compared with the merging scale, in GeV^2. With hadron beams it
/// is the least of each parton's pT and each pair's min(pT) dR. With lepton beams it is the least
/// Durham kT in the partons' rest frame.
WS_HOST_DEVICE inline double separation2(physics::FourVector const* partons, int count,
                                         bool hadronic) {
  physics::FourVector total{};
  for (int i = 0; i < count; ++i) total += partons[i];
  double const total_mass = mass(total);
  double least = infinity;
  for (int i = 0; i < count; ++i) {
    physics::FourVector const& p = partons[i];
    if (hadronic) least = smaller(least, pt2(p));
    for (int j = 0; j < i; ++j) {
      physics::FourVector const& q = partons[j];
      if (hadronic) {
        double const dy = std::log((p.e + p.z) * (q.e - q.z) / ((p.e - p.z) * (q.e + q.z))) / 2;
        double const dphi = std::atan2(p.x * q.y - p.y * q.x, p.x * q.x + p.y * q.y);
        least = smaller(least, smaller(pt2(p), pt2(q)) * (square(dy) + square(dphi)));
      } else {
        physics::FourVector const a = boost_to_rest(p, total, total_mass);
        physics::FourVector const b = boost_to_rest(q, total, total_mass);
        double const cosine = dot3(a, b) / (norm3(a) * norm3(b));
        least = smaller(least, 2 * square(smaller(a.e, b.e)) * (1 - cosine));
      }
    }
  }
  return least;
}

/// A hard event or one of the states in its history. Energies are positive. Its partons are
/// massless, but for a top pair, which stands for its products if it has decayed.
struct PartonState {
  static constexpr int capacity = 4 + max_merged_jets;

  /// The incoming ones first.
  physics::FourVector momenta[capacity];
  /// Two leptons, a stable boson and nothing, or beside tops nothing. With lepton beams, those.
  physics::FourVector colourless[2];
  /// The squared masses of the top and the antitop in this event; 0 without them.
  double top_mass2[2];
  int colourless_ids[2];
  std::int8_t flavours[capacity];
  /// The parton at the other end of each side's colour line, as in a Slot.
  std::int8_t partners[capacity][2];
  std::int8_t size;
  /// 2 for hadron beams, and 0 for leptons.
  std::int8_t incoming;

  WS_INLINE bool is_incoming(int i) const { return i < incoming; }
  WS_INLINE bool is_gluon(int i) const { return flavours[i] == physics::pdg::gluon; }
  WS_INLINE bool has_tops() const { return top_mass2[0] > 0; }
  WS_INLINE double mass2_of(int i) const {
    return is_top(flavours[i]) ? top_mass2[flavours[i] > 0 ? 0 : 1] : 0;
  }
  WS_INLINE int further_jets() const { return size - (has_tops() ? 4 : 2); }
  /// The power of alpha_s in the squared amplitude without further jets.
  WS_INLINE int born_order() const { return has_tops() ? 2 : 0; }

  WS_INLINE double separation2() const {
    physics::FourVector jets[capacity];
    int count = 0;
    for (int i = int{incoming}; i < size; ++i) {
      if (!is_top(flavours[i])) jets[count++] = momenta[i];
    }
    return shower::separation2(jets, count, incoming > 0);
  }

  /// The W, Z or photon.
  WS_INLINE physics::FourVector boson() const {
    if (incoming > 0) return colourless[0] + colourless[1];
    physics::FourVector sum{};
    for (int i = 0; i < size; ++i) sum += momenta[i];
    return sum;
  }

  WS_INLINE void join(int parton, int side, int other) {
    partners[parton][side] = static_cast<std::int8_t>(other);
    partners[other][1 - side] = static_cast<std::int8_t>(parton);
  }

  /// The last parton takes its place. No other may be its partner.
  WS_INLINE void remove(int parton) {
    int const last = int{--size};
    if (parton == last) return;
    momenta[parton] = momenta[last];
    flavours[parton] = flavours[last];
    for (int side = 0; side < 2; ++side) {
      partners[parton][side] = no_parton;
      if (partners[last][side] != no_parton) join(parton, side, partners[last][side]);
    }
  }

  /// Of an event with a valid structure and colour flow. False if it is no process that can be
  /// merged.
  WS_HOST_DEVICE bool load(Span<physics::Particle const> lines, bool hadronic) {
    namespace pdg = physics::pdg;
    int line_of[capacity];
    int others = 0, tops = 0;
    *this = {};
    incoming = hadronic ? 2 : 0;
    double lost_energy = 0;
    for (int i = 0; i < static_cast<int>(lines.size()); ++i) {
      physics::Particle const& line = lines[i];
      bool const is_parton = pdg::is_parton(line.id);
      if (i < 2 && (is_parton != hadronic || is_top(line.id))) return false;
      bool const has_decayed = line.status == physics::Status::resonance;
      if ((has_decayed && !is_top(line.id)) || is_from_top(lines, i)) continue;
      if (is_parton) {
        if (size == capacity || (hadronic && parent_resonance(line) >= 0)) return false;
        if (is_top(line.id)) {
          top_mass2[line.id > 0 ? 0 : 1] = has_decayed ? mass2(line.momentum) : square(line.mass);
          ++tops;
        }
        line_of[size] = i;
        flavours[size] = static_cast<std::int8_t>(line.id);
        momenta[size] = put_on_shell(line.momentum, mass2_of(size));
        if (i >= 2) lost_energy += line.momentum.e - momenta[size].e;
        ++size;
      } else if (hadronic || line.id != pdg::photon) {  // lepton beams may have radiated
        if (others == 2) return false;
        colourless[others] = line.momentum;
        colourless_ids[others++] = line.id;
      }
    }
    for (int i = 0; i < incoming; ++i) {
      momenta[i] = (1 - lost_energy / (2 * momenta[i].e)) * momenta[i];
    }
    for (int i = 0; i < size; ++i) partners[i][0] = partners[i][1] = no_parton;
    for (int i = 0; i < size; ++i) {
      std::int32_t const tag = hard_tag(lines, line_of[i], 0);
      for (int j = 0; j < size && tag != 0; ++j) {
        if (hard_tag(lines, line_of[j], 1) == tag) join(i, 0, j);
      }
    }
    if (!is_connected()) return false;
    if (tops > 0) return tops == 2 && others == 0 && top_mass2[0] > 0 && top_mass2[1] > 0;
    if (size < 2 || others == 0) return false;
    return others == 1 ? pdg::is_weak_boson(colourless_ids[0])
                       : pdg::is_lepton(colourless_ids[0]) && pdg::is_lepton(colourless_ids[1]);
  }

  /// Whether each parton has the colour lines that its flavour needs, and no others. A valid colour
  /// flow may still join a top's products to the rest in other ways.
  WS_INLINE bool is_connected() const {
    for (int i = 0; i < size; ++i) {
      int const own_side = (flavours[i] > 0) != is_incoming(i) ? 0 : 1;
      if (partners[i][own_side] == no_parton) return false;
      if ((partners[i][1 - own_side] != no_parton) != is_gluon(i)) return false;
    }
    return true;
  }

  /// How many lines `store` writes.
  WS_INLINE int line_count() const { return size + (incoming == 0 ? 2 : has_tops() ? 0 : 1); }

  /// As an event for a trial shower, which needs no more of the colourless particles than their
  /// sum.
  WS_HOST_DEVICE void store(physics::Particle* lines) const {
    using physics::Status;
    physics::FourVector rest{};
    for (int i = 0; i < size; ++i) {
      int const colour = partners[i][0] != no_parton ? 1 + i : 0, anticolour = 1 + partners[i][1];
      bool const is_in = is_incoming(i);
      rest += is_in ? momenta[i] : -momenta[i];
      lines[i + 2 - incoming] = {.momentum = momenta[i],
                                 .mass = std::sqrt(mass2_of(i)),
                                 .id = int{flavours[i]},
                                 .colour = is_in ? anticolour : colour,
                                 .anticolour = is_in ? colour : anticolour,
                                 .status = is_in ? Status::incoming : Status::outgoing};
    }
    if (has_tops()) return;
    if (incoming > 0) {
      lines[size] = {.momentum = rest, .mass = mass(rest), .id = physics::pdg::z};
      return;
    }
    for (int i = 0; i < 2; ++i) {
      lines[i] = {.momentum = -0.5 * rest,
                  .mass = mass(rest) / 2,
                  .id = colourless_ids[i],
                  .status = Status::incoming};
    }
  }
};

}  // namespace wellspring::shower
