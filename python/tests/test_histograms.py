import numpy as np
import pytest

import wellspring as ws

CARD = {
    "process": "u d~ > e+ ve",
    "integration": {"precision": 0.02},
    "cuts": {"require": ["pt(lepton1) > 20"]},
    "analysis": {
        "histogram": [
            {"name": "pt", "value": "pt(lepton1)", "edges": np.array([20, 30, 40, 60.5])},
            {
                "name": "mean",
                "value": "eta(lepton1)",
                "profile": "pt(lepton1)",
                "edges": [-1, 0, 1],
            },
        ]
    },
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    yoda = tmp_path_factory.mktemp("histograms") / "a.yoda"
    return ws.run(CARD, 300, yoda=yoda), yoda


def test_a_dictionarys_analysis_gives_what_numpy_finds(made):
    run, yoda = made
    _, px, py, pz = run.events.momenta[run.events.ids == -11].T
    pt, weights = np.hypot(px, py), run.events.weights[:, 0]
    eta = np.arcsinh(pz / pt)
    for found in (run.histograms, ws.read_histograms(yoda)):
        sums = np.histogram(pt, found["pt"].edges, weights=weights)[0]
        assert found["pt"].values == pytest.approx(sums / weights.sum())
        assert found["pt"].in_pb().values(flow=True).sum() == pytest.approx(run.cross_section)
        assert found["pt"].axes[0].label == "pt(lepton1) [GeV]"
        inside = (eta > 0) & (eta < 1)
        assert found["mean"].values[1] == pytest.approx(
            np.average(pt[inside], None, weights[inside])
        )
    assert type(run.histograms["pt"].values * 2) is np.ndarray
    assert isinstance(run.histograms["pt"].values.sum(), float)


def test_hist_and_mplhep_take_them_as_they_are(made):
    hist, mplhep = pytest.importorskip("hist"), pytest.importorskip("mplhep")
    from matplotlib.figure import Figure
    from uhi.typing.plottable import PlottableHistogram

    run, _ = made
    for ours in (*run.histograms.values(), run.integration_histograms["lepton_pt"]):
        assert isinstance(ours, PlottableHistogram)
        theirs = hist.Hist(ours)
        assert theirs.kind == ours.kind
        assert theirs.values() == pytest.approx(ours.values)
        assert theirs.variances() == pytest.approx(ours.errors**2)
        axes = Figure().subplots()
        (drawn,) = mplhep.histplot(ours, ax=axes, flow="none")
        assert drawn.stairs.get_data().values == pytest.approx(ours.values)
        assert drawn.stairs.get_data().edges == pytest.approx(ours.edges)
        assert axes.get_xlabel() == ours.axes[0].label
