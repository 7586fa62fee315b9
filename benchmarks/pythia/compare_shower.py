"""Showers one W+1 jet file with Wellspring and with Pythia 8, and plots the histograms.

Run it from the root of the repository, with a Python that has the module pythia8. Pythia's events
are written as a Les Houches file, so that our analysis serves both programs.
"""

import argparse
import importlib
import subprocess
import tempfile
from pathlib import Path

PARTON_LEVEL = [
    "HadronLevel:all = off",
    "PartonLevel:MPI = off",
    "PartonLevel:Remnants = off",
    "BeamRemnants:primordialKT = off",
    "Check:event = off",  # without remnants, an event does not add up to the beams
    "PDF:pSet = 8",  # CTEQ6L1
    "SpaceShower:pTmaxMatch = 1",
    "TimeShower:pTmaxMatch = 1",
    *(f"{side}Shower:QEDshowerBy{by} = off" for side in ("Space", "Time") for by in "QL"),
    "TimeShower:QEDshowerByOther = off",
    "TimeShower:QEDshowerByGamma = off",
]
LIKE_OURS = [
    *(
        f"{side}Shower:{setting}"
        for side in ("Space", "Time")
        for setting in ("alphaSvalue = 0.118", "alphaSorder = 2", "pTmin = 1")
    ),
    "SpaceShower:pT0Ref = 0.5",  # Pythia's minimum
    "SpaceShower:dipoleRecoil = on",
    "SpaceShower:rapidityOrder = off",
]
# For each histogram, how many of its bins to join.
PLOTS = {"zpt": 5, "j1pt": 5, "j2pt": 5, "j3pt": 5, "njets": 1, "dRj1j2": 4}


def shower_with_pythia(hard: Path, settings: list[str], output: Path) -> int:
    """Returns the number of events. The incoming particles stay those of the hard event."""
    pythia = importlib.import_module("pythia8").Pythia("", False)
    for line in ["Beams:frameType = 4", f"Beams:LHEF = {hard}", "Print:quiet = on", *settings]:
        if not pythia.readString(line):
            raise SystemExit(f"Pythia does not know '{line}'")
    if not pythia.init():
        raise SystemExit("Pythia could not start")
    with hard.open() as source:
        head = source.read(1 << 16)
    count = 0
    with output.open("w") as file:
        file.write("<LesHouchesEvents>\n" + head[head.index("<init>") : head.index("<event")])
        while True:
            if not pythia.next():
                if pythia.infoPython().atEndOfFile():
                    break
                continue
            event = pythia.event
            final = [p for p in (event[i] for i in range(event.size())) if p.isFinal()]
            lines = [pythia.process[3], pythia.process[4], *final]
            file.write(f"<event>\n{len(lines)} 1 {pythia.infoPython().weight()} 1 0 0\n")
            for i, p in enumerate(lines):
                file.write(
                    f"{p.id()} {-1 if i < 2 else 1} 0 0 {p.col()} {p.acol()} "
                    f"{p.px()} {p.py()} {p.pz()} {p.e()} {p.m()} 0 9\n"
                )
            file.write("</event>\n")
            count += 1
        file.write("</LesHouchesEvents>\n")
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    parser.add_argument("--events", default="40000")
    parser.add_argument("--plots", type=Path, default=Path("docs/plots"))
    options = parser.parse_args()

    def run(program: str, *arguments: str | Path) -> None:
        subprocess.run([options.programs / program, *arguments, "--quiet"], check=True)

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        hard, showered = folder / "hard.lhe", folder / "showered.lhe"
        card = ["grids/pp_wp1j.toml", "--set", "integration.precision=0.005"]
        run("wellspring", "run", *card, "-n", options.events, "--no-shower", "-o", hard)
        files = {"Wellspring": folder / "wellspring.yoda"}
        run("shower", hard, "--set", "shower.preset=gaps", "--yoda", files["Wellspring"])
        for label, settings in (("Pythia, like ours", LIKE_OURS), ("Pythia, default", [])):
            print(label, shower_with_pythia(hard, PARTON_LEVEL + settings, showered), "events")
            files[label] = folder / f"{len(files)}.yoda"
            run("shower", showered, "--set", "shower.enabled=false", "--yoda", files[label])

        options.plots.mkdir(exist_ok=True)
        labels = [word for label in files for word in ("--label", label)]
        for name, joined in PLOTS.items():
            choice = ["--select", f"/{name}$", "--rebin", str(joined)]
            figure = options.plots / f"pythia_{name}.svg"
            run("wellspring", "plot", *files.values(), *labels, *choice, "-o", figure)


if __name__ == "__main__":
    main()
