#pragma once

#include "clusters/cluster.hpp"
#include "resonances/branching_ratios.hpp"
#include "wellspring/hadrons/detail/resonances.hpp"
#include "wellspring/physics/event.hpp"

namespace wellspring::hadrons {

struct ResonanceModel {
  WeakInputs inputs;
  /// The shower's. Other quarks are massless, and so are leptons until they radiate photons.
  double charm_mass, bottom_mass;
};

/// Decays a top or a W, Z or Higgs boson at rest, and writes that as an event for the shower: two
/// leptons collide, and make a massless spectator and the particle, whose products follow. The
/// spectator ends a top's colour line.
class DecayAtRest {
 public:
  using FourVector = physics::FourVector;

  static constexpr int parent = 3, first_product = 4, most_lines = 10;
  /// The colour line of a top. Those of the products come after it.
  static constexpr std::int32_t parent_tag = 1;

  WS_INLINE DecayAtRest(ResonanceModel const& model, physics::Particle* lines, Rng& rng)
      : model_{model}, lines_{lines}, rng_{rng} {}

  /// `top` is the momentum of the top that a W comes from, in the W's rest frame; else null.
  /// Returns the number of lines; 0 if a particle of that mass cannot be decayed.
  WS_INLINE int write(int id, double mass, FourVector const* top) {
    namespace pdg = physics::pdg;
    constexpr double lightest = 1;
    if (!(mass > lightest && mass < infinity)) return 0;
    write_collision(id, mass);
    bool const has_decayed = id == pdg::higgs    ? decay_higgs()
                             : pdg::is_quark(id) ? decay_top()
                                                 : decay_boson(parent, top);
    return has_decayed ? size_ : 0;
  }

 private:
  /// With the Standard Model's masses, no loop accepts under one trial in 200.
  static constexpr int most_trials = 100'000;

  WS_INLINE void write_collision(int id, double mass) {
    using physics::Status;
    bool const is_top = physics::pdg::is_quark(id);
    std::int32_t const colour = is_top && id > 0 ? parent_tag + 0 : 0;
    std::int32_t const anticolour = is_top && id < 0 ? parent_tag + 0 : 0;
    double const half = mass / 2;
    lines_[0] = {.momentum = {mass, 0, 0, mass}, .id = 11, .status = Status::incoming};
    lines_[1] = {.momentum = {half, 0, 0, -half}, .id = -11, .status = Status::incoming};
    lines_[2] = {.momentum = {half, 0, 0, half},
                 .id = !is_top  ? physics::pdg::photon + 0
                       : id > 0 ? -1
                                : 1,
                 .colour = anticolour,
                 .anticolour = colour,
                 .mother1 = 1,
                 .mother2 = 2};
    lines_[parent] = {.momentum = {mass, 0, 0, 0},
                      .mass = mass,
                      .id = id,
                      .colour = colour,
                      .anticolour = anticolour,
                      .mother1 = 1,
                      .mother2 = 2};
  }

  WS_INLINE double mass_of(int id) const {
    int const flavour = physics::pdg::magnitude(id);
    return flavour == physics::pdg::bottom  ? model_.bottom_mass
           : flavour == physics::pdg::charm ? model_.charm_mass
                                            : 0;
  }

  /// In GeV: enough for a quark to be in a hadron, or for a lepton to get its mass.
  WS_INLINE double room_for(int id) const {
    namespace pdg = physics::pdg;
    int const flavour = pdg::magnitude(id);
    if (!pdg::is_quark(id)) return flavour == pdg::tau ? 1.8 : flavour == pdg::muon ? 0.11 : 0.001;
    return larger(mass_of(id), flavour == pdg::bottom ? 5.4 : flavour == pdg::charm ? 2.0 : 0.7);
  }

  WS_INLINE Pole pole_of(int boson) const {
    return boson == physics::pdg::z ? model_.inputs.z : model_.inputs.w;
  }

  /// From a Breit-Wigner in the squared mass.
  WS_INLINE double draw_mass(Pole pole, double most) {
    double const mass2 = square(pole.mass), damping = pole.mass * pole.width;
    double const low = std::atan(-mass2 / damping);
    double const high = std::atan((square(most) - mass2) / damping);
    return std::sqrt(larger(mass2 + damping * std::tan(low + (high - low) * rng_.uniform()), 0.0));
  }

