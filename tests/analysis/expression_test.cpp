#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <random>

#include "analysis/test_event.hpp"
#include "support/environment.hpp"

namespace wellspring::physics {
namespace {

using test::TestEvent;

/// Draws texts together with their values, which plain C++ computes for an event of pions.
class RandomTexts {
 public:
  /// A function of the member's index; conditions are 0 or 1.
  using Value = std::function<double(int)>;
  struct Text {
    std::string text;
    /// How tightly its outermost operator binds.
    int level;
    Value value;
  };

  explicit RandomTexts(unsigned seed) : random_{seed} {
    std::uniform_real_distribution<> uniform{-3, 3};
    for (int i = pick(8); i > 0; --i) {
      pions_.push_back(test::momentum_at(4 + uniform(random_), uniform(random_), uniform(random_)));
      event.add(211, pions_.back());
    }
  }

  Text number(int depth, bool has_member = false) {
    int const kind = depth == 0 ? pick(2) : pick(11);
    if (kind == 0 || (kind == 1 && !has_member)) {
      double const value = (1 + pick(12)) / 2.0;
      return {pick(2) == 0 ? fmt::format("{}", value) : fmt::format("{:E}", value), atom,
              [=](int) { return value; }};
    }
    if (kind == 1)
      return {pick(2) == 0 ? "pt" : "PT( this )", atom, [this](int i) { return pt(pions_[i]); }};
    if (kind >= 7) return of_collection(kind, depth, has_member);
    Text const a = number(depth - 1, has_member), b = number(depth - 1, has_member);
    if (kind == 2) return infix(a, "+", b, 4, std::plus{});
    if (kind == 3) return infix(a, "-", b, 4, std::minus{});
    if (kind == 4) return infix(a, "*", b, 5, std::multiplies{});
    if (kind == 5)
      return {"-" + within(a, 7) + "^2", 6, [=](int i) { return -square(a.value(i)); }};
    Text const test = condition(depth - 1, has_member);
    return {fmt::format("if({}, {}, {})", test.text, a.text, b.text), atom,
            [=](int i) { return test.value(i) != 0 ? a.value(i) : b.value(i); }};
  }

  int pick(int choices) { return static_cast<int>(random_() % choices); }

  TestEvent event;

 private:
  static constexpr int atom = 7;

  Text condition(int depth, bool has_member) {
    int const kind = depth == 0 ? 0 : pick(5);
    if (kind < 2) {
      Text const a = number(depth, has_member), b = number(depth / 2, has_member);
      return pick(2) == 0 ? infix(a, "<", b, 3, std::less{})
                          : infix(a, ">=", b, 3, std::greater_equal{});
    }
    Text const a = condition(depth - 1, has_member), b = condition(depth - 1, has_member);
    if (kind == 2) return infix(a, " or ", b, 0, std::logical_or{});
    if (kind == 3) return infix(a, " AND ", b, 1, std::logical_and{});
    return {"not " + within(a, 2), 2, [=](int i) { return a.value(i) == 0; }};
  }

  Text of_collection(int kind, int depth, bool has_member) {
    Text const test = condition(depth - 1, true), term = number(depth - 1, true);
    std::vector<int> members;
    for (int i = 0; i < std::ssize(pions_); ++i) {
      if (test.value(i) != 0) members.push_back(i);
    }
    std::string const name = "charged[" + test.text + "]";
    if (kind == 7 && has_member) {
      return {"min(9, deta(this, " + name + "))", atom, [=, this](int i) {
                double least = 9;
                for (int const j : members) {
                  if (j != i)
                    least = std::min(
                        least, std::abs(pseudorapidity(pions_[i]) - pseudorapidity(pions_[j])));
                }
                return least;
              }};
    }
    double value = 0;
    std::string text;
    if (kind <= 8) {
      text = fmt::format("sum({}, {})", name, term.text);
      for (int const i : members) value += term.value(i);
    } else if (kind == 9) {
      text = "count(" + name + ")";
      value = static_cast<double>(members.size());
    } else {
      int const rank = pick(3);
      std::ranges::sort(members, std::greater{}, [this](int i) { return pt(pions_[i]); });
      text = fmt::format("pz({}[{}])", name, rank + 1);
      value = rank < std::ssize(members) ? pions_[members[rank]].z : undefined;
    }
    return {text, atom, [=](int) { return value; }};
  }

  /// With brackets only where precedence needs them, and now and then where it does not.
  std::string within(Text const& part, int level) {
    return part.level < level || pick(10) == 0 ? "(" + part.text + ")" : part.text;
  }

  template <class Operation>
  Text infix(Text const& a, std::string const& sign, Text const& b, int level,
             Operation operation) {
    std::string const space = pick(2) == 0 ? "" : " \t";
    std::string const left = within(a, level);
    return {left + space + sign + space + within(b, level + 1), level,
            [=](int i) -> double { return operation(a.value(i), b.value(i)); }};
  }

