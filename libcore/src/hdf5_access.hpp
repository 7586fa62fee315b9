#pragma once

#include <hdf5.h>

#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "wellspring/core/detail/hdf5.hpp"
#include "wellspring/core/error.hpp"

namespace wellspring {

/// One operation on a file: it locks and silences the library, turns failures into exceptions,
/// and closes every handle that it was given.
class Hdf5File::Access {
 public:
  Access(std::string doing, bool writing) : doing_{std::move(doing)}, writing_{writing} {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Access(Hdf5File const& file, std::string const& path)
      : Access{(file.writing_ ? "write " : "read ") + path + " in '" + file.name_ + "'",
               file.writing_} {}
  Access(Access const&) = delete;
  Access& operator=(Access const&) = delete;

  ~Access() {
    for (auto id = handles_.rbegin(); id != handles_.rend(); ++id) H5Idec_ref(*id);
    H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_);
  }

  [[noreturn]] void fail(std::string const& reason) const {
    std::string const message = "cannot " + doing_ + ": " + reason;
    if (writing_) throw Error(message);
    throw InputError(message);
  }

  template <class Status>
  Status check(Status status) const {
    if (status < 0) fail(innermost_reason());
    return status;
  }

  hid_t own(hid_t id) { return handles_.emplace_back(check(id)); }

  /// Closes a dataset now, because its last bytes are written, or fail to be, only then.
  void finish(hid_t dataset) {
    std::erase(handles_, dataset);
    check(H5Dclose(dataset));
  }

  hid_t space(Shape const& shape) {
    std::vector<hsize_t> const extent(shape.begin(), shape.end());
    return own(H5Screate_simple(static_cast<int>(extent.size()), extent.data(), nullptr));
  }

  Shape shape_of(hid_t space) const {
    std::vector<hsize_t> extent(check(H5Sget_simple_extent_ndims(space)));
    check(H5Sget_simple_extent_dims(space, extent.data(), nullptr));
    return {extent.begin(), extent.end()};
  }

 private:
  static std::string innermost_reason() {
    std::string reason = "HDF5 gives no reason";
    auto const keep_first = [](unsigned depth, H5E_error2_t const* error, void* text) -> herr_t {
      if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
      return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &reason);
    // The system's message, such as "No space left on device", is quoted amid much else.
    std::string const marker = "error message = '";
    if (auto begin = reason.find(marker); begin != std::string::npos) {
      begin += marker.size();
      return reason.substr(begin, reason.find('\'', begin) - begin);
    }
    return reason;
  }

  /// HDF5 has global state, and only some builds of it take a lock of their own.
  static std::recursive_mutex& library_mutex() {
    static std::recursive_mutex mutex;
    return mutex;
  }

  std::scoped_lock<std::recursive_mutex> lock_{library_mutex()};
  std::string doing_;
  bool writing_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
  std::vector<hid_t> handles_;
};

}  // namespace wellspring
