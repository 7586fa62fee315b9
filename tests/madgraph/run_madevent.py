"""Measures the cross sections of tests/data/madgraph/plugin.json: `run_madevent.py [CASE...]`.

MadGraph's environment must have LHAPDF, with the set grids/pdf/cteq6l1.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from cases import CASES
from mg5 import ROOT, run_madgraph

RESULTS = ROOT / "tests/data/madgraph/plugin.json"
CUT_NAMES = {
    "jet_pt": ["ptj"],
    "jet_eta": ["etaj"],
    "jet_dr": ["drjj"],
    "lepton_pt": ["ptl"],
    "lepton_eta": ["etal"],
    "mll_min": ["mmll"],
    "photon_pt": ["pta"],
    "photon_eta": ["etaa"],
    "photon_dr": ["draj", "dral", "draa"],
}


def settings(case):
    chosen = {"nevents": case.events, "iseed": 1, "use_syst": False}
    if case.lepton_energy:
        chosen |= {"ebeam1": case.lepton_energy / 2, "ebeam2": case.lepton_energy / 2}
    else:
        chosen |= {"ebeam1": 6800, "ebeam2": 6800, "pdlabel": case.pdf, "lhaid": 10042}
        chosen["dynamical_scale_choice"] = 3
    return chosen | {name: value for cut, value in case.cuts.items() for name in CUT_NAMES[cut]}


def measure(case):
    changes = [f"set {name} {value}" for name, value in settings(case).items()]
    commands = [*case.commands(), "output madevent run -nojpeg", "launch", "0", "set no_parton_cut"]
    with tempfile.TemporaryDirectory() as folder:
        output = run_madgraph(Path(folder), [*commands, *changes, "0"])
    found = re.search(r"Cross-section :\s+(\S+) \+- (\S+) pb", output)
    assert found, output[-4000:]
    return {
        "source": "MadEvent of MadGraph5_aMC@NLO 3.5.7, by tests/madgraph/run_madevent.py",
        "cross_section_pb": float(found[1]),
        "error_pb": float(found[2]),
    }


for name in sys.argv[1:] or [name for name, case in CASES.items() if case.events]:
    result = measure(CASES[name])
    print(name, result, flush=True)
    known = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    RESULTS.write_text(json.dumps(known | {name: result}, indent=2) + "\n")
