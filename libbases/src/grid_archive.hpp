#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "wellspring/core/detail/checksum.hpp"
#include "wellspring/core/detail/hdf5.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/core/state.hpp"

// A writer and a reader with the same methods, which keep a CRC-32 of all the values that pass:
//   text, number, array   one dataset
//   rows                  the length of a vector of structs
//   column                one member of each of them
//   lists                 a vector or string in each of them, joined, with their lengths apart
namespace wellspring::bases::detail {

/// The type in the file.
template <class T, class Plain = std::remove_cvref_t<T>>
using Stored = std::conditional_t<sizeof(Plain) == 1 || std::is_enum_v<Plain>, std::uint8_t, Plain>;

class Checksummed {
 public:
  std::uint32_t checksum() const { return checksum_.value(); }

 protected:
  void note(auto const& values) { checksum_.add_field(bytes_of(values)); }

 private:
  Checksum checksum_;
};

class GridWriter : public Checksummed {
 public:
  explicit GridWriter(Hdf5File& file) : file_{&file} {}

  void text(std::string const& path, std::string const& text) {
    note(text);
    file_->write_text(path, text);
  }

  template <class T>
  void array(std::string const& path, std::vector<T> const& values) {
    note(values);
    file_->write(path, values);
  }

  template <class T>
  void number(std::string const& path, T value) {
    array(path, std::vector{static_cast<Stored<T>>(value)});
  }

  template <class Row>
  void rows(std::string const& path, std::vector<Row> const& rows) {
    number<std::uint64_t>(path, rows.size());
  }

  template <class Row, class Pick>
  void column(std::string const& path, std::vector<Row> const& rows, Pick const& pick) {
    using T = Stored<std::invoke_result_t<Pick, Row const&>>;
    std::vector<T> values;
    values.reserve(rows.size());
    for (Row const& row : rows) values.push_back(static_cast<T>(std::invoke(pick, row)));
    array(path, values);
  }

  template <class Row, class Pick, class Member = std::identity>
  void lists(std::string const& path, std::vector<Row> const& rows, Pick const& pick,
             Member const& member = {}) {
    using List = std::remove_cvref_t<std::invoke_result_t<Pick, Row const&>>;
    std::vector<typename List::value_type> joined;
    std::vector<std::uint64_t> lengths;
    for (Row const& row : rows) {
      List const& list = std::invoke(pick, row);
      joined.insert(joined.end(), list.begin(), list.end());
      lengths.push_back(list.size());
    }
    array(path + "_lengths", lengths);
    column(path, joined, member);
  }

 private:
  Hdf5File* file_;
};

class GridReader : public Checksummed {
 public:
  explicit GridReader(Hdf5File const& file) : file_{&file} {}

  void text(std::string const& path, std::string& text) { note(text = file_->read_text(path)); }

  template <class T>
  void array(std::string const& path, std::vector<T>& values) {
    note(values = file_->read<T>(path));
  }

  template <class T>
  void number(std::string const& path, T& value) {
    value = static_cast<T>(read<Stored<T>>(path, 1).front());
  }

  template <class Row>
  void rows(std::string const& path, std::vector<Row>& rows) {
    // Each row takes bytes in the file, so a count that lies cannot claim much memory.
    std::uint64_t const most_rows =
        std::min<std::uint64_t>(1 << 20, std::filesystem::file_size(file_->name()) / 8);
    auto const count = read<std::uint64_t>(path, 1).front();
    require(count <= most_rows, path);
    rows.resize(count);
  }

  template <class Row, class Pick>
  void column(std::string const& path, std::vector<Row>& rows, Pick const& pick) {
    using T = std::remove_cvref_t<std::invoke_result_t<Pick, Row&>>;
    auto const values = read<Stored<T>>(path, rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
      std::invoke(pick, rows[i]) = static_cast<T>(values[i]);
  }

  template <class Row, class Pick, class Member = std::identity>
  void lists(std::string const& path, std::vector<Row>& rows, Pick const& pick,
             Member const& member = {}) {
    using List = std::remove_cvref_t<std::invoke_result_t<Pick, Row&>>;
    using T = std::remove_cvref_t<std::invoke_result_t<Member, typename List::value_type&>>;
    auto const lengths = read<std::uint64_t>(path + "_lengths", rows.size());
    std::vector<Stored<T>> joined;
    array(path, joined);
    std::size_t next = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      require(lengths[i] <= joined.size() - next, path);
      List& list = std::invoke(pick, rows[i]);
      list.resize(lengths[i]);
      for (auto& element : list) std::invoke(member, element) = static_cast<T>(joined[next++]);
    }
  }

 private:
  static void require(bool fits, std::string const& path) {
    if (!fits) throw InputError("'" + path + "' has the wrong size");
  }

  template <class T>
  std::vector<T> read(std::string const& path, std::size_t size) {
    std::vector<T> values;
    array(path, values);
    require(values.size() == size, path);
    return values;
  }

  Hdf5File const* file_;
};

/// The same methods for a checkpoint, in either direction.
class GridState {
 public:
  explicit GridState(State& state) : state_{state} {}

  void text(std::string const& /*path*/, std::string& text) { state_(text); }
  void array(std::string const& /*path*/, auto& values) { state_(values); }
  void number(std::string const& /*path*/, auto& value) { state_(value); }
  void rows(std::string const& /*path*/, auto& rows) { state_.length(rows); }
  void column(std::string const& /*path*/, auto& rows, auto const& pick) {
    for (auto& row : rows) state_(std::invoke(pick, row));
  }
  template <class Member = std::identity>
  void lists(std::string const& path, auto& rows, auto const& pick, Member const& member = {}) {
    for (auto& row : rows) {
      state_.length(std::invoke(pick, row));
      column(path, std::invoke(pick, row), member);
    }
  }

 private:
  State& state_;
};

}  // namespace wellspring::bases::detail
