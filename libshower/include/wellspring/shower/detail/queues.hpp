#pragma once

#include <cstdint>

#include "wellspring/core/detail/block.hpp"
#include "wellspring/core/detail/lane_group.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::shower {

/// What an event waits for, from the costliest. Each is followed by a trial. An event with many
/// rejections in a row gets a whole warp for its trials.
enum class Queue { change, initial_branching, final_branching, renewal, trial, many_trials };

/// What a thread does in a turn.
struct Turn {
  static constexpr int none = -1;

  int place = none;
  /// Whether its whole warp has that place.
  bool by_warp = false;
  /// The most trials that it makes.
  int trials = 1;
};

/// Sorts a block's places, which each hold an event, by what they wait for. The block has more
/// places than threads, so in each turn nearly all threads get the same kind of work.
class Queues {
 public:
  static constexpr int count = 6;

  /// Of the block's memory, as a multiple of 16.
  static WS_INLINE int bytes(int places) { return (32 + count * places * 2 + 15) / 16 * 16; }

  /// All threads call this. Every place then waits for its first event.
  WS_INLINE Queues(Block const& block, int byte_offset, int places)
      : block_{block},
        sizes_{block.shared<int>(byte_offset)},
        entries_{block.shared<std::uint16_t>(byte_offset + 32)},
        places_{places} {
    for (int i = block.rank(); i < count; i += block.size()) sizes_[i] = i == 0 ? places : 0;
    for (int i = block.rank(); i < places; i += block.size()) entries_[i] = places - 1 - i;
  }

  /// All threads call this. False if no place waits.
  WS_INLINE bool take(Turn& turn) const {
    block_.sync();
    int sizes[count];
    WS_UNROLL
    for (int i = 0; i < count; ++i) sizes[i] = sizes_[i];
    Queue const first = choose(sizes);
    constexpr int many = static_cast<int>(Queue::many_trials);
    int const warps = smaller(sizes[many], block_.size() / Warp{}.size());
    int given = warps * Warp{}.size();
    sizes[many] -= warps;
    turn = Turn{};
    turn.by_warp = block_.rank() < given;
    if (turn.by_warp) {
      turn.place = entries_[many * places_ + sizes[many] + block_.rank() / Warp{}.size()];
    }
    // Threads that would be idle take cheaper work, which holds up no other.
    WS_UNROLL
    for (int i = 0; i < many; ++i) {
      auto const queue = static_cast<Queue>(i);
      bool const is_left_out =
          queue < first || (first == Queue::change && queue != first && queue < Queue::renewal);
      if (queue == Queue::trial) {
        // Warps with trials alone have time for several while the others branch.
        given = (given + Warp{}.size() - 1) / Warp{}.size() * Warp{}.size();
        if (block_.rank() >= given && first < Queue::renewal) turn.trials = 3;
      }
      int const taken = is_left_out ? 0 : smaller(sizes[i], block_.size() - given);
      int const own = block_.rank() - given;
      sizes[i] -= taken;
      if (own >= 0 && own < taken) turn.place = entries_[i * places_ + sizes[i] + own];
      given += taken;
    }
    block_.sync();
    if (block_.rank() == 0) {
      WS_UNROLL
      for (int i = 0; i < count; ++i) sizes_[i] = sizes[i];
    }
    block_.sync();
    return given > 0;
  }

  WS_INLINE void add(Queue queue, int place) const {
    int const i = static_cast<int>(queue);
    entries_[i * places_ + block_.add(sizes_ + i, 1)] = place;
  }

 private:
  /// The longest; but events that all fit into one turn do not wait.
  WS_INLINE Queue choose(int const* sizes) const {
    int const changes = sizes[0], branchings = sizes[1] + sizes[2];
    int const renewals = sizes[3], trials = sizes[4];
    int const most = larger(larger(branchings, renewals), trials);
    if (changes >= smaller(most, block_.size())) return Queue::change;
    if (branchings >= smaller(most, block_.size()) ||
        branchings + renewals + trials <= block_.size()) {
      return Queue::initial_branching;
    }
    return renewals >= smaller(most, block_.size()) ? Queue::renewal : Queue::trial;
  }

  Block const& block_;
  int* sizes_;
  std::uint16_t* entries_;
  int places_;
};

}  // namespace wellspring::shower
