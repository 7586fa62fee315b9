#pragma once

#include <cmath>
#include <type_traits>

#include "wellspring/physics/detail/event_objects.hpp"
#include "wellspring/physics/event_shapes.hpp"

namespace wellspring::physics {

/// How much of the evaluator a kernel holds. The full one needs more of a GPU's registers.
enum class Vocabulary {
  particles,  ///< With no jets and no event shapes, and so with no working space.
  jets,       ///< With no event shapes.
  all,
};

namespace detail {

/// Runs a program for one event.
///
/// A loop of the program is a loop of C++, and not a jump. So the threads of a warp meet again
/// after it, and go on with the same instruction.
///
/// If the group is a Warp, its threads have one event. They share out the members of the outermost
/// loops, and the work on jets and shapes. All else they do alike, each in its own registers.
template <Vocabulary vocabulary, class Sink, class Group = OneThread>
class Evaluator {
 public:
  WS_INLINE Evaluator(EventObjects const& event, double* registers, Sink const& sink,
                      SiteColumns const& sites = {})
      : event_{event}, registers_{registers}, sink_{sink}, sites_{sites} {}

  /// False if a condition has ended it early.
  template <int depth>
  WS_INLINE bool run(Instruction const* next, Instruction const* end) {
    while (next != end) {
      Instruction const step = *next++;
      if (step.op < Op::pt) {
        registers_[step.result] = arithmetic(step);
      } else if (step.op < Op::fill_object) {
        registers_[step.result] = quantity(step);
      } else if (step.op < Op::loop) {
        combine_objects(step);
      } else if (step.op == Op::skip_unless) {
        if (number(step, step.a) == 0) return false;
      } else if (depth <= (is_shared ? 0 : 1) && step.op == Op::output) {
        if (group_.rank() == 0) output(step);
      } else if (depth == 1 && !is_shared && step.op == Op::gather) {
        event_.gather(object(step.a));
      } else if (step.op == Op::loop) {
        if constexpr (depth == 0 && is_shared) {
          share_loop(step, next);
        } else if constexpr (depth < max_loop_depth) {
          for (int place = none; (place = event_.next(step.source, place)) != none;) {
            store(step.result, event_.momentum(step.source, place), place);
            run<depth + 1>(next, next + step.index);
          }
        }
        next += step.index;
      } else if constexpr (depth == 0) {
        read_event(step);
      }
    }
    return true;
  }

 private:
  static constexpr int none = EventObjects::none;
  static constexpr bool is_shared = std::is_same_v<Group, Warp>;

  WS_INLINE void output(Instruction const& step) const {
    sink_(step.index, number(step, step.a), number(step, step.b), number(step, step.c));
  }

  /// Only the last instruction of a loop has an effect outside it.
  WS_INLINE void share_loop(Instruction const& loop, Instruction const* body) {
    Instruction const* const end = body + loop.index - 1;
    Instruction const last = *end;
    event_.share_out(loop.source, group_, [&](int place) {
      if (place != none) store(loop.result, event_.momentum(loop.source, place), place);
      bool const passes = place != none && run<1>(body, end);
      if (last.op == Op::output) {
        if (passes) output(last);
      } else if (last.op == Op::gather) {
        event_.gather(group_, passes, passes ? object(last.a) : FourVector{});
      } else {
        fold_in_turn(last, passes);
      }
    });
  }

  /// Each thread folds in the values of all, in the order in which one thread would.
  WS_INLINE void fold_in_turn(Instruction const& fold, bool has_value) {
    std::uint32_t turns = group_.ballot(has_value);
    if (fold.op < Op::pt) {
      double const own = has_value ? number(fold, fold.b) : 0;
      double result = registers_[fold.result];
      for (; turns != 0; turns &= turns - 1) {
        double const value = group_.from(lowest_bit(turns), own);
        result = fold.op == Op::add ? result + value : extreme(fold.op, result, value);
      }
      registers_[fold.result] = result;
      return;
    }
    int const member = fold.op == Op::plus ? fold.b : fold.a;
    FourVector const own = has_value ? object(member) : FourVector{};
    double const place = has_value ? place_of(member) : 0;
    for (; turns != 0; turns &= turns - 1) {
      int const rank = lowest_bit(turns);
      store(member, vector_from(group_, rank, own), group_.from(rank, place));
      combine_objects(fold);
    }
  }

