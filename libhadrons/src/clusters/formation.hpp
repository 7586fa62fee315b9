#pragma once

#include "clusters/cluster.hpp"
#include "clusters/event_threads.hpp"
#include "clusters/model_view.hpp"
#include "wellspring/physics/event.hpp"

// From an event's partons to its clusters, a colour singlet at a time. A group of threads shares
// each singlet's partons.
namespace wellspring::hadrons {

/// Why an event cannot be hadronised.
enum class Failure : std::uint8_t { none, foreign_parton, open_colour, too_light, too_long };
inline constexpr int failure_count = 5;

WS_INLINE bool is_final_parton(physics::Particle const& line) {
  return line.status == physics::Status::outgoing &&
         (line.colour != 0 || line.anticolour != 0 || physics::pdg::is_parton(line.id));
}

/// The partons of one singlet in the order of their colour lines: from a colour to an anticolour
/// through gluons, or a ring of gluons. Each lies in the `momentum` and `ends[0]` of a cluster's
/// slot, and the clusters then take their places.
class Singlet {
 public:
  /// Each line of the event has so many blocks of the random stream.
  static constexpr std::uint32_t blocks_a_line = 2;

  WS_INLINE Singlet(ClusterModelView const& model, EventThreads const& group, Cluster* slots,
                    int size, bool is_ring)
      : model_{model}, group_{group}, slots_{slots}, size_{size}, is_ring_{is_ring} {
    for (int i = group_.rank(); i < size_; i += group_.size()) total_ += slots_[i].momentum;
    total_ = sum_over_group(total_);
    mass_ = mass(total_);
  }

  /// Returns how many there are.
  WS_INLINE int make_clusters(Rng const& stream) {
    for (; size_ > 2 && constituent_sum() >= mass_; --size_) {
      group_.once([&] { absorb_softest_gluon(); });
    }
    if (size_ == 2 && (!is_ring_ || constituent_sum() >= mass_)) {
      group_.once([&] { make_one_cluster(stream); });
      return 1;
    }
    impose_masses();
    return split_gluons(stream);
  }

 private:
  WS_INLINE physics::FourVector sum_over_group(physics::FourVector const& p) const {
    return {group_.sum(p.e), group_.sum(p.x), group_.sum(p.y), group_.sum(p.z)};
  }

  WS_INLINE Rng numbers_of(int i, Rng stream) const {
    stream.skip_blocks(blocks_a_line * slots_[i].ends[0].line);
    return stream;
  }

  WS_INLINE bool is_gluon(int i) const { return is_ring_ || (i > 0 && i < size_ - 1); }
  WS_INLINE double constituent_mass(int i) const {
    return is_gluon(i) ? model_.gluon_mass : model_.constituent_mass[slots_[i].ends[0].flavour];
  }
  WS_INLINE double constituent_sum() const {
    return constituent_mass(0) + (size_ - 2) * model_.gluon_mass + constituent_mass(size_ - 1);
  }

  /// A singlet too light for its constituents cannot resolve them all.
  WS_INLINE void absorb_softest_gluon() {
    int softest = 1;
    for (int i = 2; i < size_ - 1; ++i) {
      if (dot(slots_[i].momentum, total_) < dot(slots_[softest].momentum, total_)) softest = i;
    }
    physics::FourVector const gluon = slots_[softest].momentum;
    bool const goes_back =
        dot(gluon, slots_[softest - 1].momentum) < dot(gluon, slots_[softest + 1].momentum);
    slots_[goes_back ? softest - 1 : softest + 1].momentum += gluon;
    for (; softest + 1 < size_; ++softest) slots_[softest] = slots_[softest + 1];
  }

  /// Masses would change neither its momentum nor its axis.
  WS_INLINE void make_one_cluster(Rng const& stream) {
    Cluster cluster{total_, slots_[0].momentum, mass_, {slots_[0].ends[0], slots_[1].ends[0]}};
    if (is_ring_) {
      Flavour const flavour = pick_flavour(model_.gluon_flavours, numbers_of(0, stream).uniform());
      for (End& end : cluster.ends) end = {flavour, Origin::soft, end.line};
    }
    slots_[0] = cluster;
  }

