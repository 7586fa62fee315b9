#pragma once

#include <cstdint>

#include "wellspring/core/detail/lane_group.hpp"
#include "wellspring/core/random.hpp"
#include "wellspring/shower/detail/branching.hpp"
#include "wellspring/shower/detail/trial.hpp"
#include "wellspring/shower/detail/variation_weights.hpp"

namespace wellspring::shower {

/// The veto algorithm for one event, cut into steps. A trial follows each other step at once, and
/// after it all that matters is in the record, the progress and the accepted trial.
///
/// All dipole ends compete through one trial from their summed overestimate. That holds down to a
/// floor: the cutoff, the edge of a window of the PDF bounds, or the scale at which a system of
/// partons starts. A trial below the floor is dropped, and the evolution goes on from there.
template <class Model>
class Evolution {
 public:
  WS_INLINE Evolution(Parameters const& parameters, Record& record, Progress& progress,
                      Trial& accepted, double* variation_factors)
      : parameters_{parameters},
        record_{record},
        at_{progress},
        accepted_{accepted},
        variations_{parameters, variation_factors} {}

  /// The record holds a hard event, whose collision starts to radiate at `start`, in GeV^2. It ends
  /// at the cutoff, or at `lowest` if that is higher.
  WS_INLINE void begin(std::uint64_t event_number, double start, double lowest) {
    at_.log_end = lowest > parameters_.cutoff.t ? std::log(lowest) : parameters_.cutoff.log_t;
    if constexpr (Model::is_extended) variations_.reset();
    at_.random_key = event_number;
    at_.start = start;
    at_.hard_size = static_cast<std::int16_t>(record_.size);
    at_.trials = at_.bound_violations = at_.streak = 0;
    at_.next_start = wake_partons(infinity);
    at_.log_t = at_.next_start.log_t;
    at_.step = is_over() ? Step::finished : Step::renew;
  }

  /// Brings the overestimate up to date, where it has changed.
  WS_INLINE void renew() {
    Lanes const lanes{};
    if (floor_has_moved_) renew_floor();
    lanes.rejoin();
    for (; stale_ != 0; stale_ &= stale_ - 1) {
      Lanes const renewing{};
      for (int line = floor_log2(stale_ & -stale_); line < record_.size; line += 64)
        renew_line(line);
      renewing.rejoin();
    }
    lanes.rejoin();
    double total_rate = 0;
    for (int slot = 0; slot < record_.size; ++slot) {
      EndRates const rates = record_.rates[slot];
      total_rate += double{rates.side[0]} + rates.side[1];
    }
    at_.total_rate = total_rate;
    at_.step = Step::try_emission;
  }

  /// With `by_warp`, all threads of a warp have this event. Each makes one of its next trials, and
  /// they count up to the first that is accepted or is below the floor.
  WS_INLINE void try_emission(bool by_warp) {
    Warp const warp;
    int const ahead = by_warp ? warp.rank() : 0;
    std::uint32_t const number = at_.trials + 1 + ahead;
    RandomBits const bits = Rng{parameters_.seed, Stage::shower, at_.random_key, number}.bits();
    double const total_rate = at_.total_rate;
    double const share = parameters_.alpha_s_bound.share(total_rate, uniform(bits.word[0]));
    double log_t = at_.log_t;
    for (int i = 0; i < (by_warp ? warp.size() : 1); ++i) {
      double const next =
          parameters_.alpha_s_bound.next(log_t, by_warp ? warp.from(i, share) : share);
      if (i <= ahead) log_t = next;
    }
    bool const is_above = total_rate > 0 && log_t > at_.floor.log_t;

    TrialNumbers const numbers{uniform(bits.word[1]), uniform(bits.word[2]), uniform(bits.word[3])};
    Lanes const lanes{};
    Trial const trial = is_above ? TrialMaker<Model>{parameters_, record_}({std::exp(log_t), log_t},
                                                                           total_rate, numbers)
                                 : Trial{};
    lanes.rejoin();
    bool const is_accepted = trial.weight > numbers.acceptance;
    int last = 0, violations = trial.violates_bound ? 1 : 0;
    if (by_warp) {
      last = lowest_bit(warp.ballot(is_accepted || !is_above || ahead == warp.size() - 1));
      violations = count_bits(warp.ballot(trial.violates_bound && ahead <= last));
    }
    if constexpr (Model::is_extended) {
      variations_.update(log_t, trial.type, ahead <= last ? trial.weight : 0, is_accepted, by_warp);
    }
    lanes.rejoin();
    if (ahead != last) return;

    at_.trials = number;
    if (violations > 0) at_.bound_violations += violations;
    at_.streak = is_accepted ? 0 : smaller(at_.streak + 1, UINT8_MAX);
    at_.log_t = is_above ? log_t : at_.floor.log_t;
    if (!is_above) at_.step = is_over() ? Step::finished : Step::renew;
    if (!is_accepted) return;
    at_.step = Step::branch;
    at_.type = trial.type;
    trial.copy_to(accepted_, Model::has_masses);
  }