  WS_INLINE static double extreme(Op op, double a, double b) {
    return std::isnan(b) ? b : op == Op::min ? smaller(a, b) : larger(a, b);
  }

  WS_INLINE double number(Instruction const& step, int operand) const {
    return operand == Instruction::immediate ? step.constant : registers_[operand];
  }
  WS_INLINE FourVector object(int operand) const {
    double const* const p = registers_ + operand;
    return {p[0], p[1], p[2], p[3]};
  }
  WS_INLINE double place_of(int operand) const { return registers_[operand + 4]; }
  /// The axis of an event that has none has an undefined place too.
  WS_INLINE int index_of(int operand) const {
    return place_of(operand) >= 0 ? static_cast<int>(place_of(operand)) : none;
  }
  WS_INLINE void store(int result, FourVector const& p, double place = none) {
    double* const to = registers_ + result;
    to[0] = p.e, to[1] = p.x, to[2] = p.y, to[3] = p.z, to[4] = place;
  }
  WS_INLINE static double truth(bool condition) { return condition ? 1 : 0; }

  WS_INLINE double arithmetic(Instruction const& step) const {
    double const a = number(step, step.a), b = number(step, step.b);
    // clang-format off
    switch (step.op) {
      case Op::add: return a + b;
      case Op::subtract: return a - b;
      case Op::multiply: return a * b;
      case Op::divide: return a / b;
      case Op::negate: return -a;
      case Op::abs: return std::abs(a);
      case Op::sqrt: return std::sqrt(a);
      case Op::log10: return std::log10(a);
      case Op::min: return extreme(Op::min, a, b);
      case Op::max: return extreme(Op::max, a, b);
      case Op::hypot: return std::sqrt(square(a) + square(b));
      case Op::azimuth_distance: return azimuth_distance(a, b);
      case Op::less: return truth(a < b);
      case Op::less_equal: return truth(a <= b);
      case Op::equal: return truth(a == b);
      case Op::unequal: return truth(a < b || b < a);
      case Op::both: return truth(a != 0 && b != 0);
      case Op::either: return truth(a != 0 || b != 0);
      case Op::negation: return truth(a == 0);
      case Op::choose: return a != 0 ? b : number(step, step.c);
      case Op::copy: return a;
      default: return rarer_function(step.op, a, b);
    }
    // clang-format on
  }

  /// Like the others that are not inlined, it would swell each level of loops.
  WS_NOINLINE static double rarer_function(Op op, double a, double b) {
    if (op == Op::power) return std::isnan(a) || std::isnan(b) ? undefined : std::pow(a, b);
    if (op == Op::log) return std::log(a);
    if (op == Op::exp) return std::exp(a);
    return op == Op::sin ? std::sin(a) : std::cos(a);
  }

  WS_NOINLINE static double angle_of(Op op, FourVector p) {
    if (op == Op::rapidity) return rapidity(p);
    if (op == Op::eta) return pseudorapidity(p);
    // With no pT, atan2 would give 0 or +-pi by the signs of the zeros.
    return pt2(p) == 0 ? 0 : azimuth(p);
  }

  WS_INLINE double quantity(Instruction const& step) const {
    FourVector const p = object(step.a);
    // clang-format off
    switch (step.op) {
      case Op::pt: return pt(p);
      case Op::energy: return p.e;
      case Op::px: return p.x;
      case Op::py: return p.y;
      case Op::pz: return p.z;
      case Op::momentum: return norm3(p);
      case Op::rapidity:
      case Op::eta:
      case Op::phi: return angle_of(step.op, p);
      case Op::mass: return mass(p);
      case Op::mass2: return mass2(p);
      case Op::mt: return std::sqrt(larger((p.e - p.z) * (p.e + p.z), 0.0));
      case Op::energy_fraction:
      case Op::momentum_fraction:
      case Op::id:
      case Op::charge:
      case Op::is_in: return in_event(event_, step.op, step.source, p, index_of(step.a));
      case Op::differ: return truth(place_of(step.a) != place_of(step.b));
      default: return of_pair(step.op, p, object(step.b));
    }
    // clang-format on
  }

