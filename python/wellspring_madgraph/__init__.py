"""Installs the plugin that gives MadGraph5_aMC@NLO the command `output wellspring`."""

import argparse
import shutil
import sys
from pathlib import Path

PLUGIN_NAME = "wellspring_output"


def find_madgraph(place: Path | None) -> Path:
    """MadGraph's own folder, from that folder, its program, or else the `mg5_aMC` on the PATH."""
    if place is None:
        program = shutil.which("mg5_aMC")
        if program is None:
            raise FileNotFoundError("mg5_aMC is not on the PATH: give MadGraph's folder")
        place = Path(program)
    folder = place.resolve().parent.parent if place.is_file() else place
    if not (folder / "PLUGIN").is_dir() or not (folder / "madgraph").is_dir():
        raise FileNotFoundError(
            f"'{folder}' is not MadGraph's folder, which has PLUGIN/ and madgraph/ in it"
        )
    return folder


def install(madgraph: Path | None = None) -> Path:
    """Copies the plugin into MadGraph, in place of any earlier copy, and returns its folder."""
    target = find_madgraph(madgraph) / "PLUGIN" / PLUGIN_NAME
    if target.exists():
        shutil.rmtree(target)
    source = Path(__file__).parent / "plugin"
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))
    return target


def main() -> int:
    parser = argparse.ArgumentParser(prog="wellspring-madgraph", description=__doc__)
    parser.add_argument("command", choices=["install"])
    parser.add_argument(
        "madgraph", nargs="?", type=Path, help="MadGraph's folder; by default, that of mg5_aMC"
    )
    arguments = parser.parse_args()
    try:
        print(f"Installed in {install(arguments.madgraph)}")
    except OSError as error:
        print(f"wellspring-madgraph: error: {error}", file=sys.stderr)
        return 2 if isinstance(error, FileNotFoundError) else 1
    return 0
