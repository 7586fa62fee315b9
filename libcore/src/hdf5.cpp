#include "wellspring/core/detail/hdf5.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>
#include <system_error>

#include "hdf5_access.hpp"
#include "hdf5_seal.hpp"

namespace wellspring {
namespace {

hid_t native(Hdf5File::Type type) {
  using enum Hdf5File::Type;
  switch (type) {
    case f64:
      return H5T_NATIVE_DOUBLE;
    case f32:
      return H5T_NATIVE_FLOAT;
    case i32:
      return H5T_NATIVE_INT32;
    case u32:
      return H5T_NATIVE_UINT32;
    case i64:
      return H5T_NATIVE_INT64;
    case u64:
      return H5T_NATIVE_UINT64;
    case u8:
      break;
  }
  return H5T_NATIVE_UINT8;
}

enum class Filled { by_library, by_caller };

/// Without time stamps, so that equal contents give equal files.
hid_t create_dataset(auto& access, hid_t file, std::string const& path, hid_t type, hid_t space,
                     Filled filled = Filled::by_library) {
  hid_t const links = access.own(H5Pcreate(H5P_LINK_CREATE));
  access.check(H5Pset_create_intermediate_group(links, 1));
  hid_t const layout = access.own(H5Pcreate(H5P_DATASET_CREATE));
  access.check(H5Pset_obj_track_times(layout, false));
  // The first kind of object header holds no attribute of over 64 KiB, and a column's label takes
  // 16 bytes. Tracking the attributes' order makes the library take the second kind.
  constexpr std::size_t most_labels_in_header = 4000;
  if (auto const shape = access.shape_of(space);
      shape.size() == 2 && shape[1] > most_labels_in_header && filled == Filled::by_caller) {
    access.check(H5Pset_attr_creation_order(layout, H5P_CRT_ORDER_TRACKED));
  }
  if (filled == Filled::by_caller) {
    access.check(H5Pset_alloc_time(layout, H5D_ALLOC_TIME_EARLY));
    access.check(H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER));
  }
  return access.own(H5Dcreate2(file, path.c_str(), type, space, links, layout, H5P_DEFAULT));
}

hid_t string_type(auto& access, std::size_t length) {
  hid_t const type = access.own(H5Tcopy(H5T_C_S1));
  access.check(H5Tset_size(type, std::max<std::size_t>(length, 1)));
  access.check(H5Tset_strpad(type, H5T_STR_NULLPAD));
  return type;
}

/// The memory and file spaces of some rows of a dataset.
std::pair<hid_t, hid_t> select_rows(auto& access, hid_t dataset, std::size_t first,
                                    std::size_t rows) {
  hid_t const in_file = access.own(H5Dget_space(dataset));
  auto shape = access.shape_of(in_file);
  if (shape.empty() || first > shape[0] || rows > shape[0] - first) {
    access.fail("it has fewer than " + std::to_string(first + rows) + " rows");
  }
  shape[0] = rows;
  std::vector<hsize_t> start(shape.size(), 0);
  start[0] = first;
  std::vector<hsize_t> const count(shape.begin(), shape.end());
  access.check(
      H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  return {access.space(shape), in_file};
}

/// Rows that the file holds just as memory does. Many threads can read those at once, whereas the
/// library serves one at a time.
struct PlainRows {
  int descriptor;
  std::uint64_t offset, bytes;
};

std::optional<PlainRows> find_plain_rows(auto& access, hid_t file, hid_t dataset, hid_t type,
                                         std::size_t first, std::size_t rows) {
  haddr_t const offset = H5Dget_offset(dataset);
  if (offset == HADDR_UNDEF || H5Tequal(access.own(H5Dget_type(dataset)), type) <= 0 ||
      H5Pget_driver(access.own(H5Fget_access_plist(file))) != H5FD_SEC2) {
    return std::nullopt;
  }
  void* descriptor = nullptr;
  access.check(H5Fget_vfd_handle(file, H5P_DEFAULT, &descriptor));
  auto const shape = access.shape_of(access.own(H5Dget_space(dataset)));
  std::uint64_t row_bytes = H5Tget_size(type);
  for (std::size_t axis = 1; axis < shape.size(); ++axis) row_bytes *= shape[axis];
  return PlainRows{*static_cast<int*>(descriptor), offset + first * row_bytes, rows * row_bytes};
}

void check_plausible(auto& access, hid_t file, double elements) {
  hsize_t bytes = 0;
  access.check(H5Fget_filesize(file, &bytes));
  if (elements > static_cast<double>(bytes)) access.fail("it claims to be larger than the file");
}

/// Without the library's file lock, which many network file systems refuse. We need none, since a
/// file has a name of its own while it is written.
hid_t unlocked_file_access(auto& access) {
  hid_t const properties = access.own(H5Pcreate(H5P_FILE_ACCESS));
  access.check(H5Pset_file_locking(properties, false, true));
  return properties;
}

}  // namespace

Hdf5File::Hdf5File(std::int64_t id, std::string name, bool writing)
    : id_{id}, name_{std::move(name)}, writing_{writing} {}

Hdf5File::Hdf5File(Hdf5File&& other) noexcept
    : id_{std::exchange(other.id_, -1)}, name_{std::move(other.name_)}, writing_{other.writing_} {}

Hdf5File Hdf5File::open(std::string const& path, std::string const& name) {
  std::string const& shown = name.empty() ? path : name;
  Access access{"open '" + shown + "' as HDF5", false};
  if (auto const fault = fault_by_seal(path)) access.fail(*fault);
  hid_t const unlocked = unlocked_file_access(access);
  return {access.check(H5Fopen(path.c_str(), H5F_ACC_RDONLY, unlocked)), shown, false};
}

Hdf5File Hdf5File::create(std::string const& path, std::string const& name) {
  Access access{"write '" + name + "'", true};
  // Without caches, data are not copied, and a full disk fails a write. If it failed the closing
  // of a dataset, HDF5 would keep a handle to freed memory.
  hid_t const uncached = unlocked_file_access(access);
  access.check(H5Pset_cache(uncached, 0, 1, 0, 1));
  access.check(H5Pset_sieve_buf_size(uncached, 0));
  // A dataset's place then does not depend on its size.
  access.check(H5Pset_small_data_block_size(uncached, 0));
  access.check(H5Pset_meta_block_size(uncached, 0));
  // HDF5 2 would otherwise choose later structures, which hold time stamps.
  access.check(H5Pset_libver_bounds(uncached, H5F_LIBVER_EARLIEST, H5F_LIBVER_V110));
  return {access.check(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, uncached)), name, true};
}

