"""Times complete events of LEP or of the LHC on one core, in Wellspring and in Pythia 8.

Run it from the root of the repository, in an environment that has the module pythia8.
Wellspring's time includes its start and its integration, and Pythia's does not.
"""

import argparse
import importlib
import json
import resource
import subprocess
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple


class Collision(NamedTuple):
    process: str
    settings: list[str]
    pythia_settings: list[str]
    events: int


COLLISIONS = {
    "lep": Collision(
        "e+ e- > j j",
        ["hadrons.stable_ctau_mm=1000"],
        [
            "Beams:idA = -11",
            "Beams:idB = 11",
            "Beams:eCM = 91.2",
            "PDF:lepton = off",
            "23:onIfAny = 1 2 3 4 5",
        ],
        100_000,
    ),
    "lhc": Collision(
        "p p > mu+ mu-",
        ["beams.sqrt_s=13000", "cuts.mll_min=60", "cuts.mll_max=120"],
        [
            "Beams:eCM = 13000",
            "23:onIfAny = 13",
            "PhaseSpace:mHatMin = 60",
            "PhaseSpace:mHatMax = 120",
            "ParticleDecays:limitTau0 = on",
            "ParticleDecays:tau0Max = 10",
        ],
        20_000,
    ),
}
PYTHIA_Z = [
    "WeakSingleBoson:ffbar2gmZ = on",
    "23:onMode = off",
    "Print:quiet = on",
    "Check:event = off",
]


def pythia_seconds(collision: Collision, events: int, hadrons: bool) -> float:
    pythia = importlib.import_module("pythia8").Pythia("", False)
    partons_only = [] if hadrons else ["HadronLevel:all = off", "PartonLevel:MPI = off"]
    for line in [*PYTHIA_Z, *collision.pythia_settings, *partons_only]:
        if not pythia.readString(line):
            raise SystemExit(f"Pythia does not know '{line}'")
    if not pythia.init():
        raise SystemExit("Pythia could not start")
    start = time.process_time()
    for _ in range(events):
        pythia.next()
    return time.process_time() - start


def wellspring_seconds(program: Path, collision: Collision, events: int, hadrons: bool) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    level = "hadrons" if hadrons else "partons"
    settings = [f"--set={setting}" for setting in (f"level={level}", *collision.settings)]
    options = ["-n", str(events), "--device", "cpu", "--threads", "1", "--quiet", "--json", "-"]
    start = used()
    command = [str(program.resolve()), "run", collision.process, *settings, *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return used() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/bin/wellspring"))
    parser.add_argument("--collider", choices=COLLISIONS, default="lep")
    parser.add_argument("--events", type=int)
    parser.add_argument("--pythia-events", type=int, help="as many as --events by default")
    options = parser.parse_args()
    collision = COLLISIONS[options.collider]
    ours = options.events or collision.events

    rows = {}
    for name, seconds, events in (
        ("Wellspring", partial(wellspring_seconds, options.program, collision), ours),
        ("Pythia", partial(pythia_seconds, collision), options.pythia_events or ours),
    ):
        whole, partons = (1e6 * seconds(events, full) / events for full in (True, False))
        rows[name] = {"whole_us": round(whole, 1), "hadrons_us": round(whole - partons, 1)}
    print(json.dumps(rows, indent=1))


if __name__ == "__main__":
    main()
