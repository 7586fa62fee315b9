#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "support/environment.hpp"
#include "wellspring/hadrons/detail/species_table.hpp"

namespace wellspring::hadrons {
namespace {

namespace pdg = physics::pdg;

std::string const small_table = R"(particle 22 a - 0 0
particle 11 e- e+ 0.000511 0
particle 12 ve ve~ 0 0
particle 211 pi+ pi- 0.13957 2.5e-17
particle 2212 proton proton~ 0.938 0
particle 111 pi0 - 0.135 7.8e-9
  1 a a  # a comment
)";

TEST(DecayTable, AgreesWithTheParticleTable) {
  auto const table = SpeciesTable::load();
  for (auto const& known : pdg::species_table()) {
    if (!pdg::is_hadron(known.id) && !pdg::is_lepton(known.id)) continue;
    Species const* const species = table.find(known.id);
    ASSERT_NE(species, nullptr) << known.name;
    EXPECT_EQ(species->mass, known.mass) << known.name;
    EXPECT_EQ(species->width, known.width) << known.name;
    std::string const antiname{known.antiparticle_name.empty() ? "-" : known.antiparticle_name};
    EXPECT_THAT(std::string{SpeciesTable::built_in_text()},
                testing::HasSubstr("particle " + std::to_string(known.id) + " " +
                                   std::string{known.name} + " " + antiname + " "));
  }
}

TEST(DecayTable, HasAnOpenChannelAtEveryMassOfAShortLivedParticle) {
  auto const table = SpeciesTable::load();
  for (Species const& species : table.species()) {
    EXPECT_EQ(table.find(-species.id), &species);
    bool const is_stable = species.id == 2212 || species.id == 2112 || species.id == 22 ||
                           species.id == 11 || pdg::is_neutrino(species.id);
    ASSERT_EQ(species.channel_count == 0, is_stable) << species.id;
    if (is_stable) continue;
    double sum = 0, lowest = infinity;
    for (Channel const& channel : table.view().channels_of(species)) {
      sum += channel.fraction;
      lowest = std::min(lowest, channel.threshold);
    }
    EXPECT_NEAR(sum, 1, 1e-12) << species.id;
    EXPECT_LT(lowest, draw_mass(species, 1e-15)) << species.id;
    EXPECT_NEAR(draw_mass(species, 1), species.max_mass, 1e-12) << species.id;
  }
  EXPECT_EQ(table.find(6), nullptr);
  EXPECT_NEAR(table.find(310)->ctau_mm, 26.84, 0.01);
}

TEST(DecayTable, IsReadAsEditorsSaveIt) {
  std::string saved = "\xEF\xBB\xBF# mine\r\n\r\n";
  for (char const c : small_table) {
    saved += c == '\n' ? " \r\n" : c == ' ' ? "\t\xC2\xA0" : std::string(1, std::toupper(c));
  }
  EXPECT_EQ(SpeciesTable(saved, "t").hash(), SpeciesTable(small_table, "t").hash());
  EXPECT_NE(SpeciesTable(small_table + "0 a a a", "t").hash(),
            SpeciesTable(small_table, "t").hash());
}

TEST(DecayTable, NamesTheLineAndCauseOfAFault) {
  std::string const rho = "particle 113 rho0 - 0.775 0.147\n",
                    b0 = "particle 511 b0 b0~ 5.28 4e-13\n";
  std::pair<std::string, char const*> const cases[] = {
      {"particle 113 rho0 - 0.775", "mine.txt, line 8: a particle's line is"},
      {"particle 111 other - 0.135 0", "111 is defined twice"},
      {"particle 113 pi0 - 0.775 0", "'pi0' is taken"},
      {"particle -213 rho- rho+ 0.775 0", "not the positive PDG number"},
      {"particle 1e99 x - 0.775 0", "not the positive PDG number"},
      {"particle 213 rho+ - 0.775 0", "has an antiparticle"},
      {"particle 113 rho0 rho0~ 0.775 0", "its own antiparticle"},
      {"particle 113 rho0 - 775 147", "the mass is 775"},
      {"particle 113 rho0 - 0.775 -1", "the width is -1"},
      {"particle 113 rho0 - 0,775 0", "found '0,775'"},
      {"particle 113 rho0 - 0.775 0.1 mixing 1", "needs a neutral meson"},
      {rho + "0.9 pi+ pi-", "line 8: the fractions of rho0 sum to 0.9"},
      {rho + "1 pi+ pion", "line 9: no particle of the table is named 'pion'"},
      {rho + "1", "has no products"},
      {rho + "-1 pi+ pi-", "must not be negative"},
      {rho + "1 pi+ pi0", "the charge changes from 0 to 1"},
      {rho + "1 proton pi-", "the baryon number changes"},
      {rho + "1 ve a", "the lepton number changes"},
      {rho + "1 proton proton~", "the products need 1.876 GeV"},
      {rho + "1 pi0 pi0 pi0 pi0 pi0 pi0", "no channel that is open"},
      {rho + "1 a a a a a a a", "at most 6 products"},
      {rho + "1 rho0 a", "lead back to it"},
      {rho + "1 pi0", "a single product"},
      {rho + "1 pi+ pi- : dalitz", "'dalitz' needs"},
      {rho + "1 pi+ pi- : flat", "found 'flat'"},
      {rho + "1 pi+ pi- : crossed", "a decay to quarks"},
      {rho + "1 ve e+ pi- : weak_up", "a weak model needs"},
      {b0 + "1 c~ u d~ d d d~", "a decay to quarks"},
      {b0 + "1 d~ c~ u d", "a decay to quarks"},
      {b0 + "1 e+ ve c~ d : crossed", "'crossed' needs four quarks"}};
  for (auto const& fault : cases) {
    EXPECT_INPUT_ERROR(SpeciesTable(small_table + fault.first, "mine.txt"), fault.second);
  }
  EXPECT_THROW(SpeciesTable("# nothing\n", "t"), InputError);
  EXPECT_THROW(SpeciesTable("1 a a\n", "t"), InputError);
  EXPECT_THROW(SpeciesTable::load("no/such/table.txt"), InputError);
}

}  // namespace
}  // namespace wellspring::hadrons
