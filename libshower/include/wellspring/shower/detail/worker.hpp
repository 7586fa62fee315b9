#pragma once

#include <cstddef>
#include <cstdint>

#include "wellspring/core/atomic.hpp"
#include "wellspring/core/detail/block.hpp"
#include "wellspring/shower/detail/evolution.hpp"
#include "wellspring/shower/detail/hard_event.hpp"
#include "wellspring/shower/detail/pass.hpp"
#include "wellspring/shower/detail/showered_event.hpp"

namespace wellspring::shower {

/// One thread, which takes one step after another with any of its block's events, until the pass
/// has none left.
template <class Model>
class Worker {
 public:
  WS_INLINE Worker(Parameters const& parameters, Pass const& pass, Block const& block)
      : parameters_{parameters}, pass_{pass}, block_{block} {}

  /// A block's threads take each turn together. The whole loop is larger than a
  /// multiprocessor's instruction cache, so warps that drift apart mostly wait for their code.
  WS_INLINE void run() {
    for (place_ = block_.rank(); place_ < pass_.fast.places; place_ += block_.size()) {
      progress() = Progress{.step = Step::no_event};
    }
    Queues const queues{block_, FastMemory::tally_bytes, pass_.fast.places};
    for (Turn turn; queues.take(turn);) {
      place_ = turn.place;
      if (place_ != Turn::none) take_turn(queues, turn.by_warp, turn.trials);
    }
    count(statistics().trials, trials_);
  }

 private:
  WS_INLINE void take_turn(Queues const& queues, bool by_warp, int trials) {
    Lanes const lanes{};
    Progress& at = progress();
    Record record = own_record();
    Evolution<Model> evolution{parameters_, record, at, pass_.workspace.accepted[index()],
                               variation_factors()};
    bool const changes = at.step < Step::branch;
    if (changes && at.step != Step::no_event) hand_in(record);
    lanes.rejoin();
    bool const retires = changes && !start_next(evolution, record);
    lanes.rejoin();
    if (at.step == Step::branch) evolution.branch();
    lanes.rejoin();
    if (!by_warp) at.size = static_cast<std::int16_t>(record.size);
    if (at.step == Step::renew) evolution.renew();
    lanes.rejoin();
    for (; trials > 0; --trials) {
      if (at.step == Step::try_emission) evolution.try_emission(by_warp);
      lanes.rejoin();
    }
    if (by_warp) Warp{}.sync();
    if (!retires && (!by_warp || Warp{}.rank() == 0)) queues.add(queue_for(at), place_);
  }

  static WS_INLINE Queue queue_for(Progress const& at) {
    constexpr int long_streak = 32;
    if (at.step == Step::try_emission) {
      return at.streak < long_streak ? Queue::trial : Queue::many_trials;
    }
    if (at.step == Step::renew) return Queue::renewal;
    if (at.step != Step::branch) return Queue::change;
    return has_incoming_emitter(at.type) ? Queue::initial_branching : Queue::final_branching;
  }

  static WS_INLINE void count(std::uint64_t& counter, std::uint64_t more) {
    if (more > 0) atomic_add(&counter, more);
  }

  WS_INLINE Statistics& statistics() const { return pass_.counters->statistics; }
  WS_INLINE Progress& progress() const {
    return *block_.shared<Progress>(pass_.fast.offset_of(place_));
  }
  WS_INLINE std::uint32_t event() const { return progress().event; }
  WS_INLINE physics::EventHeader const& header() const { return pass_.hard.headers[event()]; }
  WS_INLINE Span<physics::Particle const> lines() const { return pass_.hard.particles(event()); }
  WS_INLINE Inspection const& inspection() const { return pass_.inspections[event()]; }
  WS_INLINE HardEvent hard_event() const { return {header(), lines()}; }

  WS_INLINE std::size_t index() const { return block_.index() * pass_.fast.places + place_; }
  WS_INLINE QuarkMasses masses() const {
    return Model::has_masses ? parameters_.masses : QuarkMasses{};
  }
  WS_INLINE double* variation_factors() const {
    return pass_.workspace.variation_factors + index() * parameters_.variations.size();
  }

  WS_INLINE Record own_record() const {
    Workspace const& all = pass_.workspace;
    FastMemory const& fast = pass_.fast;
    std::size_t const first = index() * all.capacity;
    int const own = fast.offset_of(place_);
    return {{block_.shared<Slot>(own + fast.slots_offset()), all.slots + first, fast.first_slot,
             fast.slots},
            {block_.shared<EndRates>(own + fast.rates_offset()), all.rates + first, 0, fast.rates},
            block_.shared<Leg>(own + fast.legs_offset()),
            all.capacity,
            progress().size,
            pass_.hard.pool.data() + progress().first_line};
  }

  /// False if the pass has no event left.
  WS_INLINE bool start_next(Evolution<Model>& evolution, Record& record) {
    progress().step = Step::no_event;
    if (!take_event()) return false;
    progress().first_line = header().first_particle;
    Lanes const lanes{};
    bool const is_loaded = load(record);
    lanes.rejoin();
    if (is_loaded) {
      evolution.begin(header().random_key(), hard_event().start(parameters_.beams),
                      pass_.lowest_scales != nullptr ? pass_.lowest_scales[event()] : 0);
    }
    return true;
  }

  WS_INLINE void hand_in(Record const& record) {
    if (progress().step == Step::out_of_room) {
      outgrow();
    } else if (store(record)) {
      trials_ += progress().trials;
      count(statistics().bound_violations, progress().bound_violations);
    }
  }

