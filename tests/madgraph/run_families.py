"""Measures tests/data/madgraph/families.json with MadEvent: `run_families.py [NAME...]`.

It takes MadGraph's own CTEQ6L1 at the Z's mass, where its alpha_s is 0.130.
"""

import gzip
import json
import math
import re
import sys
import tempfile
from pathlib import Path

from mg5 import ROOT, run_madgraph

RESULTS = ROOT / "tests/data/madgraph/families.json"
DILEPTONS = "p p > t t~, (t > w+ b, w+ > e+ ve), (t~ > w- b~, w- > mu- vm~)"
CASES = {
    "top_jet": ("p p > t t~ j", {"jet_pt": 30}),
    "three_jets": ("p p > j j j", {"jet_pt": 100, "jet_eta": 4.5, "jet_dr": 0.4}),
    "dileptons": (DILEPTONS, {}),
    "z_chain": ("p p > z j, z > l+ l-", {"jet_pt": 30}),
    "neutral_current": ("e- p > e- j j", {"lepton_pt": 10, "jet_pt": 5, "jet_dr": 0.4}),
    "charged_current": ("e+ p > ve~ j j j", {"jet_pt": 10, "jet_dr": 0.7}),
}
CUT_NAMES = {"jet_pt": "ptj", "jet_eta": "etaj", "jet_dr": "drjj", "lepton_pt": "ptl"}
BINS = 6


def settings(line, cuts):
    chosen = {"nevents": 10000, "iseed": 1, "use_syst": False, "ebeam1": 6800, "ebeam2": 6800}
    chosen |= {"fixed_ren_scale": True, "fixed_fac_scale": True}
    if line.startswith("e"):
        chosen |= {"lpp1": 0, "lpp2": 1, "ebeam1": 27.5, "ebeam2": 920}
        chosen |= {"pdlabel2": "cteq6l1", "fixed_fac_scale2": True}
    else:
        chosen["pdlabel"] = "cteq6l1"
    return chosen | {CUT_NAMES[cut]: value for cut, value in cuts.items()}


def lepton_distances(path):
    """The events in equal bins of the charged leptons' azimuthal distance."""
    counts = [0] * BINS
    with gzip.open(path, "rt") as file:
        events = re.findall(r"<event>\n.*?\n(.*?)<", file.read(), re.DOTALL)
    for event in events:
        rows = [row.split() for row in event.splitlines()]
        leptons = [row for row in rows if row[0] in ("-11", "13")]
        first, second = (math.atan2(float(row[7]), float(row[6])) for row in leptons)
        counts[int(BINS * math.acos(math.cos(first - second)) / math.pi)] += 1
    return counts


def measure(line, cuts):
    changes = [f"set {name} {value}" for name, value in settings(line, cuts).items()]
    commands = ["import model sm-no_b_mass", f"generate {line}", "output madevent run -nojpeg"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output = run_madgraph(
            folder, [*commands, "launch", "0", "set no_parton_cut", *changes, "0"]
        )
        found = re.search(r"Cross-section :\s+(\S+) \+- (\S+) pb", output)
        assert found, output[-4000:]
        result = {
            "source": "MadEvent of MadGraph5_aMC@NLO 3.5.7, by tests/madgraph/run_families.py",
            "process": line,
            "cuts": cuts,
            "cross_section_pb": float(found[1]),
            "error_pb": float(found[2]),
        }
        if line == DILEPTONS:
            events = folder / "run/Events/run_01/unweighted_events.lhe.gz"
            result["lepton_dphi"] = lepton_distances(events)
    return result


for case in sys.argv[1:] or CASES:
    measured = measure(*CASES[case])
    print(case, measured, flush=True)
    known = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    RESULTS.write_text(json.dumps(known | {case: measured}, indent=2) + "\n")
