import json
import os
import subprocess
from xml.etree import ElementTree

import pytest
from mg5 import ROOT
from project import INSTALLED

TOOL_CHAIN = ROOT / "build-tool-chain"


def test_we_shower_top_pairs(tops):
    found = tops.summary("shower hard.lhe -o showered.h5")
    assert (found["events"], found["failed_events"]) == (2000, 0)
    tops.run("wellspring check showered.h5")


@pytest.mark.skipif(not TOOL_CHAIN.exists(), reason="scripts/test-tool-chain installs Pythia")
def test_pythia_takes_top_pairs(tops):
    sources, library = ROOT / "tests/tool_chain", TOOL_CHAIN / "lib"
    subprocess.run(
        [
            *("c++", "-std=c++20", f"-I{sources}", "-isystem", TOOL_CHAIN / "include"),
            *(sources / "hadronise.cpp", "-o", tops / "hadronise"),
            *(f"-L{library}", f"-Wl,-rpath,{library}", "-lpythia8", "-lhdf5", "-lHepMC3", "-lz"),
        ],
        check=True,
    )
    (tops / "pythia.cmnd").write_text("PartonLevel:MPI = off\n")
    log = subprocess.check_output(
        ["./hadronise", "hard.lhe", "2000", "pythia.cmnd"],
        cwd=tops.folder,
        env=os.environ | {"PYTHIA8DATA": str(TOOL_CHAIN / "share/Pythia8/xmldoc")},
        text=True,
    )
    found = json.loads(log.splitlines()[-1])
    assert (found["events"], found["read"], found["partons"]) == (2000, 2000, 0)
    assert "Abort" not in log
    ours = tops.summary("wellspring info hard.lhe")
    assert found["pb"] == pytest.approx(ours["cross_section_pb"], rel=0.01)


def test_files_have_the_parameter_card_of_their_grid(tops):
    card = (tops / "param_card.dat").read_text()
    (tops / "table.dat").write_text(f"{card}\nDECAY 35 1.0 # H < 2\n 1.0 2 5 -5\n")
    changes = {
        "model.parameter_card": "table.dat",
        "model.parameters": "mass 6 = 170",
        "integration.precision": 0.05,
    }
    tops.run("bases run_card.toml -o table.h5", changes)
    (tops / "table.dat").unlink()
    tops.run("spring table.h5 -n 10 -o table_events.h5")
    tops.run("wellspring convert table_events.h5 -o table.lhe")
    slha = ElementTree.parse(tops / "table.lhe").find("header/slha").text
    assert "\n 6 170\n" in slha
    assert "DECAY 35 1.0 # H < 2\n 1.0 2 5 -5\n" in slha


@pytest.mark.parametrize("name", ["chains", "hadronic_chains", "decaying_tops"])
def test_resonances_are_recorded_and_go_to_hadrons(project_of, name):
    project = project_of(name)
    changes = project.case_settings() | {"integration.precision": 0.02}
    project.run("wellspring run run_card.toml -n 500 --no-shower -o decayed.lhe", changes)
    counts = []
    for event in ElementTree.parse(project / "decayed.lhe").findall("event"):
        rows = [row.split() for row in event.text.splitlines()[2:] if len(row.split()) == 13]
        counts.append(sum(row[1] == "2" for row in rows))
        assert all(abs(float(row[12])) == 1 for row in rows if row[0] in ("15", "-15"))
    assert sum(count >= 2 for count in counts) > (0.9 * 500 if name == "decaying_tops" else 499)
    found = project.summary("shower decayed.lhe -o hadrons.h5", {"level": "hadrons"})
    assert (found["events"], found["failed_events"]) == (500, 0)
    project.run("wellspring check hadrons.h5")


def test_a_grid_keeps_its_parameters(tops):
    card = (tops / "param_card.dat").read_text()
    (tops / "lighter.dat").write_text(card.replace("1.730000e+02", "170"))
    command = "spring grid.h5 -n 10 -o few.lhe"
    tops.run(command, {"model.parameter_card": "param_card.dat"})
    for change in ({"model.parameter_card": "lighter.dat"}, {"model.parameters": "mass 6 = 170"}):
        assert "was not made with mass 6 = 170" in tops.run(command, change, status=2)


def test_an_entry_that_the_model_fixes_is_warned_of(tops):
    card = (tops / "param_card.dat").read_text()
    (tops / "mixing.dat").write_text(f"{card}\nBlock wolfenstein\n 1 0.22\n")
    changes = {"model.parameter_card": "mixing.dat", "integration.precision": 0.01}
    (warning,) = tops.summary("bases run_card.toml -o mixing.h5", changes)["warnings"]
    assert warning.endswith(": 'wolfenstein 1' is 0 and not 0.22")


def test_built_in_and_generated_programs_refuse_each_others_grids(tops):
    built_in = f"{INSTALLED}/bin/spring grid.h5 -n 10 -o few.lhe"
    assert "process from MadGraph" in tops.run(built_in, status=2)
    generated = f"spring {ROOT}/grids/ud_w0g.h5 -n 10 -o few.lhe"
    assert "needs the built-in programs" in tops.run(generated, status=2)
