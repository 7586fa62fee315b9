// Whole processes against MadEvent: cross sections, and the distributions of unweighted events.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "processes/simulation.hpp"
#include "support/environment.hpp"
#include "wellspring/core/detail/stopwatch.hpp"
#include "wellspring/physics/event_check.hpp"
#include "wellspring/run/card.hpp"

namespace wellspring::processes {
namespace {

namespace pdg = physics::pdg;
using nlohmann::json;
using test::Event;

double colour_partner(Event event, physics::Particle const& jet) {
  int code = 0;
  for (int beam = 0; beam < 2; ++beam) {
    bool const shares = (jet.colour != 0 && jet.colour == event[beam].colour) ||
                        (jet.anticolour != 0 && jet.anticolour == event[beam].anticolour);
    if (shares) code += (event[beam].momentum.z > 0) == (jet.momentum.z > 0) ? 1 : 2;
  }
  return code;
}

/// Written from the definitions that come with the reference numbers, not from our own histograms.
std::map<std::string, double> observe(Event event) {
  auto const jets = test::jets_of(event);
  auto const lepton = test::lepton_of(event).momentum;
  std::map<std::string, double> seen{
      {"lepton_pt", pt(lepton)},
      {"lepton_eta", pseudorapidity(lepton)},
      {"boson_pt", pt(event[2].momentum)},
      {"gluons_in", (event[0].id == pdg::gluon ? 1 : 0) + (event[1].id == pdg::gluon ? 1 : 0)}};
  if (jets.empty()) return seen;
  seen["jet1_pt"] = pt(jets[0].momentum);
  seen["jet1_eta"] = pseudorapidity(jets[0].momentum);
  seen["jet1_colour_partner"] = colour_partner(event, jets[0]);
  double& min_dr = seen["jet_min_dr"] = infinity;
  double quark_energy = 0;
  for (std::size_t i = 0; i < jets.size(); ++i) {
    auto const& p = jets[i].momentum;
    seen["gluons_out"] += jets[i].id == pdg::gluon ? 1 : 0;
    seen["b_out"] += pdg::magnitude(jets[i].id) == pdg::bottom ? 1 : 0;
    seen["jet1_x"] = std::max(seen["jet1_x"], p.e / event[0].momentum.e);
    if (jets[i].id > 0 && jets[i].id != pdg::gluon && p.e > quark_energy) {
      quark_energy = p.e;
      seen["quark_cos"] = (event[0].id == pdg::electron ? p.z : -p.z) / p.e;
    }
    for (std::size_t j = 0; j < i; ++j) {
      auto const& q = jets[j].momentum;
      min_dr = std::min(min_dr, std::hypot(pseudorapidity(p) - pseudorapidity(q),
                                           physics::azimuth_distance(azimuth(p), azimuth(q))));
    }
  }
  return seen;
}

/// The weights of events by bin of each observable, the underflow first and the overflow last.
class Tally {
 public:
  std::map<std::string, std::vector<double>> edges;
  std::map<std::string, std::vector<double>> shares;
  double effective_events = 0;

