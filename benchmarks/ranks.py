"""Times two runs on 1, 2 and 4 MPI ranks, and prints their summaries' seconds as JSON.

Run it from the root of the repository. Further arguments go to the programs, such as --device cpu.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path


def measure(command: list[str], ranks: int) -> dict[str, object]:
    launcher = ["mpirun", "-n", str(ranks), "--bind-to", "none"]
    output = subprocess.run(
        [*launcher, *command, "--quiet", "--json", "-"], check=True, stdout=subprocess.PIPE
    ).stdout
    summary = json.loads(output)
    return {"ranks": ranks, "iterations": len(summary["iterations"]), **summary["seconds"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    parser.add_argument("--events", default="2e7")
    arguments, options = parser.parse_known_args()
    bases, wellspring = (str(arguments.programs / name) for name in ("bases", "wellspring"))
    with tempfile.TemporaryDirectory() as folder:
        histograms = ["-n", arguments.events, "--yoda", f"{folder}/a.yoda"]
        vegas = ["--set", "integration.sampler=vegas"]
        commands = {
            "bases pp_wp4j": [bases, "grids/pp_wp4j.toml", *vegas, "-o", f"{folder}/grid.h5"],
            "run pp_wp1j": [wellspring, "run", "grids/pp_wp1j.toml", *histograms],
        }
        for name, command in commands.items():
            for ranks in (1, 2, 4):
                print(json.dumps({"work": name, **measure(command + options, ranks)}), flush=True)


if __name__ == "__main__":
    main()
