import shutil
import subprocess

import pytest
from mg5 import PREFIX, run_madgraph

REFUSALS = {
    "decays that two lines share": [
        "generate e+ e- > z h, z > l+ l-",
        "add process e+ e- > z h, z > mu+ mu-, h > b b~",
    ],
    "decays of a, whose mass or width is 0": ["generate e+ e- > z a, a > mu+ mu-"],
    "polarised particles": ["generate e+ e- > w+{0} w-"],
    "constraints on squared orders": ["generate u u~ > t t~ QED=2 QED^2==2"],
    "vetoes of on-shell resonances": ["generate u u~ > e+ e- $ z"],
    "the complex-mass scheme": ["set complex_mass_scheme True", "generate u u~ > e+ e-"],
    "decays of one particle": ["generate t > b w+"],
    "incoming particles with a mass": ["generate b b~ > t t~"],
    "the beams of a a > t t~": ["generate a a > t t~"],
    "loops": ["import model loop_sm", "generate g g > h [noborn=QCD]"],
    "diagrams that two lines share": ["generate p p > t t~", "add process g g > t t~"],
}

EPSILON = """
S = P.Particle(9000001, "x", "x~", 1, 3, P.H.mass, P.H.width, "x", "x~", -1 / 3)
S.anti()
Vertex("odd", [P.u, P.d, S], ["Epsilon(1,2,3)"], [L.FFS4], {(0, 0): C.GC_94})
"""
# Changes to a copy of the Standard Model, by file, and a process that meets them.
MODELS = {
    "spin 3/2": ("particles.py", "ta__minus__.spin = ta__plus__.spin = 4", "e+ e- > ta+ ta-"),
    "spin 2": ("particles.py", "Z.spin = 5", "e+ e- > mu+ mu-"),
    "colour sextets": ("particles.py", "H.color = 6", "e+ e- > z h"),
    "epsilon tensors": ("vertices.py", EPSILON, "u~ d~ > x g"),
    "custom propagators": ("particles.py", "Z.propagator = 'mine'", "e+ e- > mu+ mu-"),
    "form factors": ("lorentz.py", "FFV1.structure += '*cmath.exp(P(-1,3)**2)'", "e+ e- > mu+ mu-"),
    "not a power of it": ("couplings.py", "GC_11.value += '*(1+G)'", "u u~ > t t~"),
}


def assert_refused(folder, commands, name):
    log = run_madgraph(folder, [*commands, "output wellspring project"])
    _, found, reason = log.partition("output wellspring does not support")
    assert found, log[-4000:]
    assert name in reason.splitlines()[0]
    assert not (folder / "project/CMakeLists.txt").exists()


@pytest.mark.parametrize("name", REFUSALS)
def test_a_process_is_refused_by_name(tmp_path, name):
    assert_refused(tmp_path, REFUSALS[name], name)


# MadGraph 3.5 has no apply_flavor_grouping. This marks a model as the versions with it do.
GROUPED = """
from madgraph.interface.master_interface import MasterCmd
from PLUGIN.wellspring_output import limits

cmd = MasterCmd()
cmd.exec_cmd("import model sm")
cmd.exec_cmd("generate p p > t t~")
limits.check_commands(cmd)
dict.__setitem__(cmd._curr_model, "merged_particles", {2: [2, 4]})
limits.check_commands(cmd)
"""


def test_grouped_flavours_name_their_setting(tmp_path):
    done = subprocess.run(
        [PREFIX / "bin/python", "-c", GROUPED],
        cwd=tmp_path,
        env={"PYTHONPATH": str(PREFIX / "MG5_aMC"), "HOME": str(tmp_path), "PATH": "/usr/bin"},
        text=True,
        capture_output=True,
    )
    assert "set apply_flavor_grouping False" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("name", MODELS)
def test_a_model_is_refused_by_name(tmp_path, name):
    file, change, process = MODELS[name]
    model = tmp_path / "changed"
    ignored = shutil.ignore_patterns("*.pkl", "__pycache__", "decays.py")
    shutil.copytree(PREFIX / "MG5_aMC/models/sm", model, ignore=ignored)
    with (model / file).open("a") as source:
        source.write(f"\n{change}\n")
    assert_refused(tmp_path, [f"import model {model}", f"generate {process}"], name)
