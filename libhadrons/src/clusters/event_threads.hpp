#pragma once

#include "wellspring/core/detail/bits.hpp"
#include "wellspring/core/detail/lane_group.hpp"
#include "wellspring/core/math.hpp"

namespace wellspring::hadrons {

/// The threads that form one event's clusters: a whole Warp, or a single one. All must make the
/// same calls, and all get the same results from them.
class EventThreads {
 public:
  /// A value that is not negative, and the index at which it was found.
  struct Found {
    double value = infinity;
    int index = -1;
  };

  WS_INLINE explicit EventThreads(bool is_warp) : is_warp_{is_warp} {}

  WS_INLINE int rank() const { return is_warp_ ? Warp{}.rank() : 0; }
  WS_INLINE int size() const { return is_warp_ ? Warp{}.size() : 1; }
  WS_INLINE void sync() const {
    if (is_warp_) Warp{}.sync();
  }

  /// Whether this thread is the one that takes `index` in a shared loop from 0.
  WS_INLINE bool owns(int index) const { return (index & (size() - 1)) == rank(); }

  /// The order of the additions depends on the number of threads alone.
  template <class T>
  WS_INLINE T sum(T value) const {
    if (!is_warp_) return value;
    for (int step = 1; step < size(); step *= 2) value += Warp{}.from(rank() ^ step, value);
    return value;
  }

  /// Of equal values, that with the lower index.
  WS_INLINE Found minimum(Found own) const {
    if (!is_warp_) return own;
    Ranked const least = Warp{}.least({to_bits(own.value), own.index + 1});
    return {from_bits(least.key), least.index - 1};
  }

  /// The lowest index from `begin` on for which `holds(index)`; `end` if there is none.
  template <class Condition>
  WS_INLINE int find(int begin, int end, Condition const& holds) const {
    for (; begin < end; begin += size()) {
      bool const own = begin + rank() < end && holds(begin + rank());
      std::uint32_t const finders = is_warp_ ? Warp{}.ballot(own) : OneThread{}.ballot(own);
      if (finders != 0) return begin + lowest_bit(finders);
    }
    return end;
  }

  /// One thread does the work, while no other reads or writes.
  template <class Work>
  WS_INLINE void once(Work const& work) const {
    sync();
    if (rank() == 0) work();
    sync();
  }

 private:
  bool is_warp_;
};

}  // namespace wellspring::hadrons
