"""scripts/test-tool-chain --all installs Delphes, and names its prefix in WELLSPRING_DELPHES."""

import os

import numpy as np
import pytest
from events import Events

PREFIX = os.environ.get("WELLSPRING_DELPHES")
pytestmark = pytest.mark.skipif(not PREFIX, reason="Delphes needs scripts/test-tool-chain --all")

CARD = """
set ExecutionPath { TreeWriter }
module TreeWriter TreeWriter {
  add Branch Delphes/stableParticles Particle GenParticle
}
"""

# A row for each event: the count of final particles, their energy and the weights.
MACRO = """
void rows(char const* file) {
  TFile input{file};
  auto* tree = input.Get<TTree>("Delphes");
  TTreeFormula count{"", "Length$(Particle.E)", tree}, energy{"", "Sum$(Particle.E)", tree};
  TTreeFormula weights{"", "Weight.Weight", tree};
  for (Long64_t i = 0; tree->LoadTree(i) >= 0; ++i) {
    printf("row %g %g", count.EvalInstance(), energy.EvalInstance());
    for (int w = 0, n = weights.GetNdata(); w < n; ++w) printf(" %g", weights.EvalInstance(w));
    printf("\\n");
  }
}
"""


@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("hard.lhe", "DelphesLHEF"),
        ("showered.lhe", "DelphesLHEF"),
        ("showered.hepmc", "DelphesHepMC3"),
    ],
)
def test_delphes_reads_every_particle_and_weight(shell, name, program):
    (shell.folder / "delphes.tcl").write_text(CARD)
    (shell.folder / "rows.C").write_text(MACRO)
    output = shell(
        f"""
        export PATH='{PREFIX}'/bin:$PATH CONDA_PREFIX='{PREFIX}'
        {program} delphes.tcl {name}.root {name}
        root -l -b -q 'rows.C("{name}.root")'
        """
    )
    rows = np.array([x.split()[1:] for x in output.splitlines() if x.startswith("row ")], float)
    events = Events(shell / (name.split(".")[0] + ".h5"))
    final = [events.final(i)[1] for i in range(len(events))]
    weights = events.weights * events.acceptance
    if name.endswith(".hepmc"):  # with the remnants, and the nominal weight
        assert rows[:, 0].tolist() == [len(p) + 2 for p in final]
        assert rows[:, 1] == pytest.approx(13600, rel=1e-5)
        assert rows[:, 2:] == pytest.approx(weights, rel=1e-5)
    else:
        assert rows[:, 0].tolist() == [len(p) for p in final]
        assert rows[:, 1] == pytest.approx([p[:, 3].sum() for p in final], rel=1e-5)
        assert rows[:, 2:] == pytest.approx(weights[:, 1:], rel=1e-5)
