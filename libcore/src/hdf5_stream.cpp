#include "wellspring/core/detail/hdf5_stream.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "hdf5_seal.hpp"
#include "wellspring/core/state.hpp"

namespace wellspring {

AtomicFile Hdf5Stream::make_twin() const {
  if (file_.is_regular()) return AtomicFile{file_.path()};
  return AtomicFile{std::filesystem::temp_directory_path() / "wellspring.h5"};
}

std::vector<std::uint64_t> Hdf5Stream::reserve_tables(Hdf5File& twin) const {
  std::vector<std::uint64_t> offsets;
  for (Table const& table : tables_) {
    Hdf5File::Shape shape{table.rows};
    if (table.columns > 0) shape.push_back(table.columns);
    offsets.push_back(twin.reserve(table.path, table.type, shape));
  }
  return offsets;
}

void Hdf5Stream::begin(std::vector<Table> tables) {
  WS_EXPECT(!tables.empty() && tables.size() <= UnsealedRanges{}.size());
  tables_ = std::move(tables);
  tables_.back().rows = 1;
  written_.assign(tables_.size(), {});
  AtomicFile const scratch = make_twin();
  auto twin = Hdf5File::create(scratch.temporary_path(), file_.path());
  offsets_ = reserve_tables(twin);
  twin.close();
}

void Hdf5Stream::append(std::size_t table, std::string_view rows) {
  std::uint64_t const begin = offsets_[table] + written_[table].bytes();
  written_[table].add(rows);
  file_.write_at(begin, rows);
}

void Hdf5Stream::finish(std::function<void(Hdf5File&)> const& write_rest) {
  auto const row_bytes = [](Table const& table) {
    return sizeof(double) * std::max<std::size_t>(table.columns, 1);
  };
  tables_.back().rows = written_.back().bytes() / row_bytes(tables_.back());
  AtomicFile const scratch = make_twin();
  auto twin = Hdf5File::create(scratch.temporary_path(), file_.path());
  auto const offsets = reserve_tables(twin);
  UnsealedRanges unsealed;
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    std::uint64_t const bytes = tables_[i].rows * row_bytes(tables_[i]);
    if (bytes != written_[i].bytes() || (bytes > 0 && offsets[i] != offsets_[i])) {
      throw Error("cannot write '" + file_.path() + "': " + tables_[i].path +
                  " does not fit the room that was made for it");
    }
    if (bytes > 0) unsealed[i] = {offsets[i], bytes};
  }
  write_rest(twin);
  twin.close();
  for (auto const& piece : sealed_pieces(scratch.temporary_path(), unsealed)) {
    file_.write_at(piece.offset, piece.bytes);
  }
  file_.commit();
}

bool Hdf5Stream::transfer(State& state) {
  auto offsets = offsets_;
  auto written = written_;
  state(offsets, written);
  // Another version of the library may choose other places.
  if (offsets != offsets_) return false;
  std::vector<OutputFile::Stretch> stretches(offsets.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) stretches[i] = {offsets[i], written.at(i)};
  if (!file_.transfer(state, stretches)) return false;
  written_ = std::move(written);
  return true;
}

}  // namespace wellspring