void Hdf5File::skip_clean_up_at_exit() { H5dont_atexit(); }

Hdf5File::~Hdf5File() {
  try {
    close();
  } catch (Error const&) {  // NOLINT(bugprone-empty-catch): the file is being abandoned
  }
}

void Hdf5File::close() {
  if (id_ < 0) return;
  Access const access{"finish '" + name_ + "'", writing_};
  access.check(H5Fclose(std::exchange(id_, -1)));
}

void Hdf5File::seal(std::string const& path, std::string const& name) {
  std::string const seal = sealed_pieces(path, {}).back().bytes;
  if (!(std::ofstream{path, std::ios::binary | std::ios::app} << seal << std::flush)) {
    throw Error("cannot write '" + name + "': " + std::generic_category().message(errno));
  }
}

bool Hdf5File::contains(std::string const& path) const {
  Access const access{*this, path};
  // H5Lexists fails, and does not say no, if a group on the way is missing.
  for (auto end = path.find('/', 1);; end = path.find('/', end + 1)) {
    if (access.check(H5Lexists(id_, path.substr(0, end).c_str(), H5P_DEFAULT)) == 0) return false;
    if (end == std::string::npos) return true;
  }
}

Hdf5File::Shape Hdf5File::shape(std::string const& path) const {
  Access access{*this, path};
  hid_t const dataset = access.own(H5Dopen2(id_, path.c_str(), H5P_DEFAULT));
  return access.shape_of(access.own(H5Dget_space(dataset)));
}

std::size_t Hdf5File::plausible_size(std::string const& path) const {
  Access access{*this, path};
  double elements = 1;
  for (std::size_t const extent : shape(path)) elements *= static_cast<double>(extent);
  check_plausible(access, id_, elements);
  return static_cast<std::size_t>(elements);
}

