"""Sets merged top pairs and deep inelastic scattering beside data and Pythia 8, with hadrons.

Run it from the root of the repository, with a Python that has the module pythia8, and with Rivet
on the PATH. Rivet analyses the events of both programs.
"""

import argparse
import importlib
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Comparison:
    analysis: str
    figures: dict[str, str]  # by the name of the file, the analysis's histogram
    events: int
    process: str
    ours: list[str]
    pythia: list[str]
    turns: bool = False  # HERA's analyses have the proton along +z, and our events the lepton


COMPARISONS = {
    "tops": Comparison(
        "ATLAS_2017_I1495243",
        {"atlas_tops_njets": "d01-x01-y01", "atlas_tops_gap": "d08-x01-y01"},
        8000,
        "p p > t t~, (t > w+ b, w+ > e+ ve), (t~ > w- b~, w- > mu- vm~)",
        ["beams.sqrt_s=13000", "merging.jets=2", "integration.precision=0.02"],
        [
            "Beams:eCM = 13000",
            "Top:gg2ttbar = on",
            "Top:qqbar2ttbar = on",
            "24:onMode = off",
            "24:onPosIfAny = 11",
            "24:onNegIfAny = 13",
        ],
    ),
    "dis": Comparison(
        "H1_2013_I1217865",
        {"h1_soft_eta": "d01-x01-y01", "h1_current_pt": "d20-x01-y01"},
        50000,
        "e+ p > e+ j",
        ["cuts.q2_min=5", "cuts.q2_max=100", "cuts.require=0.05 < y_dis < 0.6"],
        [
            "Beams:frameType = 2",
            "Beams:idB = -11",
            "Beams:eA = 920",
            "Beams:eB = 27.5",
            "WeakBosonExchange:ff2ff(t:gmZ) = on",
            "PhaseSpace:Q2Min = 5",
            "PDF:lepton = off",
            "TimeShower:QEDshowerByL = off",
            "SpaceShower:dipoleRecoil = on",
            "SpaceShower:pTmaxMatch = 2",
        ],
        turns=True,
    ),
}
PYTHIA = ["Print:quiet = on", "ParticleDecays:limitTau0 = on", "ParticleDecays:tau0Max = 10"]


def turned(line: str) -> str:
    """A line of HepMC3, with any momentum turned by pi about the y axis."""
    if not line.startswith("P "):
        return line
    words = line.split()
    for i in (4, 6):
        words[i] = words[i][1:] if words[i].startswith("-") else "-" + words[i]
    return " ".join(words) + "\n"


def our_events(comparison: Comparison, program: Path, events: int) -> Iterator[str]:
    settings = [word for each in ("level=hadrons", *comparison.ours) for word in ("--set", each)]
    command = [str(program), "run", comparison.process, *settings, "-n", str(events), "-o", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout is not None
        yield from map(turned, run.stdout) if comparison.turns else run.stdout
    if run.returncode != 0:
        raise SystemExit("wellspring failed")


def hepmc_of(event: Any, number: int, cross_section: float) -> str:
    """The beams, the final particles, and the hadrons and taus that have decayed to them."""
    lines: list[str] = []
    places: dict[int, int] = {}
    for i in range(1, event.size()):
        p = event[i]
        if i > 2 and not (p.isFinal() or p.isHadron() or p.idAbs() == 15):
            continue
        parent = 0 if i <= 2 else places.get(p.mother1(), -1)
        if i > 2:
            places[i] = len(lines) + 1
        status = 4 if i <= 2 else 1 if p.isFinal() else 2
        momentum = f"{p.px():.9g} {p.py():.9g} {p.pz():.9g} {p.e():.9g} {p.m():.9g}"
        lines.append(f"P {len(lines) + 1} {parent} {p.id()} {momentum} {status}\n")
    vertices = len({line.split(maxsplit=3)[2] for line in lines[2:]})
    head = f"E {number} {vertices} {len(lines)}\nU GEV MM\nW 1\n"
    head += f"A 0 GenCrossSection {cross_section} 0 -1 -1\n"
    return "".join([head, *lines[:2], "V -1 0 [1,2]\n", *lines[2:]])


def pythia_events(comparison: Comparison, events: int) -> Iterator[str]:
    pythia = importlib.import_module("pythia8").Pythia("", False)
    for line in [*PYTHIA, *comparison.pythia]:
        if not pythia.readString(line):
            raise SystemExit(f"Pythia does not know '{line}'")
    if not pythia.init():
        raise SystemExit("Pythia could not start")
    yield "HepMC::Version 3.02.00\nHepMC::Asciiv3-START_EVENT_LISTING\n"
    for number in range(events):
        if pythia.next():
            yield hepmc_of(pythia.event, number, 1e9 * pythia.infoPython().sigmaGen())
    yield "HepMC::Asciiv3-END_EVENT_LISTING\n"


def analyse(analysis: str, text: Iterable[str], output: Path) -> None:
    command = ["rivet", "--quiet", "-a", analysis, "/dev/stdin", "-o", str(output)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as rivet:
        assert rivet.stdin is not None
        rivet.stdin.writelines(text)
    if rivet.returncode != 0:
        raise SystemExit("Rivet failed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=COMPARISONS)
    parser.add_argument("--program", type=Path, default=Path("build/bin/wellspring"))
    parser.add_argument("--events", type=int, help="of each program")
    parser.add_argument("--set", action="append", default=[], help="a change to our card")
    parser.add_argument("--work", type=Path, default=Path("build"), help="keeps Pythia's results")
    parser.add_argument("--plots", type=Path, default=Path("docs/plots"))
    options = parser.parse_args()
    comparison = COMPARISONS[options.name]
    comparison.ours += options.set
    events = options.events or comparison.events

    ours = options.work / f"{options.name}_wellspring.yoda"
    theirs = options.work / f"{options.name}_pythia_{events}.yoda"
    if not theirs.exists():
        analyse(comparison.analysis, pythia_events(comparison, events), theirs)
    analyse(comparison.analysis, our_events(comparison, options.program, events), ours)
    labels = ["--label", "Wellspring", "--label", "Pythia 8"]
    for name, histogram in comparison.figures.items():
        choice = ["--select", f"^/{comparison.analysis}/{histogram}$"]
        inputs = [ours, theirs, comparison.analysis]
        figure = options.plots / f"{name}.svg"
        subprocess.run(
            [options.program, "plot", *inputs, *labels, *choice, "-o", figure], check=True
        )


if __name__ == "__main__":
    main()
