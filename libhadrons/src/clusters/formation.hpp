#pragma once

#include "clusters/cluster.hpp"
#include "clusters/model_view.hpp"
#include "wellspring/physics/event.hpp"

// From an event's partons to its clusters, a colour singlet at a time.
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
  WS_INLINE Singlet(ClusterModelView const& model, Cluster* slots, int size, bool is_ring)
      : model_{model}, slots_{slots}, size_{size}, is_ring_{is_ring} {
    for (int i = 0; i < size_; ++i) total_ += slots_[i].momentum;
    mass_ = mass(total_);
  }

  /// Returns how many there are.
  WS_INLINE int make_clusters(Rng& rng) {
    while (size_ > 2 && constituent_sum() >= mass_) absorb_softest_gluon();
    if (size_ == 2 && (!is_ring_ || constituent_sum() >= mass_)) {
      make_one_cluster(rng);
      return 1;
    }
    impose_masses();
    return split_gluons(rng);
  }

 private:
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
    for (--size_; softest < size_; ++softest) slots_[softest] = slots_[softest + 1];
  }

  /// Masses would change neither its momentum nor its axis.
  WS_INLINE void make_one_cluster(Rng& rng) {
    Cluster cluster{total_, slots_[0].momentum, mass_, {slots_[0].ends[0], slots_[1].ends[0]}};
    if (is_ring_) {
      Flavour const flavour = pick_flavour(model_.gluon_flavours, rng.uniform());
      for (End& end : cluster.ends) end = {flavour, Origin::soft, end.line};
    }
    slots_[0] = cluster;
  }

  /// Scales the three-momenta in the rest frame by one factor, which Newton's method finds.
  WS_INLINE void impose_masses() {
    for (int i = 0; i < size_; ++i) {
      slots_[i].momentum = boost_to_rest(slots_[i].momentum, total_, mass_);
      slots_[i].mass = dot3(slots_[i].momentum, slots_[i].momentum);
    }
    constexpr int most_steps = 60;
    double scale = 1;
    for (int step = 0; step < most_steps; ++step) {
      double excess = -mass_, slope = 0;
      for (int i = 0; i < size_; ++i) {
        double const p2 = slots_[i].mass;
        double const energy = std::sqrt(square(scale) * p2 + square(constituent_mass(i)));
        excess += energy;
        slope += scale * p2 / energy;
      }
      if (!(slope > 0)) break;
      scale -= excess / slope;
      if (std::abs(excess) < 1e-8 * mass_) break;  // The step just taken has squared that error.
    }
    physics::FourVector rest = total_;
    int hardest = 0;
    for (int i = 0; i < size_; ++i) {
      physics::FourVector const p = on_shell(scale * slots_[i].momentum, constituent_mass(i));
      rest -= slots_[i].momentum = boost_from_rest(p, total_, mass_);
      if (slots_[i].momentum.e > slots_[hardest].momentum.e) hardest = i;
    }
    slots_[hardest].momentum += rest;  // The rounding of large boosts.
  }

  struct Constituent {
    physics::FourVector momentum;
    End end;
  };

  /// The parton's colour goes to `halves[0]`, and its anticolour to `halves[1]`.
  WS_INLINE void split(int i, Rng& rng, Constituent (&halves)[2]) const {
    halves[0] = halves[1] = {slots_[i].momentum, slots_[i].ends[0]};
    if (!is_gluon(i)) return;
    Flavour const flavour = pick_flavour(model_.gluon_flavours, rng.uniform());
    double const m = model_.constituent_mass[flavour];
    double const cosine = 2 * rng.uniform() - 1;
    physics::FourVector const p =
        breakup_momentum(model_.gluon_mass, m, m) * direction_around_z(cosine, rng);
    halves[0].momentum = boost_from_rest({model_.gluon_mass / 2, p.x, p.y, p.z}, slots_[i].momentum,
                                         model_.gluon_mass);
    halves[1].momentum -= halves[0].momentum;
    halves[0].end = halves[1].end = {flavour, Origin::soft, slots_[i].ends[0].line};
  }

  WS_INLINE static Cluster join(Constituent const& colour, Constituent const& anticolour) {
    physics::FourVector const sum = colour.momentum + anticolour.momentum;
    return {sum, colour.momentum, mass(sum), {colour.end, anticolour.end}};
  }

  WS_INLINE int split_gluons(Rng& rng) {
    Constituent open{}, closing{};
    for (int i = 0; i < size_; ++i) {
      Constituent halves[2];
      split(i, rng, halves);
      if (i == 0) {
        closing = halves[1];
      } else {
        slots_[i - 1] = join(open, halves[1]);
      }
      open = halves[0];
    }
    if (!is_ring_) return size_ - 1;
    slots_[size_ - 1] = join(open, closing);
    return size_;
  }

  ClusterModelView const& model_;
  Cluster* slots_;
  int size_;
  bool is_ring_;
  physics::FourVector total_{};
  double mass_ = 0;
};

