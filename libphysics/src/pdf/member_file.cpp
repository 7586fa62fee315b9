#include "pdf/member_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/core/error.hpp"
#include "wellspring/physics/particle_id.hpp"
#include "wellspring/physics/pdf_view.hpp"

namespace wellspring::physics {
namespace {

constexpr std::string_view separator = "---";
constexpr std::size_t max_header_bytes = 1 << 20;

/// Knots must be this far apart in their logarithm to give an interval a width.
bool rises(double low, double high) { return high > low * (1 + 1e-12); }

std::vector<double> sorted_flavours(std::vector<double> ids) {
  std::ranges::replace(ids, 0.0, double{pdg::gluon});
  std::ranges::sort(ids);
  return ids;
}

class MemberReader {
 public:
  explicit MemberReader(NamedText const& file) : file_{file}, lines_{file.text, file.name} {}

  MemberGrid read(PdfMetadata& metadata) {
    metadata.add(read_header(), file_.name);
    if (metadata.word("Format", "lhagrid1") != "lhagrid1") {
      metadata.reject("Format", "only lhagrid1 is supported");
    }
    if (metadata.has("Flavors")) flavours_ = sorted_flavours(metadata.reals("Flavors"));
    read_subgrid(next_line());
    while (auto const line = lines_.next()) read_subgrid(*line);
    check_last_scale(metadata);
    return std::move(grid_);
  }

 private:
  std::string_view next_line() {
    auto const line = lines_.next();
    if (!line) lines_.fail("the file is cut short; each subgrid must end with a line '---'");
    return *line;
  }

  std::string read_header() {
    std::string_view line = next_line();
    while (line != separator) line = next_line();
    std::size_t const length = line.data() - file_.text.data();
    if (length > max_header_bytes) lines_.fail("the header is longer than 1 MiB");
    return file_.text.substr(0, length);
  }

  void read_numbers(std::string_view line, std::vector<double>& numbers) const {
    numbers.clear();
    for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
      if (numbers.size() == max_pdf_knots) {
        lines_.fail(fmt::format("a line has more than {} numbers", max_pdf_knots));
      }
      numbers.push_back(lines_.real(word));
    }
  }

  void read_x_knots(std::string_view line) {
    std::vector<double> x;
    read_numbers(line, x);
    if (x.size() < 4 || x.front() < 1e-100 || x.back() > 1 + 1e-6 ||
        std::ranges::adjacent_find(x, std::not_fn(rises)) != x.end()) {
      lines_.fail("the x knots must be four or more, and rise from above 0 to at most 1");
    }
    if (!grid_.x.empty() && x != grid_.x)
      lines_.fail("the x knots differ from the first subgrid's");
    grid_.x = std::move(x);
  }

  void read_scale_knots() {
    std::vector<double> q;
    read_numbers(next_line(), q);
    grid_.q.insert(grid_.q.end(), q.begin(), q.end());
    if (q.size() < 2 || !are_scale_knots(grid_.q)) {
      lines_.fail("the Q knots must be two or more, be positive, and rise from the last subgrid's");
    }
    if (grid_.q.size() > max_pdf_knots || grid_.q.size() * grid_.x.size() > max_pdf_points) {
      lines_.fail(fmt::format("the grid has {} by {} knots; the limits are {} and {} in all",
                              grid_.x.size(), grid_.q.size(), max_pdf_knots, max_pdf_points));
    }
  }

  /// The slot of each column; -1 for a flavour that is not kept, such as the photon.
  std::vector<int> read_columns() {
    std::vector<double> ids;
    read_numbers(next_line(), ids);
    auto const flavours = sorted_flavours(ids);
    if (flavours_.empty()) flavours_ = flavours;
    if (flavours != flavours_ || std::ranges::adjacent_find(flavours) != flavours.end()) {
      lines_.fail(fmt::format("the columns are for flavours [{}]; each of [{}] is wanted once",
                              fmt::join(ids, ", "), fmt::join(flavours_, ", ")));
    }
    std::vector<int> slots;
    for (double const id : ids) {
      if (id != std::floor(id)) lines_.fail(fmt::format("{} is not a PDG id", id));
      bool const kept = id == pdg::gluon || std::abs(id) <= pdg::bottom;
      slots.push_back(kept ? pdf_slot(static_cast<int>(id)) : -1);
      if (kept) grid_.present_slots |= 1U << slots.back();
    }
    return slots;
  }

  void read_subgrid(std::string_view first_line) {
    std::size_t const first_q = grid_.q.size();
    read_x_knots(first_line);
    read_scale_knots();
    auto const slots = read_columns();
    std::size_t const x_count = grid_.x.size();
    std::size_t const rows = x_count * (grid_.q.size() - first_q);
    if (rows > file_.text.size())
      lines_.fail(fmt::format("the file is too short for {} rows", rows));
    grid_.values.resize(grid_.q.size() * x_count * pdf_flavour_count);

    std::vector<double> row;
    for (std::size_t x = 0; x < x_count; ++x) {
      for (std::size_t q = first_q; q < grid_.q.size(); ++q) {
        std::string_view const line = next_line();
        if (line == separator)
          lines_.fail(fmt::format("the subgrid ends before its {} rows", rows));
        read_numbers(line, row);
        if (row.size() != slots.size()) {
          lines_.fail(fmt::format("found {} values for {} flavours", row.size(), slots.size()));
        }
        double* const values = &grid_.values[(q * x_count + x) * pdf_flavour_count];
        for (std::size_t column = 0; column < slots.size(); ++column) {
          if (slots[column] >= 0) values[slots[column]] = row[column];
        }
      }
    }
    if (next_line() != separator) lines_.fail(fmt::format("'---' is wanted after {} rows", rows));
  }

  /// A file that is cut between two subgrids is well formed, but stops at a quark's threshold.
  void check_last_scale(PdfMetadata const& metadata) const {
    constexpr double above_all_thresholds = 200;
    double const promised = metadata.real("QMax", 0);
    if (grid_.q.back() < std::min(0.99 * promised, above_all_thresholds)) {
      lines_.fail(fmt::format("the file is cut short; its grid ends at Q = {}, but QMax is {}",
                              grid_.q.back(), promised));
    }
  }

  NamedText const& file_;
  TextLines lines_;
  MemberGrid grid_;
  std::vector<double> flavours_;
};

}  // namespace

MemberGrid read_member(NamedText const& file, PdfMetadata& metadata) {
  return MemberReader{file}.read(metadata);
}

bool are_scale_knots(std::vector<double> const& q) {
  if (q.size() < 2 || q.front() < 1e-50 || q.back() > 1e50) return false;
  for (std::size_t i = 1; i < q.size(); ++i) {
    bool const is_boundary = q[i] == q[i - 1] && i > 1 && i + 1 < q.size() && q[i] != q[i + 1];
    if (!is_boundary && !rises(q[i - 1], q[i])) return false;
  }
  return true;
}

}  // namespace wellspring::physics