  std::mt19937 random_;
  std::vector<FourVector> pions_;
};

TEST(Expressions, RandomOnesHaveTheValuesThatPlainLoopsGive) {
  int defined = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    RandomTexts random{seed};
    std::vector<std::string> texts;
    std::vector<double> expected;
    while (texts.size() < 5) {
      auto const drawn = random.number(1 + random.pick(3));
      if (drawn.text.size() > max_expression_length) continue;
      texts.push_back(drawn.text);
      expected.push_back(drawn.value(-1));
    }
    auto const found = random.event.values(texts);
    for (std::size_t i = 0; i < texts.size(); ++i) {
      ASSERT_THAT(found[i], ::testing::NanSensitiveDoubleEq(expected[i])) << texts[i];
      defined += std::isnan(found[i]) ? 0 : 1;
    }
  }
  EXPECT_GT(defined, 3000);
}

TEST(Expressions, ADamagedOneHasAValueOrAMessageWithItsPlace) {
  std::string const letters = "()[],+-*/^<>=! .e1t\"\\\xC3";
  int refused = 0;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    RandomTexts random{seed};
    std::string text = random.number(2).text;
    text.replace(random.pick(static_cast<int>(text.size())), random.pick(3), random.pick(2),
                 letters[random.pick(static_cast<int>(letters.size()))]);
    try {
      ASSERT_NE(random.event[text], -999) << text;
    } catch (InputError const& error) {
      ++refused;
      ASSERT_THAT(error.what(),
                  ::testing::MatchesRegex("value, column [0-9]+: [^\n]+\n[ -~]+\n +\\^"))
          << text;
    }
  }
  EXPECT_GT(refused, 1000);
}

TEST(Expressions, OperatorsBindAsInMathematics) {
  TestEvent const event;
  EXPECT_EQ(event["2^3^2"], 512);
  EXPECT_EQ(event["-2**2 + 2^-1"], -3.5);
  EXPECT_EQ(event["8 / 4 / 2 - 1 - 1"], -1);
  EXPECT_EQ(event["+.5D+1\xC2\xA0*\r\n2."], 10);
  EXPECT_TRUE(event.holds("1 < 2 <= 2 != 3"));
  EXPECT_FALSE(event.holds("1 < 3 < 2"));
  EXPECT_TRUE(event.holds("1 < 2 or 1 > 2 and 1 > 2"));
}

TEST(Expressions, AMistakeIsShownWithTheWayOut) {
  TestEvent event;
  EXPECT_INPUT_ERROR(event["2 * pt(jte1)"],
                     "value, column 8: unknown name 'jte1'; did you mean 'jet1'?\n"
                     "    2 * pt(jte1)\n"
                     "           ^");
  std::pair<char const*, char const*> const mistakes[] = {
      {"rapidty(jet1)", "did you mean 'rapidity'"},
      {"count(lepton)", "did you mean 'leptons'"},
      {"count(particles(mu))", "did you mean 'mu-'"},
      {"count(particles(1.5))", "no PDG number"},
      {"pt(jets)", "column 4: this is a collection, where an object is wanted"},
      {"pt", "must say of what"},
      {"pt(jet1", "the text ends where ')' is wanted"},
      {"pt(jet0)", "from 1, the hardest"},
      {"pt(jets[1.5])", "a whole number"},
      {"pt(jet1, jet2)", "takes 1 argument, and is given 2"},
      {"charge(jet1)", "only a single particle"},
      {"pt(this)", "a member of a collection"},
      {"pt(jet1) > 30", "this is a condition"},
      {"count(jets[pt])", "compare it"},
      {"count(jets[pt > 30 && pt < 50])", "write 'and'"},
      {"count(jets[pt = 30])", "write '=='"},
      {"count(jets[|eta| < 2])", "write abs(...)"},
      {"count(jets - leptons)", "select by distance"},
      {"30 GeV", "take no unit"},
      {"1e999", "not a finite number"},
      {"1 / 0", "not a finite number"},
      {"", "the text ends"}};
  for (auto const& [text, message] : mistakes) EXPECT_INPUT_ERROR(event[text], message);
  for (char const* text : {"jets = bjets", "jet2 = jet1", "pt = 3", "or = 1"}) {
    EXPECT_INPUT_ERROR(event.parser.define(text, "define"), "has a meaning already");
  }
  EXPECT_INPUT_ERROR(event.parser.define("pt(jet1)", "define"), "name = expression");
}

TEST(Expressions, TheStatedLimitsHold) {
  TestEvent event;
  auto const nested = [](int depth) {
    return std::string(depth, '(') + "1" + std::string(depth, ')');
  };
  EXPECT_EQ(event[nested(max_expression_nesting)], 1);
  EXPECT_INPUT_ERROR(event[nested(max_expression_nesting + 1)], "nested over 32 deep");
  EXPECT_INPUT_ERROR(event[std::string(999, '-') + "1"], "nested over 32 deep");

  std::string longest = "x1*1";
  while (longest.size() < max_expression_length) longest += "+1";
  EXPECT_NEAR(event[longest], 498.1, 1e-9);
  EXPECT_INPUT_ERROR(event[longest + " "], "the limit is 1000");

  // Each level would double the work, if a term were compiled for each time that it is met.
  std::string extreme = "1";
  for (int i = 0; i < 15; ++i) extreme.insert(0, "min(jets[pt > ").append("], pt)");
  EXPECT_TRUE(event.lacks(extreme));

  event.parser.define("a_0 = pt(jet1)", "define");
  auto const double_up = [&] {
    for (int i = 0; i < 64; ++i)
      event.parser.define(fmt::format("a_{1} = a_{0} + a_{0}", i, i + 1), "define");
  };
  EXPECT_INPUT_ERROR(double_up(), "over 2000 terms");
  EXPECT_INPUT_ERROR(event["dr(jets, jets[dr(this, jets[dr(this, jets) > 1]) > 1])"],
                     "nested over 3");
}

}  // namespace
}  // namespace wellspring::physics
