#include <gmock/gmock.h>

#include "apps/programs.hpp"

namespace wellspring::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::size_t count_of(std::string const& part, std::string const& text) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != text.npos; ++at) ++count;
  return count;
}

TEST_F(Programs, SayThatNothingIsWrittenBeforeTheWorkAndAfterIt) {
  std::string const command = "wellspring run" + quick("ee_2j") + "-n 100 ";
  std::string const warning = "warning: the run has no output";
  std::string const log = must(command + "--verbose").err;
  EXPECT_EQ(count_of(warning, log), 2);
  EXPECT_LT(log.find(warning), log.find("100 of 100 events"));
  EXPECT_GT(log.rfind(warning), log.rfind("Device"));
  EXPECT_EQ(count_of(warning, must(command + "--quiet").err), 1);
  EXPECT_THAT(must(command + "-o x.h5").err, Not(HasSubstr(warning)));
}

TEST_F(Programs, PrintADozenLinesThatEndWithTheResultAndTheWarnings) {
  std::string const log = must(
                              "wellspring run 'e+ e- > j j j' -n 100 --set cuts.jet_kt=20 --set "
                              "integration.precision=0.03")
                              .err;
  EXPECT_LE(count_of("\n", log), 12) << log;
  EXPECT_THAT(log, testing::ContainsRegex("Cross section [^\n]*pb\nwarning: [^\n]*\n$"));
  EXPECT_THAT(log, testing::AllOf(HasSubstr("beams.sqrt_s = 91.2"), Not(HasSubstr("jet_kt"))));
}

TEST_F(Programs, AllTakeForce) {
  for (char const* command :
       {"bases", "spring", "shower", "wellspring run", "wellspring amplitude", "wellspring info",
        "wellspring check", "wellspring convert", "wellspring merge", "wellspring plot"}) {
    EXPECT_THAT(must(std::string{command} + " --help").out, HasSubstr("--force")) << command;
  }
}

}  // namespace
}  // namespace wellspring::test
