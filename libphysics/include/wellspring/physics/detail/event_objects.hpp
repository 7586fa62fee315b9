#pragma once

#include <cmath>
#include <limits>

#include "wellspring/physics/beams.hpp"
#include "wellspring/physics/clustering.hpp"
#include "wellspring/physics/detail/instruction.hpp"
#include "wellspring/physics/event.hpp"
#include "wellspring/physics/particle_table.hpp"

namespace wellspring::physics {

/// The value of an observable that an event lacks.
inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// How jets and leptons are made of an event's particles.
struct ObjectDefinitions {
  Beams beams;
  JetAlgorithm jet_algorithm = JetAlgorithm::anti_kt;
  /// With 0, each particle is a jet.
  double jet_radius = 0;
  /// The minimum pT, and the maximum |eta| and |y|.
  double jet_pt = 0, jet_eta = infinity, jet_rapidity = infinity;
  /// The radius within which a lepton takes up photons.
  double lepton_dressing = 0;
};

/// What a warp notes of each entry of a large event, to spare searches through all of them.
struct EntryNote {
  /// The first place from this one on that may hold a prompt lepton or photon, top, W or Z.
  int next_prompt;
  /// Whether a daughter has its number.
  bool has_copy;
};

/// The collections of one event. A particle's place is its index among the entries, and a jet's is
/// its rank plus `first_jet`.
class EventObjects {
 public:
  static constexpr int none = -1, first_jet = 1 << 30;

  /// `entries` start with the two incoming ones. `space` has a cluster for each of the others, or
  /// two if the program says so.
  WS_INLINE EventObjects(ObjectDefinitions const& definitions, Span<Particle const> entries,
                         Span<Cluster> space)
      : definitions_{definitions},
        entries_{entries.data()},
        size_{static_cast<int>(entries.size())},
        space_{space.data()},
        prompt_end_{size_ > few_entries ? find_prompt_end(entries_, size_) : size_} {}

  /// For the threads of a warp, which each hold a copy. `notes` has room for one more than the
  /// entries.
  WS_INLINE EventObjects(ObjectDefinitions const& definitions, Span<Particle const> entries,
                         Span<Cluster> space, Warp warp, EntryNote* notes)
      : definitions_{definitions},
        entries_{entries.data()},
        size_{static_cast<int>(entries.size())},
        space_{space.data()},
        prompt_end_{size_},
        notes_{notes} {
    int next = size_;
    for (int first = size_ - size_ % warp.size(); first >= 0; first -= warp.size()) {
      int const place = first + warp.rank();
      std::uint32_t const found =
          warp.ballot(place >= 2 && place < size_ && may_be_prompt(entries_, size_, place));
      std::uint32_t const ahead = found >> warp.rank();
      if (place <= size_) notes[place] = {ahead != 0 ? place + lowest_bit(ahead) : next, false};
      if (found != 0) next = first + lowest_bit(found);
    }
    warp.sync();
    for (int place = 2 + warp.rank(); place < size_; place += warp.size()) {
      int const mother = entries_[place].mother1 - 1;
      if (mother >= 0 && mother < size_ && id(mother) == id(place)) notes[mother].has_copy = true;
    }
    warp.sync();
  }

  WS_INLINE Beams const& beams() const { return definitions_.beams; }
  WS_INLINE FourVector beam(int index) const {
    if (index >= lepton_beam) {
      if (beams().is_hadron(0) == beams().is_hadron(1)) return absent();
      index = beams().is_hadron(0) == (index == hadron_beam) ? 0 : 1;
    }
    double const energy = index == 0 ? beams().energy[0] : beams().energy[1];
    return {energy, 0, 0, index == 0 ? energy : -energy};
  }
  WS_INLINE FourVector in_beam_frame(FourVector const& p) const {
    if (beams().energy[0] == beams().energy[1]) return p;
    return boost_to_rest(p, beam(0) + beam(1), beams().sqrt_s());
  }
  WS_INLINE FourVector incoming() const {
    return size_ < 2 ? absent() : entries_[0].momentum + entries_[1].momentum;
  }
  WS_INLINE static FourVector absent() { return {undefined, undefined, undefined, undefined}; }

  /// The place of the source's next member after `place`, which starts as `none`.
  WS_INLINE int next(Source source, int place) const {
    int const end = end_of(source);
    while ((place = candidate_from(source, place + 1)) < end) {
      if (has_member(source, place)) return place;
    }
    return none;
  }

  /// Calls `visit(place)` in all threads of a warp at once, until they have had each member of the
  /// source in its order. A thread that has no member in a call gets `none`.
  template <class Visit>
  WS_INLINE void share_out(Source source, Warp warp, Visit const& visit) const {
    int const end = end_of(source);
    for (int first = 0; first < end && (first = candidate_from(source, first)) < end;
         first += warp.size()) {
      int const place = first + warp.rank();
      bool const is_member = place < end && has_member(source, place);
      if (warp.ballot(is_member) != 0) visit(is_member ? place : none);
    }
  }