  WS_NOINLINE static double in_event(EventObjects event, Op op, Source source, FourVector p,
                                     int place) {
    if (op == Op::is_in) return truth(event.contains(source, place));
    if (op == Op::id || op == Op::charge) {
      if (place == none || place >= EventObjects::first_jet) return undefined;
      return op == Op::id ? event.id(place) : pdg::any_three_charge(event.id(place)) / 3.0;
    }
    FourVector const q = event.in_beam_frame(p);
    return 2 * (op == Op::energy_fraction ? q.e : norm3(q)) / event.beams().sqrt_s();
  }

  WS_NOINLINE static double of_pair(Op op, FourVector p, FourVector q) {
    if (op == Op::dot) return dot(p, q);
    if (op == Op::along) return dot3(p, q) / norm3(q);
    if (op == Op::across) return norm3(cross(p, q)) / norm3(q);
    if (op == Op::angle) return std::atan2(norm3(cross(p, q)), dot3(p, q));
    return std::sqrt(larger(2 * (std::sqrt(pt2(p) * pt2(q)) - p.x * q.x - p.y * q.y), 0.0));
  }

  WS_INLINE void combine_objects(Instruction const& step) {
    if (step.op == Op::fill_object) {
      store(step.result, {step.constant, step.constant, step.constant, step.constant});
    } else if (step.op == Op::plus) {
      store(step.result, object(step.a) + object(step.b));
    } else if (step.op == Op::minus) {
      store(step.result, object(step.a) - object(step.b));
    } else if (step.op == Op::choose_object) {
      int const chosen = number(step, step.a) != 0 ? step.b : step.c;
      store(step.result, object(chosen), place_of(chosen));
    } else if (is_next_hardest(step)) {
      store(step.result, object(step.a), place_of(step.a));
    }
  }

  /// Of members with equal pT, the earlier counts as the harder.
  WS_INLINE bool is_next_hardest(Instruction const& step) const {
    double const own = pt2(object(step.a));
    if (own <= pt2(object(step.result))) return false;
    if (step.b == Instruction::immediate) return true;
    double const last = pt2(object(step.b));
    return own < last || (own == last && place_of(step.a) > place_of(step.b));
  }

  WS_INLINE void read_event(Instruction const& step) {
    if (step.op == Op::boson) {
      store(step.result, event_.boson());
    } else if (step.op == Op::incoming) {
      store(step.result, event_.incoming());
    } else if (step.op == Op::scattered_lepton) {
      store(step.result, EventObjects::scattered_lepton(event_));
    } else if (step.op == Op::q2) {
      FourVector const scattered = EventObjects::scattered_lepton(event_);
      registers_[step.result] = 2 * dot(event_.beam(lepton_beam), scattered) - mass2(scattered);
    } else if (step.op == Op::beam) {
      store(step.result, event_.beam(step.index));
    } else if (step.op == Op::nth_jet) {
      bool const exists = step.index < event_.jet_count();
      int const place = exists ? EventObjects::first_jet + step.index : none;
      store(step.result, exists ? event_.jet(step.index) : EventObjects::absent(), place);
    } else if (step.op == Op::count) {
      int count = 0;
      if constexpr (is_shared) {
        event_.share_out(step.source, group_,
                         [&](int place) { take_place(group_, place != none, count); });
      } else {
        for (int place = none; (place = event_.next(step.source, place)) != none;) ++count;
      }
      registers_[step.result] = count;
    } else if constexpr (vocabulary != Vocabulary::particles) {
      use_space(step);
    }
  }

  WS_INLINE void use_space(Instruction const& step) {
    group_.sync();
    if (step.op == Op::clear) {
      event_.clear();
    } else if (step.op == Op::load) {
      load(step.source);
    } else if (step.op == Op::cluster) {
      if constexpr (is_shared) {
        event_.cluster(step.index != 0, group_, sites_);
      } else {
        event_.cluster(step.index != 0);
      }
    } else if constexpr (vocabulary == Vocabulary::all) {
      measure_shapes(step.op, step.result);
    }
  }

  WS_INLINE void load(Source source) {
    event_.clear();
    if constexpr (is_shared) {
      event_.share_out(source, group_, [&](int place) {
        event_.gather(group_, place != none,
                      place != none ? event_.momentum(source, place) : FourVector{});
      });
    } else {
      for (int place = none; (place = event_.next(source, place)) != none;) {
        event_.gather(event_.momentum(source, place));
      }
    }
  }