  /// False if none is left.
  WS_INLINE bool take_event() {
    if (tasks_held_ == 0) {
      task_ = atomic_add(&pass_.counters->next_task, pass_.tasks_a_fetch);
      tasks_held_ = pass_.tasks_a_fetch;
    }
    if (task_ >= pass_.task_count) return false;
    progress().event = pass_.tasks != nullptr ? pass_.tasks[task_] : task_;
    ++task_;
    --tasks_held_;
    return true;
  }

  /// False if the event has been dealt with.
  WS_INLINE bool load(Record& record) const {
    Inspection const found = inspection();
    if (!found.verdict.ok) {
      fail(found.verdict.failure);
      return false;
    }
    if (!Model::has_masses && found.has_top) {
      if (pass_.with_tops == nullptr) {
        fail(Failure::coloured_particle);
      } else {
        pass_.with_tops[atomic_add(&pass_.counters->with_tops, 1)] = event();
      }
      return false;
    }
    if (lines().size() > static_cast<std::size_t>(record.capacity)) {
      outgrow();
      return false;
    }
    Verdict const verdict =
        hard_event().load(parameters_.beams, masses(), found.needs_mending, record);
    if (!verdict.ok) fail(verdict.failure);
    return verdict.ok;
  }

  /// True if the event is now finished, and is to be counted.
  WS_INLINE bool store(Record const& record) const {
    physics::Particle* const place = reserve(record.size);
    if (place == nullptr) return false;
    Verdict const verdict =
        ShoweredEvent{record, lines(), inspection().largest_tag, masses()}.store(parameters_.beams,
                                                                                 place);
    if (!verdict.ok) {
      fail(verdict.failure);
      return false;
    }
    for (int i = static_cast<int>(lines().size()); i < record.size; ++i) {
      Slot const& emitted = record.slots[i];
      int const kind = static_cast<int>(emitted.dipole) * physics::splitting_count +
                       static_cast<int>(emitted.splitting);
      block_.add(block_.shared<std::uint32_t>() + kind, 1);
    }
    count(statistics().made_massless, inspection().loses_a_mass ? 1 : 0);
    write_weights(variation_factors());
    return true;
  }

  /// Without variations, all weights have been copied already. Null `factors` are all 1.
  WS_INLINE void write_weights(double const* factors) const {
    if (!Model::is_extended || parameters_.variations.empty()) return;
    Span<double const> const hard = pass_.hard.weights(event());
    Span<double> const all = pass_.showered.weights(event());
    for (std::size_t i = 0; i < hard.size(); ++i) all[i] = hard[i];
    for (std::size_t i = 0; i < parameters_.variations.size(); ++i) {
      all[hard.size() + i] = hard[0] * (factors != nullptr ? factors[i] : 1);
    }
  }

  /// Takes lines from the pool and writes the event's header; or postpones it, and returns null.
  WS_INLINE physics::Particle* reserve(std::size_t size) const {
    std::uint64_t const first = atomic_add(&pass_.counters->pool_used, size);
    if (first + size > pass_.showered.pool.size()) {
      postpone();
      return nullptr;
    }
    physics::EventHeader written = header();
    written.first_particle = static_cast<std::uint32_t>(first);
    written.particle_count = static_cast<std::uint32_t>(size);
    if (lines().size() >= 2) written.remember_hard_partons(lines());
    pass_.showered.headers[event()] = written;
    return pass_.showered.pool.data() + first;
  }

  /// Its random numbers depend on its number alone, so it comes out the same in a later pass.
  WS_INLINE void postpone() const {
    pass_.postponed[atomic_add(&pass_.counters->postponed, 1)] = event();
  }

  WS_INLINE void outgrow() const {
    if (pass_.workspace.is_largest) {
      fail(Failure::too_many_particles);
    } else {
      postpone();
    }
  }

  WS_INLINE void fail(Failure cause) const {
    physics::Particle* place = reserve(lines().size());
    if (place == nullptr) return;
    for (physics::Particle const& line : lines()) *place++ = line;
    pass_.showered.headers[event()].failed = true;
    write_weights(nullptr);
    Statistics::Failed& failures = statistics().failures[static_cast<int>(cause)];
    atomic_add(&failures.events, 1);
    atomic_min(&failures.first_number, header().number);
  }

  Parameters const& parameters_;
  Pass const& pass_;
  Block const& block_;
  std::size_t task_ = 0;
  int tasks_held_ = 0;
  int place_ = Turn::none;
  std::uint64_t trials_ = 0;
};

template <class Model>
struct ShowerKernel {
  static constexpr int max_threads =
      Model::is_extended ? extended_shape.threads : plain_shape.threads;
  static constexpr int tally_size = FastMemory::tally_size;

  Parameters parameters;
  Pass pass;

  WS_HOST_DEVICE void operator()(Block const& block) const {
    auto* const tally = block.shared<std::uint32_t>();
    for (int i = block.rank(); i < tally_size; i += block.size()) tally[i] = 0;
    block.sync();
    Worker<Model>{parameters, pass, block}.run();
    block.sync();
    auto& totals = pass.counters->statistics.emissions_by_kind;
    for (int i = block.rank(); i < tally_size; i += block.size()) {
      atomic_add(&totals[i / physics::splitting_count][i % physics::splitting_count], tally[i]);
    }
  }
};

}  // namespace wellspring::shower