  WS_INLINE FourVector momentum(Source source, int place) const {
    if (place >= first_jet) return jets_[place - first_jet].momentum;
    return source == Source::leptons ? dressed(place) : entries_[place].momentum;
  }

  WS_INLINE int id(int place) const { return entries_[place].id; }
  WS_INLINE FourVector jet(int rank) const { return jets_[rank].momentum; }
  WS_INLINE int jet_count() const { return jet_count_; }

  /// Whether a particle or jet is in the source. A photon is in the lepton that it dresses.
  WS_INLINE bool contains(Source source, int place) const {
    if ((source >= Source::jets) != (place >= first_jet)) return false;
    return has_member(source, place) ||
           (source == Source::leptons && dressed_lepton(place) != none);
  }

  /// The first W or Z, stable or not; else the sum of the leptons and neutrinos, if there are two.
  WS_INLINE FourVector boson() const {
    FourVector leptons{};
    int count = 0;
    for (int place = prompt_from(2); place < prompt_end_; place = prompt_from(place + 1)) {
      Particle const& particle = entries_[place];
      if (pdg::is_weak_boson(particle.id)) return particle.momentum;
      if (!pdg::is_lepton(particle.id) || !is_final(particle) || !is_prompt(particle)) continue;
      leptons += dressed(place);
      ++count;
    }
    return count == 2 ? leptons : absent();
  }

  /// The most energetic prompt lepton or neutrino with the family and lepton number of the lepton
  /// beam, if the other is of hadrons.
  WS_NOINLINE static FourVector scattered_lepton(EventObjects event) {
    Beams const& beams = event.beams();
    FourVector found = absent();
    if (beams.is_hadron(0) == beams.is_hadron(1)) return found;
    auto const family = [](int id) { return (id + (id > 0 ? 1 : -1)) / 2; };
    int const wanted = family(beams.is_hadron(0) ? beams.id[1] : beams.id[0]);
    for (int place = event.prompt_from(2); place < event.prompt_end_;
         place = event.prompt_from(place + 1)) {
      Particle const& lepton = event.entries_[place];
      if (!pdg::is_lepton(lepton.id) || family(lepton.id) != wanted) continue;
      if (!is_final(lepton) || !event.is_prompt(lepton)) continue;
      FourVector const p = event.dressed(place);
      if (!(p.e <= found.e)) found = p;
    }
    return found;
  }

  WS_INLINE void clear() { gathered_ = 0; }
  WS_INLINE void gather(FourVector const& p) { space_[gathered_++].momentum = p; }
  /// Adds the momenta of those threads of a warp that have one.
  WS_INLINE void gather(Warp warp, bool has_one, FourVector const& p) {
    int const place = take_place(warp, has_one, gathered_);
    if (has_one) space_[place].momentum = p;
  }
  WS_INLINE Span<Cluster> gathered() const { return {space_, static_cast<std::size_t>(gathered_)}; }

  /// Makes the jets of what is gathered. With `apart`, they leave the first half of the space free.
  WS_INLINE void cluster(bool apart) {
    Span<Cluster> found = gathered();
    if (definitions_.jet_radius > 0) {
      found = cluster_jets(found, definitions_.jet_algorithm, definitions_.jet_radius);
    } else {
      sort_by_pt(found);
    }
    keep_jets(found, apart, OneThread{});
  }
  WS_INLINE void cluster(bool apart, Warp warp, detail::SiteColumns const& sites) {
    int const found =
        detail::cluster_many(gathered(), {definitions_.jet_algorithm, definitions_.jet_radius},
                             definitions_.jet_pt, warp, sites);
    keep_jets(gathered().subspan(0, found), apart, warp);
  }

 private:
  /// The minimum pT in GeV of a b quark or hadron that tags a jet.
  static constexpr double b_tag_pt = 5;
  /// In an event with no more than this, `prompt_end_` is not worth finding.
  static constexpr int few_entries = 64;

  template <class Group>
  WS_INLINE void keep_jets(Span<Cluster> found, bool apart, Group group) {
    jets_ = apart ? space_ + larger(size_ - 2, 0) : found.data();
    jet_count_ = 0;
    for (Cluster const& jet : found) {
      FourVector const p = jet.momentum;
      if (pt2(p) < square(definitions_.jet_pt)) break;
      if (!is_central(p)) continue;
      group.sync();
      if (group.rank() == 0) jets_[jet_count_].momentum = p;
      ++jet_count_;
    }
    group.sync();
  }

