// The part of Lheh5Reader that reads what a file says about its run.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats.hpp"
#include "lheh5_cells.hpp"
#include "lheh5_layout.hpp"
#include "sample_keys.hpp"
#include "wellspring/physics/detail/lheh5_reader.hpp"

namespace wellspring::physics {
namespace {

using lheh5::Cells;
using lheh5::columns;
using lheh5::known_or;
using lheh5::mismatch;
using lheh5::row_at;

template <class T>
T read_value(Hdf5File const& file, std::string const& name) {
  auto const values = file.read<T>("/wellspring/" + name);
  if (values.size() != 1) {
    throw InputError(fmt::format("'{}': /wellspring/{} must be one number", file.name(), name));
  }
  return values.front();
}

}  // namespace

void Lheh5Reader::read_run_tables() {
  auto init_values = file_.read<double>("/init");
  for (double& value : init_values) value = known_or(value, 0);
  if (init_values.size() != columns<lheh5::InitRow>) refuse("/init does not have 10 numbers");
  auto const init = row_at<lheh5::InitRow>(init_values.data());
  Cells const init_cells{file_, "/init", 0};
  init_cells.expect_finite(init_values.data(), init_values.size());
  for (int beam : {0, 1}) {
    sample_.beams.id[beam] = init_cells.whole<int>("a beam", init.beam[beam], -1e9, 2e9);
    sample_.beams.energy[beam] = init.energy[beam];
    if (init.energy[beam] <= 0) init_cells.refuse("a beam's energy is not positive");
  }
  sample_.pdf_id = init_cells.whole<int>("PDFsetA", init.pdf_set[0], -1, INT32_MAX);
  sample_.pdf_id = std::max(sample_.pdf_id, 0);
  strategy_ = init_cells.whole<int>("weightingStrategy", init.strategy, -4, 4);

  constexpr std::size_t width = columns<lheh5::ProcessRow>;
  std::size_t const processes = rows_of("/procInfo", width);
  if (processes < 1 || processes > max_processes) {
    refuse(fmt::format("it has {} processes; it may have from 1 to {}", processes, max_processes));
  }
  auto values = file_.read<double>("/procInfo");
  for (double& value : values) value = known_or(value, 0);
  for (std::size_t i = 0; i < processes; ++i) {
    Cells const cells{file_, "/procInfo", i};
    cells.expect_finite(&values[i * width], width);
    auto const row = row_at<lheh5::ProcessRow>(&values[i * width]);
    double const particles = std::max(row.lo_particles, row.nlo_particles + 1);
    sample_.processes.push_back({row.cross_section, row.error,
                                 cells.whole<std::size_t>("npLO", particles, 0, max_particles)});
    sample_.processes.back().id = cells.whole<int>("procId", row.id, -INT32_MAX, INT32_MAX);
    process_of_id_.emplace(row.id, static_cast<int>(i + 1));
    has_nlo_process_ = has_nlo_process_ || row.nlo_particles > 0;
    sample_.cross_section += row.cross_section;
    sample_.error = std::hypot(sample_.error, row.error);
    sample_.unit_weight += row.unit_weight;
  }
}

void Lheh5Reader::read_provenance() {
  auto const format = read_value<std::uint32_t>(file_, "format_version");
  check_format_version(path_, format);
  SampleKeys keys;
  for (auto const& name : lheh5::key_names(file_)) {
    std::string const path = "/wellspring/" + name;
    keys[name] = file_.shape(path).empty() ? file_.read_text(path)
                                           : std::to_string(read_value<std::uint64_t>(file_, name));
  }
  keys.erase("format_version");
  if (!keys.contains("card")) refuse("it lacks /wellspring/card");
  take_keys(std::move(keys), sample_, path_);
  process_of_id_.clear();
  sample_.cross_section = read_value<double>(file_, "cross_section");
  sample_.error = read_value<double>(file_, "error");
  sample_.acceptance = read_value<double>(file_, "acceptance");
  if (!(sample_.acceptance > 0) || !std::isfinite(sample_.acceptance)) {
    refuse("/wellspring/acceptance is not a positive number");
  }
  overweights_ = {read_value<std::uint64_t>(file_, "overweight_events"),
                  read_value<double>(file_, "overweight_share")};
  if (file_.shape("/wellspring/event_numbers") != Hdf5File::Shape{sample_.events}) {
    refuse("/wellspring/event_numbers does not have one number an event");
  }
  if (sample_.events > 0) {
    file_.read_rows("/wellspring/event_numbers", 0, 1, &sample_.numbers.first);
    file_.read_rows("/wellspring/event_numbers", sample_.events - 1, 1, &sample_.numbers.end);
    ++sample_.numbers.end;
  }
  if (file_.contains("/wellspring/failed_events")) {
    failed_numbers_ = file_.read<std::uint64_t>("/wellspring/failed_events");
    std::ranges::sort(failed_numbers_);
  }
  if (file_.contains("/wellspring/checksums")) check_run();
}

void Lheh5Reader::check_run() {
  stated_checksums_ = file_.read<std::uint32_t>("/wellspring/checksums");
  if (stated_checksums_.size() != lheh5::part_count) refuse("/wellspring/checksums is damaged");
  if (lheh5::run_checksum(file_, sample_.numbers) != stated_checksums_[lheh5::run]) {
    report_damage(mismatch("the description of its run"));
  }
}

}  // namespace wellspring::physics
