#include "paths.hpp"

#include <algorithm>
#include <filesystem>

#include "scan_option.hpp"
#include "wellspring/physics/event_writer.hpp"
#include "wellspring/run/detail/leftovers.hpp"

namespace wellspring::apps {
namespace {

/// However they are spelt or linked, and whether or not they exist yet.
bool are_one_file(std::string const& a, std::string const& b) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (a.empty() || b.empty() || fs::is_other(a, error)) return false;
  if (fs::equivalent(a, b, error)) return true;
  auto const resolved = fs::weakly_canonical(fs::absolute(a), error);
  return !error && resolved == fs::weakly_canonical(fs::absolute(b), error);
}

}  // namespace

std::vector<std::string> outputs_of(Arguments const& arguments) {
  std::vector<std::string> outputs{arguments.output, arguments.yoda, arguments.json};
  for (auto const& point : scan_points(arguments.scans, arguments.yoda)) {
    outputs.push_back(point.yoda);
  }
  std::erase(outputs, "");
  return outputs;
}

void check_paths(Arguments const& arguments) {
  auto outputs = outputs_of(arguments);
  outputs.push_back(checkpoint_of(arguments));
  auto inputs = arguments.inputs;
  inputs.insert(inputs.end(), {arguments.momenta, arguments.card});
  inputs.insert(inputs.end(), arguments.tune.data.begin(), arguments.tune.data.end());
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (std::ranges::any_of(inputs, [&](auto& input) { return are_one_file(*output, input); })) {
      throw InputError("the output '" + *output + "' is also an input");
    }
    for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
      if (are_one_file(*output, *earlier))
        throw InputError("two outputs are named '" + *output + "'");
    }
  }
}

std::string checkpoint_of(Arguments const& arguments) {
  if (!is_stage(arguments.command) || !arguments.checkpoint.empty()) return arguments.checkpoint;
  if (physics::is_stream(arguments.output)) return "";
  for (auto const& output : outputs_of(arguments)) {
    if (!physics::is_stream(output)) return run::default_checkpoint(output);
  }
  return "";
}

}  // namespace wellspring::apps
