"""Our files in other people's programs. scripts/test-tool-chain installs those, and runs this."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("WELLSPRING_PROGRAMS", ROOT / "build/bin")).resolve()
TITLE = "W<sup>+</sup> & jets ]]> </wellspring> <event> é"


class Shell:
    """Runs commands in one folder, with our programs on the PATH and $root as the repository."""

    def __init__(self, folder):
        self.folder = folder
        self.environment = os.environ | {
            "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}",
            "root": str(ROOT),
            "title": TITLE,
        }

    def start(self, command):
        return subprocess.Popen(
            ["bash", "-euo", "pipefail", "-c", command],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    @staticmethod
    def finish(process):
        output, _ = process.communicate(timeout=1200)
        assert process.returncode == 0, output[-4000:]
        return output

    def __call__(self, command):
        return self.finish(self.start(command))

    def __truediv__(self, name):
        return str(self.folder / name)

    def json(self, name):
        return json.loads((self.folder / name).read_text("utf-8"))


@pytest.fixture(scope="session")
def shell(tmp_path_factory):
    """Its folder has the grid of W+ with two jets, and 2000 events in each format."""
    shell = Shell(tmp_path_factory.mktemp("tool_chain"))
    shell(
        """
        bases "$root"/grids/pp_wp2j.toml -o grid.h5 --set integration.precision=3e-3 \
            --set "title=$title" --json grid.json
        for format in h5 lhe lhe.gz; do
            spring grid.h5 -n 2000 --set variations.scales=true -o hard.$format
        done
        for format in h5 lhe hepmc; do
            shower hard.h5 --set 'shower.scale_variations=[2]' -o showered.$format \
                --yoda showered.yoda --json showered.json
        done
        """
    )
    return shell


@pytest.fixture(scope="session")
def title():
    return TITLE
