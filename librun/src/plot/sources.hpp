#pragma once

#include <set>
#include <string>

#include "curves.hpp"
#include "tools/stored_file.hpp"

// The histograms of files, in the units in which they are drawn.
namespace wellspring::run {

/// The integration's histograms.
HistogramSource source_of(StoredGrid const& stored);
/// Ours are put in pb; other programs' stay as they are stored.
HistogramSource source_of(analysis::YodaFile file);

/// Sets the source's process and PDF.
void describe_process(Card const& card, HistogramSource& source);

bool has_data_alone(HistogramSource const& source);
/// The first folders of its paths, which are the names of Rivet's analyses.
std::set<std::string> analyses_in(HistogramSource const& source);

}  // namespace wellspring::run
