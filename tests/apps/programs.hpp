#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "support/environment.hpp"
#include "wellspring/physics/event.hpp"

namespace wellspring::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs the programs that lie beside this one, in a folder of their own.
class Programs : public testing::Test {
 protected:
  /// A shell command. Each program gets the device under test, unless the command names one.
  /// $root is the repository. Programs start under the launcher that $under is set to.
  Outcome run(std::string const& command) const;
  /// Throws, which fails the test, unless the command succeeds.
  Outcome must(std::string const& command) const;
  /// Expects status 2, a message that holds `cause`, and no new file.
  void expect_refusal(std::string const& command, std::string const& cause) const;

  physics::HostEvents events(std::string const& name) const;
  nlohmann::json json(std::string const& name) const;
  std::vector<std::string> files() const;
  bool are_equal(std::string const& name, std::string const& other) const;

  /// The card of that name in grids/, at a precision that is quickly reached.
  static std::string quick(std::string const& card);

  TemporaryFolder folder;

 private:
  TemporaryFolder logs_;
};

}  // namespace wellspring::test
