// Each line of the input is a definition or an expression. What compiles is run for one event.
#include <cstddef>
#include <cstdint>
#include <string>

#include "../analysis/test_event.hpp"
#include "wellspring/core/error.hpp"

namespace {

wellspring::test::TestEvent make_event() {
  wellspring::test::TestEvent event;
  double x = 0;
  for (int const id : {21, 5, 11, -11, 22, 14, 6, 211, 511}) {
    x += 0.3;
    event.add(id, wellspring::test::momentum_at(100 - 30 * x, x - 1, x * x - 3), id == 511 ? 4 : 0);
  }
  return event;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  auto event = make_event();
  std::string_view text{reinterpret_cast<char const*>(data), size};
  std::vector<std::string> values;
  try {
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
      end = text.find('\n');
      std::string_view const line = text.substr(0, end);
      if (line.starts_with(':')) {
        event.parser.define(line.substr(1), "define");
      } else {
        values.emplace_back(line);
      }
    }
    // Sharing work between expressions must not change their values.
    auto const together = event.values(values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      double const alone = event[values[i]];
      if (alone != together[i] && !(std::isnan(alone) && std::isnan(together[i]))) std::abort();
    }
  } catch (wellspring::InputError const&) {  // NOLINT(bugprone-empty-catch): a refusal is fine
  }
  return 0;
}