  WS_INLINE void measure_rates(Span<Cluster> particles, double* rates) const {
    double const s = event_.beams().s();
    auto const merged = [rates, s](int jets, double kt2) {
      if (jets < 2 + durham_parts) rates[jets - 2] = kt2 / s;
    };
    if constexpr (is_shared) {
      LazySequence sequence{particles, DurhamMeasure{}, group_, sites_};
      for (int jets = static_cast<int>(particles.size()) - 1; jets >= 2; --jets) {
        merged(jets, sequence.step());
      }
    } else {
      cluster_durham(particles, 2, merged);
    }
  }

  WS_INLINE void measure_shapes(Op op, int result) {
    double* const parts = registers_ + result;
    Span<Cluster> const particles = event_.gathered();
    for (int i = 0; i < shape_registers(op); ++i) parts[i] = undefined;
    if (particles.size() < 2) return;
    if (event_.beams().energy[0] != event_.beams().energy[1]) {
      for (std::size_t i = group_.rank(); i < particles.size(); i += group_.size()) {
        particles[i].momentum = event_.in_beam_frame(particles[i].momentum);
      }
      group_.sync();
    }
    if (op == Op::durham_rates) {
      measure_rates(particles, parts);
    } else if (op == Op::thrust_shapes) {
      EventShapes const shapes = event_shapes(particles, group_);
      Hemisphere const &a = shapes.along, &b = shapes.against;
      parts[thrust_part] = shapes.thrust;
      parts[heavy_mass_part] = larger(a.mass, b.mass);
      parts[light_mass_part] = smaller(a.mass, b.mass);
      parts[wide_broadening_part] = larger(a.broadening, b.broadening);
      parts[narrow_broadening_part] = smaller(a.broadening, b.broadening);
      parts[total_broadening_part] = a.broadening + b.broadening;
      parts[hemisphere_count_part] = smaller(a.particles, b.particles);
      store(result + thrust_axis_part, shapes.axis);
    } else if (op == Op::transverse_shapes) {
      TransverseShapes const shapes = transverse_shapes(particles, group_);
      parts[major_part] = shapes.major;
      parts[minor_part] = shapes.minor;
      store(result + major_axis_part, shapes.major_axis);
      store(result + minor_axis_part, shapes.minor_axis);
    } else if (op == Op::tensor_axes) {
      MomentumTensor const quadratic{particles, 2};
      FourVector const first = quadratic.axis(0), last = quadratic.axis(1);
      store(result, first);
      store(result + object_registers, cross(last, first));
      store(result + 2 * object_registers, last);
    } else {
      MomentumTensor const linear{particles, 1}, quadratic{particles, 2};
      parts[c_parameter_part] = 3 * linear.pairs;
      parts[d_parameter_part] = 27 * linear.determinant;
      parts[sphericity_part] = 1.5 * (1 - quadratic.eigenvalue(0));
      parts[aplanarity_part] = 1.5 * quadratic.eigenvalue(1);
    }
  }

  EventObjects event_;
  double* registers_;
  Sink const& sink_;
  SiteColumns sites_;
  Group group_{};
};

}  // namespace detail

/// Runs a program's instructions for one event, and calls `sink(index, a, b, c)` for each output.
/// False if the event fails a requirement; the outputs after it are then left out.
template <Vocabulary vocabulary = Vocabulary::all, class Sink>
WS_INLINE bool evaluate(Span<Instruction const> program, EventObjects const& event,
                        Sink const& sink) {
  double registers[max_registers];
  return detail::Evaluator<vocabulary, Sink>{event, registers, sink}.template run<0>(
      program.begin(), program.end());
}

/// The same by all threads of a warp, for an event that was made for one. Each output is handed to
/// the sink of one thread. `sites` has room for the event's particles.
template <class Sink>
WS_INLINE bool evaluate_by_warp(Span<Instruction const> program, EventObjects const& event,
                                detail::SiteColumns const& sites, Sink const& sink) {
  double registers[max_registers];
  return detail::Evaluator<Vocabulary::all, Sink, Warp>{event, registers, sink, sites}
      .template run<0>(program.begin(), program.end());
}

}  // namespace wellspring::physics
