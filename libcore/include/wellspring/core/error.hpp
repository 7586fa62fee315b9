#pragma once

#include <stdexcept>

namespace wellspring {

/// A failure that is not the user's doing, such as a full disk. Programs exit with status 1.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A setting or file that cannot be used. The message names the cause. Programs exit with 2.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A device's memory is full, or its limit is reached. A smaller batch may fit.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// A run has ended early because it was asked to, or because its time was up.
class Stopped : public Error {
 public:
  using Error::Error;
};

}  // namespace wellspring
