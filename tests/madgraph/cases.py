"""The processes that are compared with MadGraph's Fortran."""

from dataclasses import dataclass, field

JETS = {"jet_pt": 30, "jet_eta": 4.5}
LEPTONS = {"lepton_pt": 25, "lepton_eta": 2.5}


@dataclass(frozen=True)
class Case:
    lines: tuple
    model: str = "sm-no_b_mass"
    # Every cut, for both programs.
    cuts: dict = field(default_factory=dict)
    # That of e+ e- beams; the others are protons at 13.6 TeV.
    lepton_energy: float | None = None
    # What MadEvent is asked for; 0 where only amplitudes are compared.
    events: int = 20_000
    precision: float = 2e-3

    def commands(self):
        first, *more = self.lines
        return [f"import model {self.model}", f"generate {first}"] + [
            f"add process {line}" for line in more
        ]


CASES = {
    "tt": Case(("g g > t t~",)),
    "ttg": Case(("g g > t t~ g",), cuts=JETS),
    "ww": Case(("p p > w+ w-",)),
    "zh": Case(("e+ e- > z h",), lepton_energy=250),
    "gluinos": Case(("p p > go go",), model="MSSM_SLHA2"),
    "ttgg": Case(("g g > t t~ g g",), cuts=JETS | {"jet_dr": 0.4}, events=5000, precision=4e-3),
    # Mirrored beams, two lines, and the interference of unlike powers of alpha_s.
    "mixed": Case(
        ("p p > t t~ QED=2", "p p > a j"),
        cuts=JETS | {"photon_pt": 200, "photon_eta": 2.5, "photon_dr": 0.4},
    ),
    # Identical leptons, and resonances that cannot all be on shell.
    "four_leptons": Case(
        ("e+ e- > mu+ mu- mu+ mu-",),
        cuts=LEPTONS | {"lepton_pt": 5, "mll_min": 20},
        lepton_energy=170,
        events=10_000,
        precision=4e-3,
    ),
    # A Majorana fermion of negative mass, and a broken flow of fermion number.
    "gauginos": Case(("p p > n3 x1+", "u u > ul ul"), model="MSSM_SLHA2"),
}