  /// Scales the three-momenta in the rest frame by one factor, which Newton's method finds.
  WS_INLINE void impose_masses() {
    for (int i = group_.rank(); i < size_; i += group_.size()) {
      slots_[i].momentum = boost_to_rest(slots_[i].momentum, total_, mass_);
      slots_[i].mass = dot3(slots_[i].momentum, slots_[i].momentum);
    }
    constexpr int most_steps = 60;
    double scale = 1;
    for (int step = 0; step < most_steps; ++step) {
      double energies = 0, slope = 0;
      for (int i = group_.rank(); i < size_; i += group_.size()) {
        double const p2 = slots_[i].mass;
        double const energy = std::sqrt(square(scale) * p2 + square(constituent_mass(i)));
        energies += energy;
        slope += scale * p2 / energy;
      }
      double const excess = group_.sum(energies) - mass_;
      slope = group_.sum(slope);
      if (!(slope > 0)) break;
      scale -= excess / slope;
      if (std::abs(excess) < 1e-8 * mass_) break;  // The step just taken has squared that error.
    }
    physics::FourVector sum{};
    EventThreads::Found hardest{infinity, 0};
    for (int i = group_.rank(); i < size_; i += group_.size()) {
      physics::FourVector const p = on_shell(scale * slots_[i].momentum, constituent_mass(i));
      sum += slots_[i].momentum = boost_from_rest(p, total_, mass_);
      double const softness = 1 / slots_[i].momentum.e;
      if (softness < hardest.value) hardest = {softness, i};
    }
    physics::FourVector const rounding = total_ - sum_over_group(sum);  // Of large boosts.
    hardest = group_.minimum(hardest);
    if (group_.owns(hardest.index)) slots_[hardest.index].momentum += rounding;
  }

  /// The parton keeps its colour, and puts its anticolour in `first` and `ends[1]` of the slot
  /// before its own.
  WS_INLINE void split(int i, Rng const& stream) const {
    Cluster &own = slots_[i], &before = slots_[i > 0 ? i - 1 : size_ - 1];
    physics::FourVector anticolour = own.momentum;
    if (is_gluon(i)) {
      Rng rng = numbers_of(i, stream);
      Flavour const flavour = pick_flavour(model_.gluon_flavours, rng.uniform());
      double const m = model_.constituent_mass[flavour];
      double const cosine = 2 * rng.uniform() - 1;
      physics::FourVector const p =
          breakup_momentum(model_.gluon_mass, m, m) * direction_around_z(cosine, rng);
      own.momentum =
          boost_from_rest({model_.gluon_mass / 2, p.x, p.y, p.z}, anticolour, model_.gluon_mass);
      anticolour -= own.momentum;
      own.ends[0] = {flavour, Origin::soft, own.ends[0].line};
    }
    before.first = anticolour;
    before.ends[1] = own.ends[0];
  }

  WS_INLINE int split_gluons(Rng const& stream) {
    for (int i = group_.rank(); i < size_; i += group_.size()) split(i, stream);
    group_.sync();
    int const count = is_ring_ ? size_ : size_ - 1;
    for (int i = group_.rank(); i < count; i += group_.size()) {
      Cluster& slot = slots_[i];
      physics::FourVector const sum = slot.momentum + slot.first;
      slot = {sum, slot.momentum, mass(sum), {slot.ends[0], slot.ends[1]}};
    }
    group_.sync();
    return count;
  }

  ClusterModelView const& model_;
  EventThreads const& group_;
  Cluster* slots_;
  int size_;
  bool is_ring_;
  physics::FourVector total_{};
  double mass_ = 0;
};

/// Follows the colour lines of an event. `slots` has room for each of its lines, and `scratch`
/// twice.
class ClusterFormation {
 public:
  WS_INLINE ClusterFormation(EventThreads const& group, Span<physics::Particle const> lines,
                             Cluster* slots, std::int32_t* scratch)
      : group_{group},
        lines_{lines},
        size_{static_cast<int>(lines.size())},
        slots_{slots},
        anticolours_{scratch},
        next_{scratch + size_} {}

