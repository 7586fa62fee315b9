#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace wellspring {

/// An HDF5 file, through the few operations that our formats need. Datasets are named by their
/// full paths, and groups are made as needed. Numbers are double, float or 8-, 32- and 64-bit
/// integers, converted on reading. A failed read throws InputError; a failed write, Error.
class Hdf5File {
 public:
  enum class Type { f64, f32, i32, u32, i64, u64, u8 };
  using Shape = std::vector<std::size_t>;

  /// Refuses a file that does not match its seal. Messages call it `name`, if one is given.
  static Hdf5File open(std::string const& path, std::string const& name = {});
  /// Messages call the file `name`, since `path` is usually an AtomicFile's temporary one.
  static Hdf5File create(std::string const& path, std::string const& name);

  /// For a program to call first, if it closes all its HDF5 files itself. After a file could not
  /// be closed, as on a full disk, the clean-up of HDF5 1.10 crashes.
  static void skip_clean_up_at_exit();

  Hdf5File(Hdf5File&& other) noexcept;
  Hdf5File& operator=(Hdf5File&&) = delete;
  ~Hdf5File();
  /// Flushes a file that was written. Unlike the destructor, it reports a full disk.
  void close();
  /// Appends a checksum of all its bytes to a file that is closed.
  static void seal(std::string const& path, std::string const& name);

  std::string const& name() const { return name_; }
  bool contains(std::string const& path) const;
  Shape shape(std::string const& path) const;

  /// A whole dataset; one-dimensional unless a shape is given.
  template <class T>
  void write(std::string const& path, std::vector<T> const& values, Shape const& shape = {}) {
    write_raw(path, type_of<T>(), values.data(), shape.empty() ? Shape{values.size()} : shape);
  }
  /// Refuses a dataset that claims more elements than the file has bytes, before allocating.
  template <class T>
  std::vector<T> read(std::string const& path) const {
    std::vector<T> values(plausible_size(path));
    read_raw(path, type_of<T>(), values.data());
    return values;
  }

  void write_text(std::string const& path, std::string const& text);
  std::string read_text(std::string const& path) const;

  /// Makes room for a dataset in one piece, unwritten, and returns its place in the file.
  std::uint64_t reserve(std::string const& path, Type type, Shape const& shape);
  template <class T>
  void read_rows(std::string const& path, std::size_t first, std::size_t rows, T* values) const {
    read_rows_raw(path, type_of<T>(), first, rows, values);
  }

  /// An attribute that is a list of variable-length strings, as LHEH5 names its columns.
  void write_labels(std::string const& path, std::string const& attribute,
                    std::vector<std::string> const& labels);
  /// The strings, of fixed or variable length, in a dataset's first attribute by name.
  std::vector<std::string> read_labels(std::string const& path) const;

 private:
  Hdf5File(std::int64_t id, std::string name, bool writing);

  template <class T>
  static constexpr Type type_of() {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) != 2 && sizeof(T) <= 8);
    if (std::is_floating_point_v<T>) return sizeof(T) == 8 ? Type::f64 : Type::f32;
    if (sizeof(T) == 1) return Type::u8;
    if (std::is_signed_v<T>) return sizeof(T) == 8 ? Type::i64 : Type::i32;
    return sizeof(T) == 8 ? Type::u64 : Type::u32;
  }

  class Access;
  std::size_t plausible_size(std::string const& path) const;
  void write_raw(std::string const& path, Type type, void const* values, Shape const& shape);
  void read_raw(std::string const& path, Type type, void* values) const;
  void read_rows_raw(std::string const& path, Type type, std::size_t first, std::size_t rows,
                     void* values) const;

  std::int64_t id_;
  std::string name_;
  bool writing_;
};

}  // namespace wellspring
