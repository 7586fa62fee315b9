#pragma once

#include <string>

#include "wellspring/run/options.hpp"

namespace wellspring::run {

enum class FileKind { grid, events, histograms, page, summary, other };

/// By the contents of a regular file.
FileKind kind_of_contents(std::string const& path);

/// Whether writing to this name would replace some contents. Pipes, devices and empty files have
/// none.
bool has_contents(std::string const& path);

/// Throws InputError if an output of this kind would replace a file of another, unless
/// `options.force` is set.
void require_replaceable(std::string const& path, FileKind kind, Options const& options);

}  // namespace wellspring::run