  WS_INLINE static bool is_of_prompt(Source source) {
    return source >= Source::leptons && source <= Source::tops;
  }
  WS_INLINE int prompt_from(int place) const {
    return notes_ != nullptr ? notes_[place].next_prompt : place;
  }
  /// The first place from `place` on where the source may have a member.
  WS_INLINE int candidate_from(Source source, int place) const {
    place = larger(place, source >= Source::jets ? first_jet + 0 : 2);
    return is_of_prompt(source) ? prompt_from(place) : place;
  }
  WS_INLINE int end_of(Source source) const {
    if (source >= Source::jets) return first_jet + jet_count_;
    return is_of_prompt(source) ? prompt_end_ : size_;
  }

  WS_INLINE static bool is_final(Particle const& particle) {
    return particle.status == Status::outgoing;
  }
  /// A W, Z or Higgs boson that was left undecayed is neither visible nor invisible.
  WS_INLINE static bool is_heavy_boson(int id) {
    return pdg::is_weak_boson(id) || id == pdg::higgs;
  }
  WS_INLINE static bool is_visible(int id) {
    if (pdg::is_parton(id) || id == pdg::photon || pdg::is_hadron(id)) return true;
    return !is_heavy_boson(id) && pdg::any_three_charge(id) != 0;
  }

  /// Whether it comes from no hadron's decay.
  WS_INLINE bool is_prompt(Particle const& particle) const {
    return particle.mother1 <= 2 || !descends_from_hadron(entries_, size_, particle.mother1);
  }

  /// The count of steps ends a cycle in a damaged record.
  WS_NOINLINE static bool descends_from_hadron(Particle const* entries, int size, int mother) {
    for (int step = 0; mother > 2 && mother <= size && step < size; ++step) {
      if (pdg::is_hadron(entries[mother - 1].id)) return true;
      mother = entries[mother - 1].mother1;
    }
    return false;
  }

  WS_INLINE static bool may_be_prompt(Particle const* entries, int size, int place) {
    int const id = entries[place].id;
    if (pdg::is_weak_boson(id) || id == pdg::top || id == -pdg::top) return true;
    return (pdg::is_lepton(id) || id == pdg::photon) &&
           !descends_from_hadron(entries, size, entries[place].mother1);
  }

  WS_NOINLINE static int find_prompt_end(Particle const* entries, int size) {
    int end = size;
    while (end > 2 && !may_be_prompt(entries, size, end - 1)) --end;
    return end;
  }

  WS_INLINE bool is_bare_lepton(Particle const& particle) const {
    return pdg::is_charged_lepton(particle.id) && is_final(particle) && is_prompt(particle);
  }
  WS_INLINE bool is_prompt_photon(Particle const& particle) const {
    return particle.id == pdg::photon && is_final(particle) && is_prompt(particle);
  }

  /// It settles the commonest cases itself, without a call.
  WS_INLINE bool has_member(Source source, int place) const {
    if (source == Source::jets) return true;
    if (source == Source::leptons || source == Source::bare_leptons) {
      return is_bare_lepton(entries_[place]);
    }
    if (source == Source::hadronic && pdg::is_parton(id(place))) return is_final(entries_[place]);
    return has_rarer_member(*this, source, place);
  }

  /// These three are not inlined, to keep kernels small. They take a copy, since an object whose
  /// address a call needs must live in memory, and not in registers.
  WS_NOINLINE static bool has_rarer_member(EventObjects event, Source source, int place) {
    if (source == Source::bjets) return event.is_b_jet(place - first_jet);
    Particle const& particle = event.entries_[place];
    int const id = particle.id;
    switch (source) {
      case Source::partons:
        return is_final(particle) && pdg::is_parton(id);
      case Source::hadronic:
        return is_final(particle) && !pdg::is_neutrino(id) &&
               (pdg::is_hadron(id) || !event.is_prompt(particle));
      case Source::visible:
        return is_final(particle) && is_visible(id);
      case Source::invisible:
        return is_final(particle) && !is_visible(id) && !is_heavy_boson(id);
      case Source::charged:
        return is_final(particle) && pdg::any_three_charge(id) != 0;
      case Source::neutrinos:
        return pdg::is_neutrino(id) && is_final(particle) && event.is_prompt(particle);
      case Source::photons:
        return event.is_prompt_photon(particle) && event.dressed_lepton(place) == none;
      case Source::tops:
        return (id == pdg::top || id == -pdg::top) && event.is_last_copy(place);
      case Source::b_hadrons:
        return event.is_last_with_flavour(place, pdg::bottom);
      case Source::c_hadrons:
        return !pdg::has_quark(id, pdg::bottom) && event.is_last_with_flavour(place, pdg::charm);
      case Source::entries:
        return particle.status != Status::incoming;
      case Source::last_copies:
        return event.is_last_copy(place);
      default:
        return is_final(particle);
    }
  }