  void fill(physics::HostEvents const& events) {
    double sum = 0;
    double squares = 0;
    for (auto const& [name, axis] : edges) shares[name].resize(axis.size() + 1);
    for (std::size_t i = 0; i < events.size(); ++i) {
      auto const seen = observe(events.view().particles(i));
      for (auto const& [name, axis] : edges) {
        double const value = seen.at(name.substr(name.find(':') + 1));
        shares[name][std::ranges::upper_bound(axis, value) - axis.begin()] += events.weights[i];
      }
      sum += events.weights[i];
      squares += square(events.weights[i]);
    }
    for (auto& [name, bins] : shares) {
      for (double& share : bins) share /= sum;
    }
    effective_events = sum * sum / squares;
  }
};

struct Bin {
  double ours = 0, theirs = 0, their_variance = 0;
};

/// Joins neighbours until each bin has 20 events of the smaller sample.
std::vector<Bin> merged(std::vector<Bin> const& bins, double events) {
  std::vector<Bin> joined(1);
  auto const is_full = [&](Bin const& bin) { return (bin.ours + bin.theirs) / 2 * events >= 20; };
  auto const add = [](Bin& to, Bin const& bin) {
    to = {to.ours + bin.ours, to.theirs + bin.theirs, to.their_variance + bin.their_variance};
  };
  for (auto const& bin : bins) {
    if (is_full(joined.back())) joined.emplace_back();
    add(joined.back(), bin);
  }
  if (joined.size() > 1 && !is_full(joined.back())) {
    add(joined[joined.size() - 2], joined.back());
    joined.pop_back();
  }
  return joined;
}

double probability_against_events(std::vector<double> const& ours, double our_events,
                                  std::vector<double> const& theirs, double their_events) {
  std::vector<Bin> bins;
  bins.reserve(theirs.size());
  for (std::size_t i = 0; i < theirs.size(); ++i) bins.push_back({ours[i + 1], theirs[i]});
  bins.front().ours += ours.front();
  if (ours.size() > theirs.size() + 1) bins.back().ours += ours.back();
  bins = merged(bins, std::min(our_events, their_events));
  double chi2 = 0;
  for (auto const& bin : bins) {
    double const pooled =
        (bin.ours * our_events + bin.theirs * their_events) / (our_events + their_events);
    chi2 += square(bin.ours - bin.theirs) / (pooled * (1 / our_events + 1 / their_events));
  }
  return test::chi2_probability(chi2, static_cast<int>(bins.size()) - 1);
}

/// The first bins, as shares of their own sum.
std::vector<double> normalised(std::vector<double> shares, std::size_t count) {
  shares.resize(count);
  double const sum = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= sum;
  return shares;
}

double probability_against_integral(std::vector<double> const& ours, double events,
                                    bases::Distribution const& weighted, double total) {
  std::vector<Bin> bins;
  bins.reserve(ours.size());
  for (std::size_t i = 0; i < ours.size(); ++i) {
    bins.push_back(
        {ours[i], weighted.cells[i].value / total, square(weighted.cells[i].error / total)});
  }
  bins = merged(bins, events);
  double chi2 = 0;
  for (auto const& bin : bins) {
    chi2 += square(bin.ours - bin.theirs) / (bin.theirs / events + bin.their_variance);
  }
  return test::chi2_probability(chi2, static_cast<int>(bins.size()) - 1);
}

struct Case {
  char const* name;
  int partons;
  /// At a hundredth of the full statistics.
  double precision, events;
  bool is_long;
};

void PrintTo(Case const& tested, std::ostream* stream) { *stream << tested.name; }

class ReferenceCase : public testing::TestWithParam<Case> {};

TEST_P(ReferenceCase, AgreesWithMadEvent) {
  Case const tested = GetParam();
  std::string const name = tested.name;
  if (tested.is_long) {
    SKIP_UNLESS_LONG();
  }
  Stopwatch const watch;
  auto const made =
      test::simulate(run::read_card("grids/" + name + ".toml").process,
                     test::precision(tested.precision), test::statistics(tested.events));
  double const seconds = watch.seconds();
  bases::Estimate const found = made.cross_sections.total;
  EXPECT_LE(found.error, test::precision(tested.precision) * found.value);
  EXPECT_LT(std::abs(test::pull(made.event_cross_section(), found)), 4);
  ASSERT_EQ(made.events.size(), test::statistics(tested.events));
  for (std::size_t i = 0; i < made.events.size(); ++i) {
    ASSERT_EQ(physics::check_event(made.events.view().particles(i)), physics::EventFault::none)
        << i;
  }

  // Four gluons have no MadEvent run: J. Kanzaki's result (arXiv:1010.2107) is good to 8%.
  bool const has_run = name != "ud_w4g";
  json const reference =
      has_run ? json::parse(test::read_file("tests/data/madgraph/cases/" + name + ".json"))
              : json{{"cross_section_pb", 0.619}, {"error_pb", 0.007}};
  double const expected = reference["cross_section_pb"];
  double const error = reference["error_pb"];
  double const allowance = !has_run ? 0.08 : tested.partons >= 3 ? 0.015 : 0.003;
  EXPECT_NEAR(found.value, expected,
              3 * std::hypot(found.error, has_run ? error : 0) + allowance * expected);

  json const histograms = reference.value("histograms", json::object());
  Tally tally;
  for (auto const& [key, histogram] : histograms.items()) {
    tally.edges[key] = histogram["edges"].get<std::vector<double>>();
  }
  for (auto const& weighted : made.cross_sections.distributions) {
    tally.edges["own:" + weighted.spec.name] = weighted.spec.x.edges;
  }
  tally.fill(made.events);

  double least = 1;
  double colour_difference = 0;
  for (auto const& [key, histogram] : histograms.items()) {
    std::vector<double> const theirs = histogram["shares"];
    if (key == "jet1_colour_partner") {
      for (std::size_t i = 0; i < theirs.size(); ++i) {
        colour_difference =
            std::max(colour_difference, std::abs(tally.shares[key][i + 1] - theirs[i]));
      }
      // Only a guide, to about 0.05: MadEvent limits its choice of flow to those of the sampled
      // diagram. Amplitudes.OfEachColourFlowMatchMadGraph is the sharp test.
      EXPECT_LT(colour_difference, 0.1);
      continue;
    }
    double probability = probability_against_events(tally.shares[key], tally.effective_events,
                                                    theirs, reference["events"]);
    if (name == "ud_w1g" && key == "lepton_pt") {
      // MadEvent's run lacks the off-shell W that makes a seventh of the bins above 120 GeV.
      // CrossSections.TheLeptonsTailIsMadGraphsWithTheOffShellW checks those.
      test::report(fmt::format("ud_w1g: lepton_pt with its tail, p {:.2g}", probability));
      auto const kept = std::ranges::find(tally.edges[key], 120) - tally.edges[key].begin();
      probability = probability_against_events(normalised(tally.shares[key], kept + 1),
                                               tally.effective_events, normalised(theirs, kept),
                                               reference["events"]);
    }
    EXPECT_GT(probability, 0.001 / static_cast<double>(histograms.size())) << key;
    least = std::min(least, probability);
  }
  double least_own = 1;
  for (auto const& weighted : made.cross_sections.distributions) {
    double const probability = probability_against_integral(
        tally.shares["own:" + weighted.spec.name], tally.effective_events, weighted, found.value);
    EXPECT_GT(probability, 0.001 / static_cast<double>(made.cross_sections.distributions.size()))
        << weighted.spec.name;
    least_own = std::min(least_own, probability);
  }
  test::report(fmt::format(
      "{}: {:.6g} +- {:.2g} pb, reference {:.6g} +- {:.2g}, pull {:+.1f}; {} events, least p "
      "{:.2g} "
      "(MadEvent), {:.2g} (weighted); colour {:.3f}; efficiency {:.2g}, overweight {:.2g}; {:.1f} "
      "s",
      name, found.value, found.error, expected, error, test::pull(found, {expected, error}),
      made.events.size(), least, least_own, colour_difference, made.statistics.efficiency,
      made.statistics.overweight_share, seconds));
}

INSTANTIATE_TEST_SUITE_P(
    Each, ReferenceCase,
    testing::Values(Case{"ee_2j", 2, 0.01, 1e4, false}, Case{"ee_3j", 3, 0.01, 1e4, false},
                    Case{"ee_4j", 4, 0.01, 3e3, false}, Case{"ee_5j", 5, 0.02, 1e3, true},
                    Case{"ud_w0g", 0, 0.01, 1e4, false}, Case{"ud_w1g", 1, 0.01, 1e4, false},
                    Case{"ud_w2g", 2, 0.01, 1e4, false}, Case{"ud_w3g", 3, 0.01, 1e4, true},
                    Case{"ud_w4g", 4, 0.02, 1e3, true}, Case{"pp_wp0j", 0, 0.01, 1e4, false},
                    Case{"pp_wp1j", 1, 0.01, 1e4, false}, Case{"pp_wp2j", 2, 0.01, 3e3, false},
                    Case{"pp_wp3j", 3, 0.02, 1e3, true}, Case{"pp_z0j", 0, 0.01, 1e4, false},
                    Case{"pp_z1j", 1, 0.01, 1e4, false}, Case{"pp_z2j", 2, 0.01, 3e3, false}),
    [](auto const& instance) { return instance.param.name; });

}  // namespace
}  // namespace wellspring::processes
