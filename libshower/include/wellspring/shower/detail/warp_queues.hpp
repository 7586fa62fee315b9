#pragma once

#include <cstdint>

#include "wellspring/core/detail/bits.hpp"
#include "wellspring/core/detail/block_atomic.hpp"
#include "wellspring/shower/detail/queues.hpp"

namespace wellspring::shower {

/// Sorts a block's places, which each hold an event, by what they wait for. The block has more
/// places than threads, so a warp nearly always finds one kind of work for all its threads.
///
/// Each queue is a ring, with counts of the entries that were ever added and taken. An entry is
/// counted before it is written, so whoever takes it may have to wait for it.
class WarpQueues {
 public:
  static constexpr int count = 6;

  /// Of the block's memory, as a multiple of 16.
  static WS_INLINE int bytes(int places) { return (header_words + count * ring_size(places)) * 4; }

  /// All threads call this. Every place then waits for its first event.
  WS_INLINE WarpQueues(Block const& block, int byte_offset, int places)
      : block_{block}, words_{block.shared<std::uint32_t>(byte_offset)}, ring_{ring_size(places)} {}
  WS_INLINE void start(int places) const {
    for (int i = block_.rank(); i < header_words; i += block_.size()) {
      words_[i] = words_ + i == added(0) || words_ + i == in_use() ? places : 0;
    }
    for (int i = block_.rank(); i < count * ring_; i += block_.size()) {
      words_[header_words + i] = i < places ? i : empty;
    }
    block_.sync();
  }

  /// All threads of a warp call this. False once every place has been given up.
  WS_INLINE bool take(Turn& turn) const {
    Warp const warp;
    warp.sync();
    Claim claim{};
    if (warp.rank() == 0) claim = claim_longest();
    claim = {warp.from(0, claim.queue), warp.from(0, claim.first), warp.from(0, claim.size)};
    turn = Turn{};
    if (warp.rank() < claim.size) {
      std::uint32_t* const from = entry(claim.queue, claim.first + warp.rank());
      std::uint32_t place = empty;
      while (place == empty) place = in_block::exchange(from, empty);
      turn.place = static_cast<int>(place);
    }
    in_block::fence();
    warp.sync();
    turn.by_warp = claim.size == 1 && claim.queue >= static_cast<int>(Queue::trial);
    if (turn.by_warp) turn.place = warp.from(0, turn.place);
    return claim.size > 0;
  }

  WS_INLINE void add(Queue queue, int place) const {
    int const i = static_cast<int>(queue);
    in_block::fence();
    std::uint32_t* const to = entry(i, block_.add(added(i), 1));
    while (in_block::compare_and_swap(to, empty, place) != empty) {
    }
  }

  /// For a place that gets no further event.
  WS_INLINE void give_up() const { block_.add(in_use(), UINT32_MAX); }

 private:
  static constexpr int header_words = 16;
  static constexpr std::uint32_t empty = UINT32_MAX;

  struct Claim {
    int queue;
    std::uint32_t first;
    int size;
  };

  static WS_INLINE int ring_size(int places) { return 2 << floor_log2(larger(places - 1, 1)); }

  WS_INLINE std::uint32_t* added(int queue) const { return words_ + queue; }
  WS_INLINE std::uint32_t* taken(int queue) const { return words_ + count + queue; }
  WS_INLINE std::uint32_t* in_use() const { return words_ + 2 * count; }
  WS_INLINE std::uint32_t* entry(int queue, std::uint32_t number) const {
    return words_ + header_words + queue * ring_ + (number & (ring_ - 1));
  }

  /// Waits while other warps hold all the events. Its size is 0 if there are none.
  WS_INLINE Claim claim_longest() const {
    constexpr int many = static_cast<int>(Queue::many_trials);
    while (true) {
      Claim best{};
      WS_UNROLL
      for (int i = 0; i < count; ++i) {
        std::uint32_t const first = in_block::read(taken(i));
        auto const size = static_cast<int>(in_block::read(added(i)) - first);
        if (size > (i == many ? 0 : best.size)) best = {i, first, i == many ? 1 : size};
      }
      best.size = smaller(best.size, Warp{}.size());
      if (best.size == 0) {
        if (in_block::read(in_use()) == 0) return best;
        in_block::pause();
      } else if (in_block::compare_and_swap(taken(best.queue), best.first,
                                            best.first + best.size) == best.first) {
        return best;
      }
    }
  }

  Block const& block_;
  std::uint32_t* words_;
  int ring_;
};

}  // namespace wellspring::shower
