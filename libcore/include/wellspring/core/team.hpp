#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "wellspring/core/totals.hpp"

namespace wellspring {

/// Joins the ranks of a run, as MPI does. A call returns when its part is done, and throws if
/// another rank has failed.
class Communicator {
 public:
  virtual ~Communicator() = default;
  virtual int rank() const = 0;
  virtual int size() const = 0;
  /// Every rank calls it with as many words, and gets the result. Sums wrap around.
  virtual void combine(std::span<std::uint64_t> words, Combine how) = 0;
  /// Messages between two ranks keep their order, and both ends give the same size.
  virtual void send(int to, std::span<std::byte const> bytes) = 0;
  virtual void receive(int from, std::span<std::byte> bytes) = 0;
};

/// The ranks that share one run; by default, this one alone. A cheap handle.
///
/// All ranks make the same calls in the same order, apart from `send` and `receive`.
class Team {
 public:
  /// Consecutive pieces of work, one for each rank.
  struct Round {
    /// This rank's. It may be empty.
    std::uint64_t first, count;
    /// Where the next round begins.
    std::uint64_t end;
  };

  Team() = default;
  explicit Team(std::shared_ptr<Communicator> communicator);

  int rank() const { return shared_ ? shared_->communicator->rank() : 0; }
  int size() const { return shared_ ? shared_->communicator->size() : 1; }
  bool is_alone() const { return size() == 1; }
  /// The rank that writes the files.
  bool is_root() const { return rank() == 0; }
  /// Spent in the calls below, which includes waiting for slower ranks.
  double seconds() const { return shared_ ? shared_->seconds : 0; }

  /// The next round of the work from `first` to `end`. No piece is longer than any rank's `most`.
  Round next_round(std::uint64_t first, std::uint64_t end, std::uint64_t most) const;

  void combine(std::span<std::uint64_t> words, Combine how) const;
  std::uint64_t largest(std::uint64_t own) const;
  std::uint64_t least(std::uint64_t own) const { return ~largest(~own); }
  /// Whether all ranks have these bytes, by their checksums.
  bool agree_on(std::string_view bytes) const;
  /// Gives all ranks the root's bytes.
  void broadcast(std::string& bytes) const;

  /// Gives each rank's object the totals of all.
  template <class Object>
  void join_totals(Object& object) const {
    if (is_alone()) return;
    object.visit_totals([this](auto words, Combine how) { combine(words, how); });
  }
  void join_totals(Buffer<std::uint64_t>& counts) const;

  template <class Array>
  void send(int to, Array const& values) const {
    std::uint64_t const size = values.size();
    send_bytes(to, std::as_bytes(std::span{&size, 1}));
    send_bytes(to, std::as_bytes(std::span{values}));
  }
  template <class Array>
  void receive(int from, Array& values) const {
    std::uint64_t size = 0;
    receive_bytes(from, std::as_writable_bytes(std::span{&size, 1}));
    values.resize(size);
    receive_bytes(from, std::as_writable_bytes(std::span{values}));
  }

 private:
  struct Shared {
    std::shared_ptr<Communicator> communicator;
    double seconds = 0;
  };

  void send_bytes(int to, std::span<std::byte const> bytes) const;
  void receive_bytes(int from, std::span<std::byte> bytes) const;

  std::shared_ptr<Shared> shared_;
};

}  // namespace wellspring
