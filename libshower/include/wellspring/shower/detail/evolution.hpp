#pragma once

#include <cstdint>

#include "wellspring/core/random.hpp"
#include "wellspring/shower/detail/branching.hpp"
#include "wellspring/shower/detail/trial.hpp"
#include "wellspring/shower/detail/variation_weights.hpp"

namespace wellspring::shower {

/// The veto algorithm for one event, cut into steps that the threads of a block can take together.
///
/// All dipole ends compete through one trial from their summed overestimate. That holds down to a
/// floor: the cutoff, the edge of a window of the PDF bounds, or the scale at which a system of
/// partons starts. A trial below the floor is dropped, and the evolution goes on from there.
template <class Model>
class Evolution {
 public:
  /// What is to be done next.
  enum class Step { renew, try_emission, branch, finished, out_of_room };

  WS_INLINE Evolution(Parameters const& parameters, Record& record, double* variation_factors)
      : parameters_{parameters}, record_{record}, variations_{parameters, variation_factors} {}

  /// The record holds a hard event, whose collision starts to radiate at `start`, in GeV^2. It ends
  /// at the cutoff, or at `lowest` if that is higher.
  WS_INLINE void begin(std::uint64_t event_number, double start, double lowest) {
    log_end_ = lowest > parameters_.cutoff.t ? std::log(lowest) : parameters_.cutoff.log_t;
    if constexpr (Model::is_extended) variations_.reset();
    event_number_ = event_number;
    start_ = start;
    hard_size_ = record_.size;
    trials_ = bound_violations_ = 0;
    first_stale_ = no_slot;
    next_start_ = wake_partons(infinity);
    scale_ = next_start_;
    floor_has_moved_ = true;
    step_ = is_over() ? Step::finished : Step::renew;
  }

  WS_INLINE Step step() const { return step_; }
  WS_INLINE bool has_ended() const { return step_ >= Step::finished; }
  WS_INLINE std::uint32_t trials() const { return trials_; }
  WS_INLINE std::uint32_t bound_violations() const { return bound_violations_; }

  /// Brings the overestimate up to date, where it has changed.
  WS_INLINE void renew() {
    Lanes const lanes{};
    if (floor_has_moved_) renew_floor();
    lanes.rejoin();
    while (first_stale_ != no_slot) {
      int const line = first_stale_;
      first_stale_ = record_.slots[line].next_stale;
      Lanes const renewing{};
      renew_line(line);
      renewing.rejoin();
    }
    lanes.rejoin();
    total_rate_ = 0;
    for (int slot = 0; slot < record_.size; ++slot) {
      EndRates const rates = record_.rates[slot];
      total_rate_ += double{rates.side[0]} + rates.side[1];
    }
    step_ = Step::try_emission;
  }

  WS_INLINE void try_emission() {
    RandomBits const bits = Rng{parameters_.seed, Stage::shower, event_number_, ++trials_}.bits();
    double const log_t = total_rate_ > 0 ? parameters_.alpha_s_bound.next(scale_.log_t, total_rate_,
                                                                          uniform(bits.word[0]))
                                         : -infinity;
    if (!(log_t > floor_.log_t)) {
      scale_ = floor_;
      floor_has_moved_ = true;
      step_ = is_over() ? Step::finished : Step::renew;
      return;
    }
    scale_ = {std::exp(log_t), log_t};
    TrialNumbers const numbers{uniform(bits.word[1]), uniform(bits.word[2]), uniform(bits.word[3])};
    Lanes const lanes{};
    trial_ = TrialMaker<Model>{parameters_, record_}(scale_, total_rate_, numbers);
    lanes.rejoin();
    if (trial_.violates_bound) ++bound_violations_;
    if (trial_.weight > numbers.acceptance) step_ = Step::branch;
    if constexpr (Model::is_extended)
      variations_.update(log_t, trial_.type, trial_.weight, step_ == Step::branch);
  }

