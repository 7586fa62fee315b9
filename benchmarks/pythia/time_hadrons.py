"""Times hadronisation and decays of LEP events on one core, in Wellspring and in Pythia 8.

Run it from the root of the repository, with a Python that has the module pythia8.
"""

import argparse
import importlib
import json
import resource
import subprocess
import time
from functools import partial
from pathlib import Path

Z_POLE = [
    "Beams:idA = -11",
    "Beams:idB = 11",
    "Beams:eCM = 91.2",
    "PDF:lepton = off",
    "WeakSingleBoson:ffbar2gmZ = on",
    "23:onMode = off",
    "23:onIfAny = 1 2 3 4 5",
    "Print:quiet = on",
    "Check:event = off",
]


def pythia_seconds(events: int, hadrons: bool) -> float:
    pythia = importlib.import_module("pythia8").Pythia("", False)
    for line in [*Z_POLE, f"HadronLevel:all = {'on' if hadrons else 'off'}"]:
        if not pythia.readString(line):
            raise SystemExit(f"Pythia does not know '{line}'")
    if not pythia.init():
        raise SystemExit("Pythia could not start")
    start = time.process_time()
    for _ in range(events):
        pythia.next()
    return time.process_time() - start


def wellspring_seconds(program: Path, events: int, hadrons: bool) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    level = "hadrons" if hadrons else "partons"
    settings = ["--set", f"level={level}", "--set", "hadrons.stable_ctau_mm=1000"]
    options = ["-n", str(events), "--device", "cpu", "--threads", "1", "--quiet", "--json", "-"]
    start = used()
    command = [str(program.resolve()), "run", "e+ e- > j j", *settings, *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return used() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/bin/wellspring"))
    parser.add_argument("--events", type=int, default=100_000)
    options = parser.parse_args()

    rows = {}
    for name, seconds in (
        ("Wellspring", partial(wellspring_seconds, options.program, options.events)),
        ("Pythia", partial(pythia_seconds, options.events)),
    ):
        whole, partons = (1e6 * seconds(full) / options.events for full in (True, False))
        rows[name] = {"whole_us": round(whole, 1), "hadrons_us": round(whole - partons, 1)}
    print(json.dumps(rows, indent=1))


if __name__ == "__main__":
    main()
