"""A project from `output wellspring`, built against the installation in $WELLSPRING_PREFIX."""

import json
import os
import shlex
import subprocess
from pathlib import Path

from mg5 import ROOT, run_madgraph

INSTALLED = Path(os.environ.get("WELLSPRING_PREFIX", ROOT / "build/installed"))


class Project:
    def __init__(self, folder, case):
        self.case = case
        self.folder = folder / "project"
        self.standalone = folder / "standalone"
        outputs = [f"output wellspring project {case.options}", "output standalone standalone"]
        log = run_madgraph(folder, [*case.commands(), *outputs])
        assert (self.folder / "run_card.toml").exists(), log[-4000:]
        for command in (
            ["-S", ".", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={INSTALLED}"],
            ["--build", "build"],
        ):
            subprocess.run(["cmake", *command], cwd=self.folder, check=True)

    def __truediv__(self, name):
        return self.folder / name

    def run(self, command, changes=None, status=0):
        """Standard output, or the error's message."""
        program, *words = shlex.split(command)
        for key, value in (changes or {}).items():
            words += ["--set", f"{key}={value}"]
        done = subprocess.run(
            [self / "build/bin" / program, *words], cwd=self.folder, text=True, capture_output=True
        )
        assert done.returncode == status, done.stderr[-4000:]
        return done.stderr if status else done.stdout

    def summary(self, command, changes=None):
        return json.loads(self.run(f"{command} --json -", changes))

    def case_settings(self):
        """The changes that give the run card the case's beams and cuts, and no others."""
        card = (self / "run_card.toml").read_text().partition("[cuts]\n")[2].partition("\n\n")[0]
        changes = {f"cuts.{line.split()[0]}": "default" for line in card.splitlines()}
        changes |= {f"cuts.{key}": value for key, value in self.case.cuts.items()}
        if self.case.lepton_energy:
            changes["beams.sqrt_s"] = self.case.lepton_energy
        return changes | {"integration.precision": self.case.precision}
