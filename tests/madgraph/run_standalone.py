"""Writes tests/data/madgraph/amplitudes for these subprocesses: `run_standalone.py [NAME...]`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from mg5 import ROOT, run_madgraph
from standalone import references

FOLDER = ROOT / "tests/data/madgraph/amplitudes"
SUBPROCESSES = {
    "gg_ttx": "g g > t t~",
    "uux_ttxg": "u u~ > t t~ g",
    "gg_ttxgg": "g g > t t~ g g",
    "uu_ttxuu": "u u > t t~ u u",
    "gu_ttxuddx": "g u > t t~ u d d~",
    "ud_ttxudssx": "u d > t t~ u d s s~",
    "gg_ttx_leptons": "g g > t t~, (t > w+ b, w+ > e+ ve), (t~ > w- b~, w- > mu- vm~)",
    "gg_ttx_tau": "g g > t t~, (t~ > b~ w-, w- > ta- vt~)",
    "gg_ttxg_w": "g g > t t~ g, t > w+ b, t~ > w- b~",
    "gu_ttxu_tau_jets": "g u > t t~ u, (t > w+ b, w+ > ta+ vt), (t~ > w- b~, w- > d u~)",
    "gg_ttxggg": "g g > t t~ g g g",
    "udx_wpg_epve": "u d~ > w+ g, w+ > e+ ve",
    "gu_zu_mupmum": "g u > z u, z > mu+ mu-",
    "ddx_z_taptam": "d d~ > z, z > ta+ ta-",
    "uux_zgg_bbx": "u u~ > g z g, z > b b~",
    "uu_zuu_uux": "u u > z u u, z > u u~",
    "dd_wmud_dux": "d d > w- u d, w- > d u~",
    "gg_gg": "g g > g g",
    "gg_gggg": "g g > g g g g",
    "uu_uu": "u u > u u",
    "uux_ggg": "u u~ > g g g",
    "ud_uduuxg": "u d > u d u u~ g",
    "udx_tapvtg": "u d~ > ta+ vt g",
    "dux_tamvtx": "d u~ > ta- vt~",
    "gu_taptamu": "g u > ta+ ta- u",
    "epem_taptam": "e+ e- > ta+ ta-",
    "uc_epvedcbbxg": "u c > e+ ve d c b b~ g",
    "emu_emu": "e- u > e- u",
    "epg_epddx": "e+ g > e+ d d~",
    "emu_vedg": "e- u > ve d g",
    "epd_vexuuux": "e+ d > ve~ u u u~",
}
CARD = """process = "{line}"

[beams]
type = "{beams}"
sqrt_s = 14000

[model]
inputs = "madgraph"
alpha_s = 0.118
"""


def beam_type(line):
    first, second = line.split()[:2]
    return "pp" if not first.startswith("e") else "ee" if second.startswith("e") else "ep"


def write(names, folder):
    # Each matrix element's folder starts with its number, which then sorts them.
    lines = [f"add process {SUBPROCESSES[name]} @{100 + i}" for i, name in enumerate(names)]
    printed = run_madgraph(folder, ["import model sm-no_b_mass", *lines, "output standalone out"])
    output = folder / "out"
    assert (output / "Cards/param_card.dat").exists(), printed[-4000:]
    subprocess.run(["make", "--silent"], cwd=output / "Source", check=True)
    found = references(output, (output / "Cards/param_card.dat").read_text())
    for name, reference in zip(names, found, strict=True):
        line = SUBPROCESSES[name]
        (FOLDER / f"{name}.toml").write_text(CARD.format(line=line, beams=beam_type(line)))
        (FOLDER / f"{name}.momenta").write_text(reference.momenta)
        (FOLDER / f"{name}.values").write_text("".join(f"{x!r}\n" for x in reference.squares))


with tempfile.TemporaryDirectory() as temporary:
    write(sys.argv[1:] or list(SUBPROCESSES), Path(temporary))
