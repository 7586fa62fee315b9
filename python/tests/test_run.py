import math
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest

import wellspring as ws

TWO_JETS = {"process": "e+ e- > j j", "beams": {"type": "ee", "sqrt_s": 91.2}}


def test_two_jets_far_below_the_z_have_the_textbook_cross_section(device):
    changes = {"beams.sqrt_s": 2, "model.alpha_inverse": np.float64(137), "shower.enabled": False}
    run = ws.run(TWO_JETS, 20000, changes=changes, device=device)
    pb_gev2 = 0.3893793721e9
    truth = 11 / 3 * 4 * math.pi / (3 * 137**2 * 2**2) * pb_gev2
    # The Z's interference is below 1e-4 here.
    assert abs(run.cross_section - truth) < 4 * run.error + 1e-4 * truth

    events = run.events
    quarks = events.momenta[(events.statuses == 1) & (events.ids > 0)]
    cos2 = (quarks[:, 3] / quarks[:, 0]) ** 2
    mean = np.average(cos2, weights=events.weights[:, 0])
    assert abs(mean - 0.4) < 4 * cos2.std() / math.sqrt(len(events))
    assert events.weights.sum() / events.trials.sum() == pytest.approx(truth, rel=4 / 20000**0.5)


def test_arrays_are_the_events_of_the_file(device, root, tmp_path):
    run = ws.run(
        root / "grids/ud_w0g.toml",
        150,
        changes={"integration": {"precision": 0.01}, "variations.scales": True},
        first=40,
        batch=64,
        output=tmp_path / "events.lhe",
        device=device,
    )
    events = run.events
    assert np.array_equal(events.numbers, np.arange(40, 190))
    assert not events.failed.any()
    assert np.diff(events.offsets).max() > 10
    assert events.weights.shape == (150, 8)

    file = ElementTree.parse(tmp_path / "events.lhe")
    written = file.findall("event")
    assert len(written) == 150
    columns = [events.ids, events.statuses, events.mothers, events.colours]
    table = np.column_stack([*columns, events.momenta[:, [1, 2, 3, 0]], events.masses])
    for i, event in enumerate(written):
        text = event.text.strip().splitlines()
        header, *lines = (line.split() for line in text if not line.startswith("#"))
        assert (int(header[1]), float(header[3])) == (events.processes[i], events.scales[i])
        rows = table[events.offsets[i] : events.offsets[i + 1]]
        assert np.array_equal(np.array(lines, dtype=float)[:, :11], rows)
        variations = {weight.get("id"): float(weight.text) for weight in event.iter("wgt")}
        ratios = [variations[name] / float(header[2]) for name in run.weight_names[1:]]
        assert ratios == pytest.approx(events.weights[i, 1:] / events.weights[i, 0])


def test_the_showers_weights_follow_the_hard_ones(device, root):
    changes = {
        "integration.precision": 0.01,
        "variations.scales": True,
        "shower.preset": "gaps",
        "shower.scale_variations": [0.5, 2],
    }
    run = ws.run(root / "grids/pp_z.toml", 100, changes=changes, device=device)
    assert run.weight_names[-2:] == ("PS:MUR=0.5", "PS:MUR=2")
    assert run.events.weights.shape == (100, len(run.weight_names))
    z = run.events.momenta[run.events.ids == 23]
    is_soft = np.hypot(z[:, 1], z[:, 2]) < 10
    for name, weights in zip(run.weight_names[1:], run.events.weights.T[1:], strict=True):
        share = run.histograms[f"zpt[{name}]"].values[:10].sum()
        assert share == pytest.approx(weights[is_soft].sum() / weights.sum())


def test_histograms_are_those_of_the_arrays(device, root):
    run = ws.run(
        root / "grids/pp_z.toml", 500, changes={"integration.precision": 0.01}, device=device
    )
    events = run.events
    is_z = events.ids == 23
    assert np.array_equal(events.event_of_particle()[is_z], np.arange(500))
    pt = np.hypot(events.momenta[is_z, 1], events.momenta[is_z, 2])
    shares = events.weights[:, 0] / events.weights.sum()
    histogram = run.histograms["zpt"]
    assert histogram.values == pytest.approx(np.histogram(pt, histogram.edges, weights=shares)[0])
    squares = np.histogram(pt, histogram.edges, weights=shares**2)[0]
    assert histogram.errors**2 == pytest.approx(squares, abs=1e-12)
    assert histogram.overflow == pytest.approx(shares[pt >= 100].sum())


def test_integration_histograms_add_up_to_the_cross_section(root, tmp_path):
    changes = {"integration.precision": 0.01, "cuts.lepton_eta": None}
    run = ws.run(
        root / "grids/ud_w0g.toml", 10, changes=changes, keep_events=False, yoda=tmp_path / "w.yoda"
    )
    assert run.events is None
    assert "# lepton_eta is not set" in run.summary["card"]
    assert "/wellspring_pp/zpt" in (tmp_path / "w.yoda").read_text()
    eta = run.integration_histograms["lepton_eta"]
    assert eta.underflow + eta.values.sum() + eta.overflow == pytest.approx(run.cross_section)


def test_a_dictionary_and_a_file_give_the_same_run(root):
    card = {
        **TWO_JETS,
        "process": [TWO_JETS["process"]],
        "model": {"alpha_s": 0.118, "inputs": "madgraph", "ckm": np.eye(3)},
    }
    momenta = ws.run(card, 20, seed=3).events.momenta
    assert np.array_equal(ws.run(root / "grids/ee_2j.toml", 20, seed=3).events.momenta, momenta)
    assert not np.array_equal(ws.run(card, 20, seed=4).events.momenta, momenta)


def test_failed_events_are_marked_and_warned_of():
    changes = {"shower.max_particles": 8, "shower.record_size": 8}
    with pytest.warns(ws.ResultWarning):
        run = ws.run(TWO_JETS, 100, changes=changes)
    assert run.events.failed.sum() == run.summary["failed_events"] > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"card": "missing.toml"}, "missing.toml"),
        ({"card": 3}, "card is 3"),
        ({"count": 0}, "at least 1"),
        ({"changes": {"cuts.jet_ptt": 5}}, "jet_pt"),
        ({"changes": {"cuts.jet_pt": "5"}}, "^cuts.jet_pt is"),
        ({"changes": {"cuts.jet_pt": 5j}}, "cuts.jet_pt is 5j"),
        ({"changes": ["cuts.jet_pt=5"]}, "a dictionary"),
        ({"output": "events.txt"}, "events.txt"),
        ({"output": "same.h5", "yoda": "./same.h5"}, "the same file"),
    ],
)
def test_refuses_bad_input(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ws.InputError, match=message):
        ws.run(**{"card": TWO_JETS, "count": 10, **arguments})
    assert not list(tmp_path.iterdir())