void Hdf5File::write_raw(std::string const& path, Type type, void const* values,
                         Shape const& shape) {
  Access access{*this, path};
  hid_t const dataset = create_dataset(access, id_, path, native(type), access.space(shape));
  if (values != nullptr) {
    access.check(H5Dwrite(dataset, native(type), H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  }
  access.finish(dataset);
}

void Hdf5File::read_raw(std::string const& path, Type type, void* values) const {
  if (values == nullptr) return;
  Access access{*this, path};
  hid_t const dataset = access.own(H5Dopen2(id_, path.c_str(), H5P_DEFAULT));
  access.check(H5Dread(dataset, native(type), H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
}

void Hdf5File::write_text(std::string const& path, std::string const& text) {
  Access access{*this, path};
  hid_t const type = string_type(access, text.size());
  hid_t const dataset = create_dataset(access, id_, path, type, access.own(H5Screate(H5S_SCALAR)));
  access.check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.c_str()));
  access.finish(dataset);
}

std::string Hdf5File::read_text(std::string const& path) const {
  Access access{*this, path};
  hid_t const dataset = access.own(H5Dopen2(id_, path.c_str(), H5P_DEFAULT));
  hid_t const type = access.own(H5Dget_type(dataset));
  if (H5Tget_class(type) != H5T_STRING || H5Tis_variable_str(type) != 0 || !shape(path).empty()) {
    access.fail("it is not a text of fixed length");
  }
  check_plausible(access, id_, static_cast<double>(H5Tget_size(type)));
  std::string text(H5Tget_size(type), '\0');
  access.check(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.data()));
  text.resize(std::strlen(text.c_str()));
  return text;
}

std::uint64_t Hdf5File::reserve(std::string const& path, Type type, Shape const& shape) {
  Access access{*this, path};
  hid_t const space = access.space(shape);
  return H5Dget_offset(create_dataset(access, id_, path, native(type), space, Filled::by_caller));
}

void Hdf5File::read_rows_raw(std::string const& path, Type type, std::size_t first,
                             std::size_t rows, void* values) const {
  if (rows == 0) return;
  std::optional<PlainRows> plain;
  {
    Access access{*this, path};
    hid_t const dataset = access.own(H5Dopen2(id_, path.c_str(), H5P_DEFAULT));
    auto const [in_memory, in_file] = select_rows(access, dataset, first, rows);
    if (!writing_) plain = find_plain_rows(access, id_, dataset, native(type), first, rows);
    if (!plain) {
      access.check(H5Dread(dataset, native(type), in_memory, in_file, H5P_DEFAULT, values));
      return;
    }
  }
  for (std::size_t done = 0; done < plain->bytes;) {
    ssize_t const got = pread(plain->descriptor, static_cast<char*>(values) + done,
                              plain->bytes - done, static_cast<off_t>(plain->offset + done));
    if (got > 0) {
      done += got;
    } else if (got == 0 || errno != EINTR) {
      std::string const reason =
          got == 0 ? "the file is truncated" : std::generic_category().message(errno);
      Access{*this, path}.fail(reason);
    }
  }
}

void Hdf5File::write_labels(std::string const& path, std::string const& attribute,
                            std::vector<std::string> const& labels) {
  Access access{*this, path};
  std::vector<char const*> texts(labels.size());
  std::ranges::transform(labels, texts.begin(), [](auto const& label) { return label.c_str(); });
  hid_t const type = access.own(H5Tcopy(H5T_C_S1));
  access.check(H5Tset_size(type, H5T_VARIABLE));
  access.check(H5Tset_cset(type, H5T_CSET_UTF8));
  hid_t const stored = access.own(H5Acreate_by_name(id_, path.c_str(), attribute.c_str(), type,
                                                    access.space({labels.size()}), H5P_DEFAULT,
                                                    H5P_DEFAULT, H5P_DEFAULT));
  access.check(H5Awrite(stored, type, static_cast<void const*>(texts.data())));
}

std::vector<std::string> Hdf5File::read_labels(std::string const& path) const {
  Access access{*this, path};
  hid_t const stored = access.own(
      H5Aopen_by_idx(id_, path.c_str(), H5_INDEX_NAME, H5_ITER_INC, 0, H5P_DEFAULT, H5P_DEFAULT));
  hid_t const type = access.own(H5Aget_type(stored));
  if (H5Tget_class(type) != H5T_STRING) access.fail("its first attribute holds no text");
  auto const count = access.check(H5Sget_simple_extent_npoints(access.own(H5Aget_space(stored))));
  std::size_t const width = H5Tget_size(type);
  check_plausible(access, id_, static_cast<double>(count) * static_cast<double>(width));

  std::vector<std::string> labels;
  if (access.check(H5Tis_variable_str(type)) > 0) {
    std::vector<char*> texts(count);
    access.check(H5Aread(stored, type, static_cast<void*>(texts.data())));
    for (char* const text : texts) {
      labels.emplace_back(text != nullptr ? text : "");
      H5free_memory(text);
    }
  } else {
    std::string packed(count * width, '\0');
    access.check(H5Aread(stored, type, packed.data()));
    for (std::size_t at = 0; at < packed.size(); at += width) {
      labels.emplace_back(&packed[at], strnlen(&packed[at], width));
    }
  }
  return labels;
}

}  // namespace wellspring