  WS_NOINLINE static int nearest_lepton(EventObjects event, FourVector photon) {
    int nearest = none;
    double least = square(event.definitions_.lepton_dressing);
    for (int place = event.prompt_from(2); place < event.prompt_end_;
         place = event.prompt_from(place + 1)) {
      if (!event.is_bare_lepton(event.entries_[place])) continue;
      FourVector const lepton = event.entries_[place].momentum;
      double const distance = square(pseudorapidity(lepton) - pseudorapidity(photon)) +
                              square(azimuth_distance(azimuth(lepton), azimuth(photon)));
      if (!(distance < least)) continue;
      least = distance;
      nearest = place;
    }
    return nearest;
  }

  WS_NOINLINE static FourVector with_photons(EventObjects event, int lepton) {
    FourVector sum = event.entries_[lepton].momentum;
    for (int place = event.prompt_from(2); place < event.prompt_end_;
         place = event.prompt_from(place + 1)) {
      if (event.dressed_lepton(place) == lepton) sum += event.entries_[place].momentum;
    }
    return sum;
  }

  /// The place of the lepton that a particle dresses.
  WS_INLINE int dressed_lepton(int place) const {
    return is_prompt_photon(entries_[place]) ? nearest_lepton(*this, entries_[place].momentum)
                                             : none;
  }
  WS_INLINE FourVector dressed(int place) const {
    return definitions_.lepton_dressing > 0 ? with_photons(*this, place) : entries_[place].momentum;
  }

  WS_INLINE bool is_last_copy(int place) const {
    if (entries_[place].status != Status::resonance) return is_final(entries_[place]);
    if (notes_ != nullptr) return !notes_[place].has_copy;
    for (int other = 2; other < size_; ++other) {
      if (entries_[other].mother1 == place + 1 && entries_[other].id == id(place)) return false;
    }
    return true;
  }

  /// Whether it is a hadron with open flavour that none of its daughters keeps.
  WS_INLINE bool is_last_with_flavour(int place, int quark) const {
    auto const has_flavour = [quark](int id) {
      pdg::QuarkDigits const quarks = pdg::quark_digits(id);
      bool const is_hidden = quarks.first == 0 && quarks.second == quarks.third;
      return pdg::is_hadron(id) && pdg::has_quark(id, quark) && !is_hidden;
    };
    if (!has_flavour(id(place))) return false;
    for (int other = 2; other < size_; ++other) {
      if (entries_[other].mother1 == place + 1 && has_flavour(id(other))) return false;
    }
    return true;
  }

  /// Whether it is the nearest jet, within the radius, to a final b quark or to a b hadron.
  WS_INLINE bool is_b_jet(int rank) const {
    for (int place = 2; place < size_; ++place) {
      Particle const& b = entries_[place];
      bool const is_quark = (b.id == pdg::bottom || b.id == -pdg::bottom) && is_final(b);
      if (!is_quark && !(pdg::is_hadron(b.id) && pdg::has_quark(b.id, pdg::bottom))) continue;
      if (pt2(b.momentum) < square(b_tag_pt)) continue;
      int nearest = none;
      double least = square(definitions_.jet_radius);
      for (int i = 0; i < jet_count_; ++i) {
        FourVector const jet = jets_[i].momentum;
        double const distance = square(rapidity(jet) - rapidity(b.momentum)) +
                                square(azimuth_distance(azimuth(jet), azimuth(b.momentum)));
        if (!(distance <= least)) continue;
        least = distance;
        nearest = i;
      }
      if (nearest == rank) return true;
    }
    return false;
  }

  WS_INLINE bool is_central(FourVector const& p) const {
    double const eta = definitions_.jet_eta, y = definitions_.jet_rapidity;
    return (eta == infinity || std::abs(pseudorapidity(p)) < eta) &&
           (y == infinity || std::abs(rapidity(p)) < y);
  }

  WS_INLINE static void sort_by_pt(Span<Cluster> jets) {
    for (std::size_t i = 1; i < jets.size(); ++i) {
      FourVector const p = jets[i].momentum;
      std::size_t place = i;
      for (; place > 0 && pt2(jets[place - 1].momentum) < pt2(p); --place) {
        jets[place].momentum = jets[place - 1].momentum;
      }
      jets[place].momentum = p;
    }
  }

  ObjectDefinitions const& definitions_;
  Particle const* entries_;
  int size_;
  int gathered_ = 0;
  Cluster* space_;
  Cluster* jets_ = nullptr;
  int jet_count_ = 0;
  /// No prompt lepton or photon, top, W or Z has this place or a later one. Hadrons come last, and
  /// are most of an event.
  int prompt_end_;
  /// Null where one thread has the event.
  EntryNote const* notes_ = nullptr;
};

}  // namespace wellspring::physics