  WS_INLINE void branch() {
    if (record_.size == record_.capacity) {
      at_.step = Step::out_of_room;
      return;
    }
    Trial trial;
    accepted_.copy_to(trial, Model::has_masses);
    Rng rng{parameters_.seed, Stage::shower, at_.random_key, at_.trials};
    rng.skip_blocks(1);
    double const phi = 2 * pi * rng.uniform();
    int const spectator = record_.slots[trial.emitter].partner[trial.side];
    // Without masses, a pair's flavour does not enter its trial.
    if constexpr (!Model::is_extended)
      trial.pair_flavour = 1 + static_cast<int>(rng.uniform() * Model::Kernels::flavours);
    Lanes const lanes{};
    apply_branching<Model>(record_, parameters_.masses, trial, phi);
    lanes.rejoin();
    mark_stale(trial.emitter);
    mark_stale(spectator);
    mark_stale(record_.size - 1);
    floor_has_moved_ = trial.type != physics::DipoleType::ff;
    bool const ends_trial = parameters_.is_trial && record_.slots[trial.emitter].parent == no_slot;
    at_.step = ends_trial || is_over() ? Step::finished : Step::renew;
  }

 private:
  /// 32 bits resolve a trial finely enough, and so one block of the generator makes it.
  static WS_INLINE double uniform(std::uint32_t word) { return (word + 0.5) * 0x1p-32; }

  WS_INLINE bool is_over() const {
    return at_.log_t <= at_.log_end || record_.size - at_.hard_size >= parameters_.max_emissions;
  }

  /// Wakes the partons that start at `t` or above, and returns the highest start of the others.
  /// Those from a resonance start at its mass.
  WS_INLINE Scale wake_partons(double t) {
    double next = 0;
    for (int i = 0; i < at_.hard_size; ++i) {
      Slot& slot = record_.slots[i];
      if (slot.flavour == 0 || slot.is_awake) continue;
      double const start =
          slot.parent == no_slot ? at_.start : mass2(record_.hard_lines[slot.parent].momentum);
      if (start >= t) {
        slot.is_awake = true;
        mark_stale(i);
      } else {
        next = larger(next, start);
      }
    }
    return next > 0 ? Scale{next, std::log(next)} : Scale{};
  }

  WS_INLINE void renew_floor() {
    if (at_.log_t <= at_.next_start.log_t) at_.next_start = wake_partons(at_.next_start.t);
    at_.floor = higher(parameters_.cutoff, at_.next_start);
    if (at_.log_end > at_.floor.log_t) at_.floor = {std::exp(at_.log_end), at_.log_end};
    for (int i = 0; i < 2; ++i) {
      Slot const& slot = record_.slots[i];
      if (slot.flavour == 0) continue;
      Leg& leg = record_.legs[i];
      double const eta = smaller(slot.momentum.e / parameters_.beams.energy[leg.beam], 1.0);
      if (eta != leg.eta) {
        leg.eta = eta;
        leg.log_eta = std::log(eta);
      }
      int const flavour = parameters_.beams.flavour_in_proton(leg.beam, slot.flavour);
      at_.floor = higher(at_.floor, parameters_.ratio_bounds.look_up(flavour, at_.log_t, leg));
      mark_stale(i);
    }
  }

  /// Marks both colour lines of a parton.
  WS_INLINE void mark_stale(int slot) {
    int const before = record_.slots[slot].partner[1];
    if (record_.slots[slot].partner[0] != no_slot) stale_ |= std::uint64_t{1} << slot % 64;
    if (before != no_slot) stale_ |= std::uint64_t{1} << before % 64;
  }

  /// All is read before anything is written, as each read after a write would wait for memory.
  WS_INLINE void renew_line(int slot) {
    Slot& keeper = record_.slots[slot];
    int const partner = keeper.partner[0];
    physics::FourVector const p = keeper.momentum;
    if (!keeper.is_awake || partner == no_slot) return;
    physics::FourVector const n = record_.slots[partner].momentum;
    TrialMaker<Model> const maker{parameters_, record_};
    DipoleEnd::Parton const first = maker.parton(slot), second = maker.parton(partner);
    // The lines of incoming partons are renewed at every floor, so theirs need reach no lower.
    double const lowest_t = slot < 2 || partner < 2 ? at_.floor.t : parameters_.cutoff.t;
    double const lowest_kt2 = Model::Ordering::is_kt2 ? lowest_t : parameters_.cutoff.t;
    ColourLine line;
    line.q2 = Model::has_masses ? dipole_q2(p, n, first.mass2, second.mass2) : dipole_q2(p, n);
    line.regulator = round_down(lowest_kt2 / line.q2);
    line.soft_integral = round_up(Overestimate::soft_integral(line.regulator));
    float const own = maker.rate(first, second, line, lowest_t);
    record_.rates[partner].side[1] = maker.rate(second, first, line, lowest_t);
    record_.rates[slot].side[0] = own;
    static_cast<ColourLine&>(keeper) = line;
  }

  Parameters const& parameters_;
  Record& record_;
  Progress& at_;
  Trial& accepted_;
  VariationWeights variations_;
  /// Only a branching can leave it where it was.
  bool floor_has_moved_ = true;
  /// Bit i stands for the lines of the slots i, i + 64 and so on, whose rates may be out of date.
  std::uint64_t stale_ = 0;
};

}  // namespace wellspring::shower
