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
    # MadEvent's own CTEQ6L1 has another alpha_s, and serves only processes without one.
    pdf: str = "lhapdf"
    # Commands before the process, and the options of `output wellspring`.
    settings: tuple = ()
    options: str = ""

    def commands(self):
        first, *more = self.lines
        return [f"import model {self.model}", *self.settings, f"generate {first}"] + [
            f"add process {line}" for line in more
        ]


CASES = {
    "tt": Case(("g g > t t~",)),
    "ttg": Case(("g g > t t~ g",), cuts=JETS),
    "ww": Case(("p p > w+ w-",)),
    "zh": Case(("e+ e- > z h",), lepton_energy=250),
    "gluinos": Case(("p p > go go",), model="MSSM_SLHA2"),
    "ttgg": Case(("g g > t t~ g g",), cuts=JETS | {"jet_dr": 0.4}, events=25_000, precision=4e-3),
    "ttggg": Case(("g g > t t~ g g g",), cuts=JETS | {"jet_dr": 0.4}, events=0),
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
    "w_jets": Case(
        ("p p > e+ ve j j",),
        cuts=JETS | LEPTONS | {"jet_dr": 0.4, "lepton_jet_dr": 0.4},
        events=0,
    ),
    # One outgoing particle.
    "boson": Case(("p p > z",)),
    # A resonance whose width is 5e-5 of its mass.
    "higgs": Case(("u u~ > z h > z ta+ ta-",), model="sm"),
    # Massive exchanges, and no cuts.
    "fusion": Case(("u d > h u d QCD=0", "u b > t d")),
    # Coloured resonances, in a model with massive b quarks.
    "decaying_tops": Case(
        ("e+ e- > t t~ > w+ b w- b~",), model="sm", lepton_energy=500, events=5000
    ),
    # Decay chains: identical particles in two decays, nested decays, and quarks and taus.
    "chains": Case(
        (
            "e+ e- > z z, z > l+ l-",
            "e+ e- > t t~, (t > w+ b, w+ > e+ ve), (t~ > w- b~, w- > mu- vm~)",
            "e+ e- > z h, z > j j, h > ta+ ta-",
        ),
        model="sm",
        lepton_energy=500,
        events=10_000,
    ),
    # With hadrons: a jet beside a decay's quarks, a three-body decay, and mirrored beams.
    "hadronic_chains": Case(
        ("u b > t d, t > b u d~", "p p > w+ z, w+ > j j, z > e+ e-"),
        cuts=JETS,
        events=10_000,
        pdf="cteq6l1",
    ),
    # The most legs.
    "long_chain": Case(
        ("p p > t t~ h, (t > w+ b, w+ > l+ vl), (t~ > w- b~, w- > j j), h > b b~",),
        model="sm",
        events=0,
    ),
    # Identical octets that decay, with Majorana fermions.
    "gluino_chain": Case(("g g > go go, (go > u ur~, ur~ > u~ n1)",), model="MSSM_SLHA2", events=0),
    # Goldstone bosons, four-boson vertices, and several kernels for one matrix element.
    "feynman_gauge": Case(
        ("e+ e- > w+ w- z",),
        settings=("set gauge Feynman",),
        options="--calls_per_kernel=10",
        lepton_energy=1000,
        events=50_000,
    ),
    # Effective vertices of up to five legs, with a colour flow that has a singlet's trace.
    "effective": Case(
        ("g g > h g g HIG=1 QED=0", "g g > h > a a"),
        settings=("add model hgg_plugin",),
        events=0,
    ),
    # Four-scalar vertices, octet fermions and conjugated vertices.
    "sparticles": Case(
        (
            "u u~ > go go g",
            "g g > t1 t1~ g",
            "u g > ul n1 z",
            "u u > ul ur h01",
            "u d~ > x1+ n2 w+ w-",
        ),
        model="MSSM_SLHA2",
        events=0,
    ),
}