  /// Appends two products of `mother`, and returns the place of the first.
  WS_INLINE int add_products(int mother, Products ids, double first_mass, double second_mass) {
    int const first = size_;
    auto const number = static_cast<std::int16_t>(mother + 1);
    lines_[mother].status = physics::Status::resonance;
    lines_[size_++] = {.mass = first_mass, .id = ids.first, .mother1 = number, .mother2 = number};
    lines_[size_++] = {.mass = second_mass, .id = ids.second, .mother1 = number, .mother2 = number};
    draw_directions(first);
    return first;
  }

  /// Gives the pair that begins at `first` new momenta, isotropic in its mother's rest frame.
  WS_NOINLINE void draw_directions(int first) {
    physics::Particle &a = lines_[first], &b = lines_[first + 1];
    physics::Particle const& mother = lines_[a.mother1 - 1];
    double const cosine = 2 * rng_.uniform() - 1;
    FourVector const p =
        breakup_momentum(mother.mass, a.mass, b.mass) * direction_around_z(cosine, rng_);
    a.momentum = boost_from_rest(on_shell(p, a.mass), mother.momentum, mother.mass);
    b.momentum = boost_from_rest(on_shell(-p, b.mass), mother.momentum, mother.mass);
  }

  /// Appends a colour singlet of two light particles.
  WS_NOINLINE int add_singlet(int mother, Products ids) {
    int const first = add_products(mother, ids, mass_of(ids.first), mass_of(ids.second));
    if (physics::pdg::is_parton(ids.first)) {
      lines_[first].colour = lines_[first + 1].anticolour = ++last_tag_;
    }
    if (ids.first == physics::pdg::gluon) {
      lines_[first].anticolour = lines_[first + 1].colour = ++last_tag_;
    }
    return first;
  }

  WS_INLINE void set_tau_helicity(int line, int helicity) {
    if (physics::pdg::magnitude(lines_[line].id) == physics::pdg::tau) lines_[line].spin = helicity;
  }

  /// The two fermions of a W or Z, which are isotropic so far.
  struct Current {
    /// The fermion's place; the antifermion follows. It is 0 if no mode is open.
    int first;
    bool is_left_handed;
  };

  WS_NOINLINE Current add_current(int boson) {
    namespace pdg = physics::pdg;
    int const id = lines_[boson].id;
    for (int trial = 0; trial < most_trials; ++trial) {
      Products const ids = id == pdg::z ? draw_z_products(rng_) : draw_w_products(id, rng_);
      if (room_for(ids.first) + room_for(ids.second) >= lines_[boson].mass) continue;
      double const right = -pdg::three_charge(ids.first) * model_.inputs.sin2_theta_w / 3;
      double const left = right + (ids.first % 2 == 0 ? 0.5 : -0.5);
      bool const is_left =
          id != pdg::z || rng_.uniform() * (square(left) + square(right)) < square(left);
      int const first = add_singlet(boson, ids);
      set_tau_helicity(first, is_left ? -1 : 1);
      set_tau_helicity(first + 1, is_left ? 1 : -1);
      return {first, is_left};
    }
    return {0, false};
  }

  /// A top's W has |M|^2 ~ (t.l)(b.nu), with the down-type fermion as l. Any other is unpolarised.
  WS_INLINE bool decay_boson(int boson, FourVector const* top) {
    int const first = add_current(boson).first;
    if (first == 0 || top == nullptr) return first > 0;
    int const down_type = lines_[boson].id > 0 ? first + 1 : first;
    int const up_type = 2 * first + 1 - down_type;
    for (int trial = 0; trial < most_trials; ++trial, draw_directions(first)) {
      double const a = dot(*top, lines_[down_type].momentum);
      double const b = dot(*top - lines_[boson].momentum, lines_[up_type].momentum);
      // Their sum does not depend on the angles.
      if (rng_.uniform() * square((a + b) / 2) < a * b) return true;
    }
    return false;
  }

  WS_INLINE bool decay_top() {
    constexpr double lightest_w = 0.01;
    double const mass = lines_[parent].mass;
    int const sign = lines_[parent].id > 0 ? 1 : -1;
    Products const ids = draw_top_products(rng_);
    double const room = mass - room_for(ids.first);
    for (int trial = 0; trial < most_trials && room > lightest_w; ++trial) {
      double const w_mass = draw_mass(model_.inputs.w, room), ratio = square(w_mass / mass);
      if (w_mass < lightest_w || rng_.uniform() > square(1 - ratio) * (1 + 2 * ratio)) continue;
      int const quark =
          add_products(parent, {sign * ids.first, sign * ids.second}, mass_of(ids.first), w_mass);
      (sign > 0 ? lines_[quark].colour : lines_[quark].anticolour) = parent_tag;
      return decay_boson(quark + 1, &lines_[parent].momentum);
    }
    return false;
  }