  WS_INLINE void branch() {
    if (record_.size == record_.capacity) {
      step_ = Step::out_of_room;
      return;
    }
    Rng rng{parameters_.seed, Stage::shower, event_number_, trials_};
    rng.skip_blocks(1);
    double const phi = 2 * pi * rng.uniform();
    int const spectator = record_.slots[trial_.emitter].partner[trial_.side];
    // Without masses, a pair's flavour does not enter its trial.
    if constexpr (!Model::is_extended)
      trial_.pair_flavour = 1 + static_cast<int>(rng.uniform() * Model::Kernels::flavours);
    Lanes const lanes{};
    apply_branching<Model>(record_, parameters_.masses, trial_, phi);
    lanes.rejoin();
    mark_stale(trial_.emitter);
    mark_stale(spectator);
    mark_stale(record_.size - 1);
    floor_has_moved_ = trial_.type != physics::DipoleType::ff;
    step_ = is_over() ? Step::finished : Step::renew;
  }

 private:
  /// 32 bits resolve a trial finely enough, and so one block of the generator makes it.
  static WS_INLINE double uniform(std::uint32_t word) { return (word + 0.5) * 0x1p-32; }

  WS_INLINE bool is_over() const {
    return scale_.log_t <= log_end_ || record_.size - hard_size_ >= parameters_.max_emissions;
  }

  /// Wakes the partons that start at `t` or above, and returns the highest start of the others.
  /// Those from a resonance start at its mass.
  WS_INLINE Scale wake_partons(double t) {
    double next = 0;
    for (int i = 0; i < hard_size_; ++i) {
      Slot& slot = record_.slots[i];
      if (slot.flavour == 0 || slot.is_awake) continue;
      double const start =
          slot.parent == no_slot ? start_ : mass2(record_.hard_lines[slot.parent].momentum);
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
    if (scale_.log_t <= next_start_.log_t) next_start_ = wake_partons(next_start_.t);
    floor_ = higher(parameters_.cutoff, next_start_);
    if (log_end_ > floor_.log_t) floor_ = {std::exp(log_end_), log_end_};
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
      floor_ = higher(floor_, parameters_.ratio_bounds.look_up(flavour, scale_.log_t, leg));
      mark_stale(i);
    }
  }

  /// Marks both colour lines of a parton.
  WS_INLINE void mark_stale(int slot) {
    for (int side = 0; side < 2; ++side) {
      int const partner = record_.slots[slot].partner[side];
      if (partner == no_slot) continue;
      int const line = side == 0 ? slot : partner;
      Slot& keeper = record_.slots[line];
      if (keeper.is_stale) continue;
      keeper.is_stale = true;
      keeper.next_stale = static_cast<std::int16_t>(first_stale_);
      first_stale_ = line;
    }
  }

  WS_INLINE void renew_line(int line) {
    Slot& keeper = record_.slots[line];
    keeper.is_stale = false;
    if (!keeper.is_awake) return;
    int const partner = keeper.partner[0];
    // The lines of incoming partons are renewed at every floor, so theirs need reach no lower.
    double const lowest_t = line < 2 || partner < 2 ? floor_.t : parameters_.cutoff.t;
    physics::FourVector const &p = keeper.momentum, &n = record_.slots[partner].momentum;
    auto const mass2 = [&](int slot) { return square(record_.mass(slot, parameters_.masses)); };
    keeper.q2 = Model::has_masses ? dipole_q2(p, n, mass2(line), mass2(partner)) : dipole_q2(p, n);
    double const lowest_kt2 = Model::Ordering::is_kt2 ? lowest_t : parameters_.cutoff.t;
    keeper.regulator = round_down(lowest_kt2 / keeper.q2);
    keeper.soft_integral = round_up(Overestimate::soft_integral(keeper.regulator));
    TrialMaker<Model> const maker{parameters_, record_};
    float const own = maker.rate(line, partner, 0, lowest_t);
    record_.rates[partner].side[1] = maker.rate(partner, line, 1, lowest_t);
    record_.rates[line].side[0] = own;
  }

  Parameters const& parameters_;
  Record& record_;
  VariationWeights variations_;
  Step step_ = Step::finished;
  std::uint64_t event_number_ = 0;
  double start_ = 0, log_end_ = 0;
  int hard_size_ = 0;
  Scale scale_, floor_, next_start_;
  bool floor_has_moved_ = false;
  int first_stale_ = no_slot;
  double total_rate_ = 0;
  Trial trial_;
  std::uint32_t trials_ = 0, bound_violations_ = 0;
};

}  // namespace wellspring::shower
