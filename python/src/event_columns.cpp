#include "event_columns.hpp"

#include <type_traits>
#include <utility>

#include "shared_array.hpp"

namespace wellspring::python {
namespace {

template <class Visit>
void visit_columns(physics::EventColumns& columns, Visit const& visit) {
  visit("offsets", columns.offsets);
  visit("numbers", columns.numbers);
  visit("trials", columns.trials);
  visit("processes", columns.processes);
  visit("failed", columns.failed);
  visit("scales", columns.scales);
  visit("weights", columns.weights);
  visit("momenta", columns.momenta);
  visit("masses", columns.masses);
  visit("lifetimes", columns.lifetimes);
  visit("ids", columns.ids);
  visit("statuses", columns.statuses);
  visit("colours", columns.colours);
  visit("mothers", columns.mothers);
}

}  // namespace

void move_to_host(physics::EventColumns& columns) {
  if (!columns.offsets.device().is_gpu()) return;
  Device const host = Device::cpu(1);
  visit_columns(columns, [&]<class T>(char const* /*name*/, Buffer<T>& column) {
    Buffer<T> copy{host, column.size()};
    column.device().copy_to_host(copy.data(), column.data(), column.size() * sizeof(T));
    column = std::move(copy);
  });
}

nb::dict fields_of(physics::EventColumns columns) {
  nb::dict fields;
  visit_columns(columns, [&]<class T>(char const* name, Buffer<T>& column) {
    // PyTorch can do little with unsigned offsets.
    using Shown = std::conditional_t<std::is_same_v<T, std::uint64_t>, std::int64_t, T>;
    std::size_t const size = column.size();
    fields[name] = size > 0 ? share<Shown>(std::move(column), {size}) : nb::none();
  });
  return fields;
}

}  // namespace wellspring::python
