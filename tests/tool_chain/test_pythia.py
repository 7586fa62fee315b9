import json
import math
import re
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
COUNT = 10_000
MASSES = "--set shower.massive_charm=true --set shower.massive_bottom=true"


@pytest.fixture(scope="module")
def pythia(shell):
    """Starts Pythia on a file, with the manual's settings for "hard" or "showered" events."""
    manual = (HERE / "../../docs/tool_chain.md").read_text("utf-8")
    (showered,) = re.findall(r"^```ini\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    # Multiple interactions would take most of the time.
    (shell.folder / "hard.cmnd").write_text("PartonLevel:MPI = off\n")
    (shell.folder / "showered.cmnd").write_text(showered)
    shell(
        f"c++ -std=c++20 -I'{HERE}' -isystem '{sys.prefix}/include' '{HERE}/hadronise.cpp' "
        f"-o hadronise -L'{sys.prefix}/lib' -Wl,-rpath,'{sys.prefix}/lib' "
        "-lpythia8 -lhdf5 -lHepMC3 -lz"
    )
    return lambda name, kind, count=COUNT, output="": shell.start(
        f"./hadronise {name} {count} {kind}.cmnd {output}"
    )


def outcome(shell, process):
    log = shell.finish(process)
    found = json.loads(log.splitlines()[-1])
    print(found)
    assert found["partons"] == 0
    assert found["hadrons"] > 10 * found["events"]
    return found | {"aborts": "Abort" in log}


def test_pythia_hadronises_hard_events_and_reports_our_cross_section(shell, pythia):
    shell(f"spring grid.h5 -n {COUNT} -o p.lhe; spring grid.h5 -n {COUNT} -o p.h5 --json p.json")
    ours = shell.json("p.json")
    text, tables = [outcome(shell, run) for run in [pythia(f, "hard") for f in ("p.lhe", "p.h5")]]
    for found in (text, tables):
        assert found["events"] == found["read"] == COUNT
        assert not found["aborts"]
    assert text["pb"] == pytest.approx(
        ours["cross_section_pb"], abs=3 * math.hypot(text["error"], ours["error_pb"])
    )
    # Pythia divides by the trials, whose number is random, but leaves that out of its error.
    of_trials = tables["pb"] * math.sqrt((1 - COUNT / ours["trials"]) / COUNT)
    assert tables["pb"] == pytest.approx(
        ours["cross_section_pb"], abs=3 * math.hypot(of_trials, tables["error"], ours["error_pb"])
    )


@pytest.mark.parametrize("grid", ['"$root"/grids/ee_2j.h5', "grid.h5"])
def test_pythia_hadronises_showered_events(shell, pythia, grid):
    shell(
        f"""
        spring {grid} -n {COUNT} -o q.h5 --json q.json
        shower q.h5 {MASSES} -o massive.lhe
        shower q.h5 --set shower.preset=gaps -o massless.lhe
        """
    )
    ours = shell.json("q.json")
    runs = [pythia(name, "showered") for name in ("massive.lhe", "massless.lhe")]
    massive, massless = [outcome(shell, run) for run in runs]
    assert massive["events"] == massive["read"] == COUNT
    assert not massive["aborts"]
    # A string between massless b quarks can be too light for two B hadrons.
    assert massless["events"] >= 0.999 * COUNT
    for found in (massive, massless):
        assert found["pb"] == pytest.approx(
            ours["cross_section_pb"], abs=3 * math.hypot(found["error"], ours["error_pb"])
        )


def test_pythias_hdf5_reader_stays_within_a_showered_file(shell, pythia):
    # It loads npLO rows an event: a start of the file is there, and the whole is refused.
    found = outcome(shell, pythia("showered.h5", "showered", 200))
    assert found["read"] == 200
    whole = pythia("showered.h5", "showered", 2000)
    output, _ = whole.communicate()
    assert whole.returncode == 1
    assert "hadronise: " in output


def test_we_check_and_convert_pythias_hadrons(shell, pythia):
    found = outcome(shell, pythia("hard.lhe", "hard", 200, "hadrons.hepmc"))
    report = shell(
        """
        wellspring check hadrons.hepmc --json checked.json
        wellspring convert hadrons.hepmc -o hadrons.lhe
        wellspring check hadrons.lhe --json converted.json
        """
    )
    assert report.count("Charge         ok: conserved") == 2
    for name in ("checked.json", "converted.json"):
        assert shell.json(name)["events"] == 200
        assert shell.json(name)["cross_section_pb"] == pytest.approx(found["pb"], rel=1e-6)
