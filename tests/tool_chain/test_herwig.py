"""scripts/test-tool-chain --all installs Herwig, and names its prefix in WELLSPRING_HERWIG."""

import os
import re
from pathlib import Path

import numpy as np
import pyhepmc
import pytest
from events import Events, mass

PREFIX = os.environ.get("WELLSPRING_HERWIG")
pytestmark = pytest.mark.skipif(not PREFIX, reason="Herwig needs scripts/test-tool-chain --all")
COUNT = 100


def test_herwig_showers_hard_events_with_all_their_weights(shell):
    manual = (Path(__file__).parent / "../../docs/tool_chain.md").read_text("utf-8")
    (settings,) = re.findall(r"^```herwig\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    (shell.folder / "herwig.in").write_text(settings)
    shell(
        f"""
        export PATH='{PREFIX}'/bin:$PATH LHAPDF_DATA_PATH="$PWD:$root"/grids/pdf
        # Herwig opens its default sets even where others replace them, so ours stands in for them.
        for set in CT14lo CT14nlo; do
            mkdir $set
            cp "$root"/grids/pdf/cteq6l1/cteq6l1.info $set/$set.info
            cp "$root"/grids/pdf/cteq6l1/cteq6l1_0000.dat $set/$set"_0000.dat"
        done
        Herwig read herwig.in
        Herwig run herwig.run -N {COUNT}
        wellspring check herwig.hepmc --tolerance 1e-4
        """
    )
    expected = Events(shell / "hard.h5")
    count = 0
    with pyhepmc.open(shell / "herwig.hepmc") as file:
        for count, event in enumerate(file, 1):
            ours = expected.weights[count - 1]
            theirs = dict(zip(event.weight_names, event.weights, strict=True))
            nominal = theirs.pop("Default")
            assert len(theirs) == len(ours) - 1
            for name, weight in zip(expected.names[10:], ours[1:], strict=True):
                (found,) = (value for key, value in theirs.items() if key.endswith(name))
                assert found / nominal == pytest.approx(weight / ours[0], rel=1e-6)
            boson = next(p for p in event.particles if p.pid == 24)
            own = mass(expected.particles(count - 1)[2, 6:10])
            assert mass(np.array(list(boson.momentum))) == pytest.approx(own, rel=1e-6)
    assert count == COUNT