/// Follows the colour lines of an event. `slots` and `tags` have room for each of its lines.
class ClusterFormation {
 public:
  WS_INLINE ClusterFormation(Span<physics::Particle const> lines, Cluster* slots,
                             std::int32_t* tags)
      : lines_{lines}, slots_{slots}, open_anticolours_{tags} {}

  WS_INLINE Failure run(ClusterModelView const& model, Rng& rng) {
    int const size = static_cast<int>(lines_.size());
    count_ = 0;
    int unused = 0;
    for (int i = 0; i < size; ++i) {
      bool const is_parton = is_final_parton(lines_[i]);
      open_anticolours_[i] = is_parton ? lines_[i].anticolour : 0;
      if (!is_parton) continue;
      ++unused;
      if (Failure const fault = check(lines_[i]); fault != Failure::none) return fault;
    }
    // The gluons that the open chains leave form rings.
    for (int pass = 0, start = 0; pass < 2 && unused > 0;) {
      while (start < size && !starts_singlet(start, pass == 1)) ++start;
      if (start == size) {
        ++pass, start = 0;
        continue;
      }
      int const partons = gather(start++, pass == 1);
      if (partons < 2) return Failure::open_colour;
      unused -= partons;
      count_ += Singlet{model, slots_ + count_, partons, pass == 1}.make_clusters(rng);
    }
    return unused == 0 ? Failure::none : Failure::open_colour;
  }

  WS_INLINE Span<Cluster> clusters() const { return {slots_, static_cast<std::size_t>(count_)}; }

 private:
  WS_INLINE static Failure check(physics::Particle const& line) {
    bool const is_gluon = line.id == physics::pdg::gluon;
    Flavour const flavour = is_gluon ? down : flavour_of(line.id);
    if (flavour == no_flavour) return Failure::foreign_parton;
    bool const is_triplet = (line.id > 0) != is_diquark(flavour);
    bool const fits = (line.colour != 0) == (is_gluon || is_triplet) &&
                      (line.anticolour != 0) == (is_gluon || !is_triplet);
    return fits ? Failure::none : Failure::open_colour;
  }

  WS_INLINE bool starts_singlet(int i, bool is_ring) const {
    if (is_ring) return open_anticolours_[i] != 0 && lines_[i].colour != 0;
    return lines_[i].anticolour == 0 && is_final_parton(lines_[i]);
  }

  WS_INLINE End end_of(int i) const {
    physics::Particle const& line = lines_[i];
    bool const is_remnant = line.mother1 > 0 && line.mother2 == 0 &&
                            physics::pdg::is_hadron(lines_[line.mother1 - 1].id);
    return {line.id == physics::pdg::gluon ? down : flavour_of(line.id),
            is_remnant ? Origin::remnant : Origin::perturbative, static_cast<std::int16_t>(i)};
  }

  /// Copies a singlet's partons into the free slots, and counts them. 0 if a line has no end.
  WS_INLINE int gather(int start, bool is_ring) {
    int const size = static_cast<int>(lines_.size());
    for (int line = start, partons = 0;;) {
      Cluster& slot = slots_[count_ + partons++];
      slot.momentum = lines_[line].momentum;
      slot.ends[0] = end_of(line);
      std::int32_t const tag = lines_[line].colour;
      if (tag == 0) return is_ring ? 0 : partons;
      line = 0;
      while (line < size && open_anticolours_[line] != tag) ++line;
      if (line == size) return 0;
      open_anticolours_[line] = 0;
      if (line == start) return partons;
    }
  }

  Span<physics::Particle const> lines_;
  Cluster* slots_;
  /// For each line, its anticolour if no singlet has taken it yet; else 0.
  std::int32_t* open_anticolours_;
  int count_ = 0;
};

}  // namespace wellspring::hadrons
