import json
import math
import re

import pytest
from cases import CASES
from mg5 import ROOT
from project import INSTALLED
from standalone import references

MADEVENT = json.loads((ROOT / "tests/data/madgraph/plugin.json").read_text())
VEGAS = json.loads((ROOT / "tests/data/madgraph/vegas.json").read_text())


def compare_amplitudes(project, card):
    (project / "tested.dat").write_text(card)
    alpha_s = re.search(r"^\s*3\s+(\S+)\s*# aS", card, re.MULTILINE)[1]
    deviations = []
    for reference in references(project.standalone, card):
        (project / "momenta.txt").write_text(reference.momenta)
        changes = {
            "process": reference.subprocess,
            "model.parameter_card": "tested.dat",
            "model.alpha_s": float(alpha_s),
            "model.t_channel_widths": "true",
        }
        output = project.run("wellspring amplitude run_card.toml --momenta momenta.txt", changes)
        ours = [float(word) for word in output.split()]
        assert ours == pytest.approx(reference.squares, rel=1e-9, abs=0), reference.subprocess
        deviations += [abs(a / b - 1) for a, b in zip(ours, reference.squares, strict=True) if b]
    print(f"{len(deviations)} squares, within {max(deviations):.1e}")


@pytest.mark.parametrize("name", CASES)
def test_squared_amplitudes_are_those_of_the_fortran(project_of, name):
    project = project_of(name)
    compare_amplitudes(project, (project / "param_card.dat").read_text())


def test_parameters_are_read_at_run_time(tops):
    card = (tops / "param_card.dat").read_text()
    for old, new in {"1.730000e+02": "4.1d2", "1.491500e+00": "25", "1.180000e-01": "0.2"}.items():
        assert old in card
        card = card.replace(old, new)
    compare_amplitudes(tops, card)


@pytest.mark.parametrize("name", MADEVENT)
def test_cross_section_is_that_of_madevent(project_of, name):
    project = project_of(name)
    command = "wellspring run run_card.toml -n 1000 --no-shower -o events.h5"
    ours, theirs = project.summary(command, project.case_settings()), MADEVENT[name]
    print(ours["cross_section_pb"], "+-", ours["error_pb"], "pb;", ours["warnings"])
    assert ours["cross_section_pb"] == pytest.approx(
        theirs["cross_section_pb"],
        rel=0.01,
        abs=3 * math.hypot(ours["error_pb"], theirs["error_pb"]),
    )
    project.run("wellspring check events.h5")


@pytest.mark.parametrize("name", VEGAS)
def test_cross_section_is_that_of_vegas(project_of, name):
    project = project_of(name)
    ours = project.summary("bases run_card.toml -o grid.h5", project.case_settings())
    theirs = VEGAS[name]
    print(ours["cross_section_pb"], "+-", ours["error_pb"], "pb")
    assert ours["cross_section_pb"] == pytest.approx(
        theirs["cross_section_pb"], abs=3 * math.hypot(ours["error_pb"], theirs["error_pb"])
    )


def test_w_with_two_jets_is_the_built_in_process(project_of):
    project = project_of("w_jets")
    ours = project.summary("bases run_card.toml -o grid.h5", project.case_settings())
    card = ROOT / "grids/pp_wp2j.toml"
    built_in = project.summary(f"{INSTALLED}/bin/bases {card} -o built_in.h5")
    for found in (ours, built_in):
        print(found["cross_section_pb"], "+-", found["error_pb"], "pb")
    assert ours["cross_section_pb"] == pytest.approx(
        built_in["cross_section_pb"], abs=3 * math.hypot(ours["error_pb"], built_in["error_pb"])
    )