  WS_INLINE Failure run(ClusterModelView const& model, Rng& rng) {
    count_ = 0;
    if (Failure const fault = find_partons(); fault != Failure::none) return fault;
    link_partons();
    // The gluons that the open chains leave form rings.
    int unused = partons_;
    for (int pass = 0, start = 0; pass < 2 && unused > 0;) {
      bool const is_ring = pass == 1;
      start = group_.find(start, size_, [&](int i) {
        return next_[i] != taken && (is_ring || anticolours_[i] == 0);
      });
      if (start == size_) {
        ++pass, start = 0;
        continue;
      }
      int const partons = gather(start, is_ring, unused);
      if (partons < 2) return Failure::open_colour;
      unused -= partons;
      count_ += Singlet{model, group_, slots_ + count_, partons, is_ring}.make_clusters(rng);
    }
    rng.skip_blocks(Singlet::blocks_a_line * size_);
    return Failure::none;
  }

  WS_INLINE Span<Cluster> clusters() const { return {slots_, static_cast<std::size_t>(count_)}; }
  WS_INLINE int partons() const { return partons_; }

 private:
  /// Values of `next_`: for a parton without colour, and for a line that no singlet may take.
  static constexpr int chain_end = -1, taken = -2;

  WS_INLINE Failure find_partons() {
    int partons = 0;
    for (int i = group_.rank(); i < size_; i += group_.size()) {
      bool const is_parton = is_final_parton(lines_[i]);
      anticolours_[i] = is_parton ? lines_[i].anticolour : 0;
      next_[i] = is_parton ? chain_end : taken;
      partons += is_parton ? 1 : 0;
    }
    partons_ = group_.sum(partons);
    group_.sync();
    int const faulty = group_.find(
        0, size_, [&](int i) { return next_[i] != taken && check(lines_[i]) != Failure::none; });
    return faulty < size_ ? check(lines_[faulty]) : Failure::none;
  }

  WS_INLINE void link_partons() {
    for (int i = group_.rank(); i < size_; i += group_.size()) {
      std::int32_t const tag = lines_[i].colour;
      if (next_[i] == taken || tag == 0) continue;
      int partner = 0;
      while (partner < size_ && anticolours_[partner] != tag) ++partner;
      next_[i] = partner;
    }
    group_.sync();
  }

  WS_INLINE static Failure check(physics::Particle const& line) {
    bool const is_gluon = line.id == physics::pdg::gluon;
    Flavour const flavour = is_gluon ? down : flavour_of(line.id);
    if (flavour == no_flavour) return Failure::foreign_parton;
    bool const is_triplet = (line.id > 0) != is_diquark(flavour);
    bool const fits = (line.colour != 0) == (is_gluon || is_triplet) &&
                      (line.anticolour != 0) == (is_gluon || !is_triplet);
    return fits ? Failure::none : Failure::open_colour;
  }

  WS_INLINE End end_of(int i) const {
    physics::Particle const& line = lines_[i];
    bool const is_remnant = line.mother1 > 0 && line.mother2 == 0 &&
                            physics::pdg::is_hadron(lines_[line.mother1 - 1].id);
    return {line.id == physics::pdg::gluon ? down : flavour_of(line.id),
            is_remnant ? Origin::remnant : Origin::perturbative, static_cast<std::int16_t>(i)};
  }

  /// Copies a singlet's partons into the free slots, and counts them. 0 if a line has no end, or if
  /// two have the same one.
  WS_INLINE int gather(int start, bool is_ring, int unused) {
    Cluster* const slots = slots_ + count_;
    int partons = 0;
    for (int line = start;;) {
      if (partons == unused || line == size_ || line < 0) return 0;
      if (group_.owns(partons)) slots[partons].ends[0].line = static_cast<std::int16_t>(line);
      ++partons;
      line = next_[line];
      if (line == (is_ring ? start : chain_end)) break;
    }
    group_.sync();
    for (int i = group_.rank(); i < partons; i += group_.size()) {
      int const line = slots[i].ends[0].line;
      slots[i].momentum = lines_[line].momentum;
      slots[i].ends[0] = end_of(line);
      next_[line] = taken;
    }
    group_.sync();
    return partons;
  }

  EventThreads const& group_;
  Span<physics::Particle const> lines_;
  int size_;
  Cluster* slots_;
  /// For each line: its anticolour if it is a final parton, and else 0; and the line that has its
  /// colour as that, or `size_` if none does.
  std::int32_t *anticolours_, *next_;
  int partons_ = 0, count_ = 0;
};

}  // namespace wellspring::hadrons
