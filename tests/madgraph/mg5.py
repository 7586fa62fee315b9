"""Runs MadGraph5_aMC@NLO, whose environment is $WELLSPRING_MADGRAPH."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PREFIX = Path(os.environ.get("WELLSPRING_MADGRAPH", ROOT / "build-madgraph"))


def run_madgraph(folder, commands):
    """What it prints. Its exit status says nothing about its commands."""
    script = folder / "commands.txt"
    script.write_text("".join(f"{command}\n" for command in commands), "utf-8")
    environment = os.environ | {
        "PATH": f"{os.environ['PATH']}{os.pathsep}{PREFIX / 'bin'}",
        "LD_LIBRARY_PATH": str(PREFIX / "lib"),
    }
    return subprocess.run(
        [PREFIX / "bin/python", PREFIX / "MG5_aMC/bin/mg5_aMC", script],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=True,
    ).stdout
