#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "wellspring/core/buffer.hpp"
#include "wellspring/core/team.hpp"

namespace wellspring {

/// What a run needs to go on, as bytes. One `transfer(State&)` of an object serves to save it and
/// to restore it. The bytes suit only the same version of the library.
class State {
 public:
  /// To save into.
  State() = default;
  /// To restore from. Throws InputError later, if the bytes do not fit what is asked for.
  explicit State(std::string bytes) : bytes_{std::move(bytes)}, is_restoring_{true} {}

  bool is_restoring() const { return is_restoring_; }
  std::string const& bytes() const { return bytes_; }

  /// Plain values, objects with a `transfer`, and strings, vectors and buffers of them.
  template <class... T>
  void operator()(T&... values) {
    (transfer(values), ...);
  }

  /// Saves the totals of all ranks together, and restores them to the root, so that a run can go
  /// on with any number of ranks.
  TotalsVisitor totals(Team const& team);

  /// The length of a list. Its elements must then take a byte or more each.
  template <class List>
  void length(List& list) {
    list.resize(checked_length(list.size(), 1));
  }

 private:
  template <class T>
  static constexpr bool has_transfer = requires(T& value, State& state) { value.transfer(state); };

  template <class T>
  void transfer(T& value) {
    if constexpr (has_transfer<T>) {
      value.transfer(*this);
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      transfer_bytes(&value, sizeof value);
    }
  }

  template <class T>
  void transfer(std::vector<T>& values) {
    if constexpr (std::is_trivially_copyable_v<T> && !has_transfer<T>) {
      values.resize(checked_length(values.size(), sizeof(T)));
      transfer_bytes(values.data(), values.size() * sizeof(T));
    } else {
      length(values);
      for (T& value : values) transfer(value);
    }
  }

  template <class T>
  void transfer(Buffer<T>& buffer) {
    std::vector<T> values = is_restoring_ ? std::vector<T>{} : buffer.to_host();
    transfer(values);
    if (is_restoring_) buffer.assign(values);
  }

  void transfer(std::string& text);
  void transfer_bytes(void* data, std::size_t size);
  void transfer_sparse(std::vector<std::uint64_t>& words);
  std::size_t checked_length(std::uint64_t length, std::size_t bytes_each);
  void require(bool holds) const;

  std::string bytes_;
  std::size_t position_ = 0;
  bool is_restoring_ = false;
};

/// Saves some work into a State.
using StateSaver = std::function<void(State&)>;

}  // namespace wellspring
