#pragma once

namespace wellspring::run {

/// The warning that hard events of several multiplicities carry, in files too, until they are
/// merged. Stored files hold this very text, so it must not change.
inline constexpr char const* unmerged_mark =
    "the hard events differ in their number of jets and are not merged: their sum is no physical "
    "cross section, and without merging their showers count the same events twice";

}  // namespace wellspring::run