  WS_INLINE bool decay_higgs() {
    double const mass = lines_[parent].mass;
    if (mass < lightest_higgs || mass > heaviest_higgs) return false;
    Products const ids = draw_higgs_products(mass, rng_);
    if (physics::pdg::is_weak_boson(ids.second)) return decay_to_bosons(ids);
    if (ids.first == physics::pdg::z) return decay_to_z_and_photon(ids);
    int const first = add_singlet(parent, ids);
    int const helicity = rng_.uniform() < 0.5 ? -1 : 1;
    set_tau_helicity(first, helicity);
    set_tau_helicity(first + 1, helicity);
    return true;
  }

  /// Both have their line shapes. Returns the place of the first; 0 if none is found.
  WS_INLINE int add_boson_pair(Products ids) {
    constexpr double lightest = 0.01;
    double const mass = lines_[parent].mass;
    Pole const pole = pole_of(ids.first);
    auto const denominator = [&](double m) {
      return square(square(m) - square(pole.mass)) + square(pole.mass * pole.width);
    };
    for (int trial = 0; trial < most_trials; ++trial) {
      // The lighter one is far off its shell, and is drawn flat in the squared mass.
      double const heavier = draw_mass(pole, mass), lighter = mass / 2 * std::sqrt(rng_.uniform());
      if (lighter > heavier || lighter < lightest) continue;
      double const speed = 2 * breakup_momentum(mass, heavier, lighter) / mass;
      double const weight = speed * (square(speed) + 12 * square(heavier * lighter / square(mass)));
      double const least = denominator(smaller(mass / 2, pole.mass));
      if (rng_.uniform() * denominator(lighter) >= weight * least) continue;
      if (rng_.uniform() < 0.5) ids = {ids.second, ids.first};
      return add_products(parent, ids, heavier, lighter);
    }
    return 0;
  }

  /// |M|^2 ~ (f1.f2)(f1~.f2~) if the two currents have one chirality, and else (f1.f2~)(f1~.f2).
  WS_INLINE bool decay_to_bosons(Products ids) {
    int const boson = add_boson_pair(ids);
    if (boson == 0) return false;
    Current const one = add_current(boson);
    Current const other = add_current(boson + 1);
    if (one.first == 0 || other.first == 0) return false;
    int const crossed = one.is_left_handed == other.is_left_handed ? 0 : 1;
    double const most = square(dot(lines_[boson].momentum, lines_[boson + 1].momentum) / 2);
    for (int trial = 0; trial < most_trials; ++trial) {
      double const weight =
          dot(lines_[one.first].momentum, lines_[other.first + crossed].momentum) *
          dot(lines_[one.first + 1].momentum, lines_[other.first + 1 - crossed].momentum);
      if (rng_.uniform() * most < weight) return true;
      draw_directions(one.first);
      draw_directions(other.first);
    }
    return false;
  }

  /// The Z is transverse, so its fermions have 1 + cos^2.
  WS_INLINE bool decay_to_z_and_photon(Products ids) {
    double const mass = lines_[parent].mass;
    int z = 0;
    for (int trial = 0; trial < most_trials && z == 0; ++trial) {
      double const z_mass = draw_mass(model_.inputs.z, mass), room = 1 - square(z_mass / mass);
      if (z_mass > 1 && rng_.uniform() < room * square(room)) {
        z = add_products(parent, ids, z_mass, 0);
      }
    }
    int const first = z > 0 ? add_current(z).first : 0;
    for (int trial = 0; trial < most_trials && first > 0; ++trial, draw_directions(first)) {
      double const a = dot(lines_[first].momentum, lines_[z + 1].momentum);
      double const b = dot(lines_[first + 1].momentum, lines_[z + 1].momentum);
      if (rng_.uniform() * square(a + b) < square(a) + square(b)) return true;
    }
    return false;
  }

  ResonanceModel const& model_;
  physics::Particle* lines_;
  Rng& rng_;
  int size_ = first_product;
  std::int32_t last_tag_ = parent_tag;
};

}  // namespace wellspring::hadrons
