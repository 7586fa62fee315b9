import re

import numpy as np
import pytest
import yoda
from events import Events, eta, mass, pt

ANALYSES = "-a MC_WINC -a MC_WJETS:PTJMIN=5"
# That of showered.h5. It changes which random numbers an event's shower takes.
VARIATION = "--set 'shower.scale_variations=[2]'"
JETS = "/RAW/MC_WJETS:PTJMIN=5"
OURS = "/RAW/wellspring_pp"


def is_selected(ids, momenta):
    """The cuts of MC_WINC and MC_WJETS, on the true neutrino."""
    (lepton,), (neutrino,) = momenta[ids == -11], momenta[ids == 12]
    return (
        pt(lepton) > 25
        and abs(eta(lepton)) < 3.5
        and pt(neutrino) > 25
        and 60 < mass(lepton + neutrino) < 100
    )


def moments(bins):
    sums = np.sum([[b.sumW(), b.sumWX(), b.sumWX2()] for b in bins], axis=0)
    assert sums.min() > 0
    return sums.tolist()


@pytest.fixture(scope="module")
def whole(shell):
    shell(f"rivet {ANALYSES} showered.hepmc -o rivet.yoda")
    return yoda.read(shell / "rivet.yoda")


def test_rivet_finds_our_w_bosons_and_cross_sections(shell, whole):
    events = Events(shell / "showered.h5")
    selected = np.array([is_selected(*events.final(i)) for i in range(len(events))])
    assert selected.mean() > 0.5
    bosons = np.array([events.particles(i)[2, 6:10] for i in range(len(events))])
    weights = events.weights[selected, 0]
    found = whole["/RAW/MC_WINC/W_mass"]
    assert found.numEntries() == selected.sum()
    assert found.xMean() == pytest.approx(np.average(mass(bosons[selected]), weights=weights), 1e-5)

    ours = yoda.read(shell / "showered.yoda")
    paths = [path for path in ours if path.startswith("/_XSEC")]
    assert len(paths) == 9
    for path in paths:
        assert whole[path].val() == pytest.approx(ours[path].point(0).x(), rel=1e-5)


def test_rivets_jet_spectra_are_those_of_the_device_analysis(shell):
    # Rivet cuts on the leptons, and we on the jets' eta: so both get the events that pass both.
    # An event's shower depends on its number alone, and not on the events around it.
    events = Events(shell / "showered.h5")
    kept = set()
    for number in range(len(events)):
        ids, momenta = events.final(number)
        if is_selected(ids, momenta) and np.abs(eta(momenta)).max() < 4.8:
            kept.add(number)
    assert len(kept) > 0.1 * len(events)
    text = re.sub(
        r"<event>.*?#wellspring number=(\d+) .*?</event>\n",
        lambda event: event[0] if int(event[1]) in kept else "",
        (shell.folder / "hard.lhe").read_text("utf-8"),
        flags=re.DOTALL,
    )
    text = re.sub(r"<!-- wellspring_(format|checksum) .*\n", "", text)  # as it is changed
    (shell.folder / "kept.lhe").write_text(text, "utf-8")
    shell(
        f"shower kept.lhe {VARIATION} -o - --yoda kept.yoda | rivet {ANALYSES} - -o kept_rivet.yoda"
    )
    ours, theirs = yoda.read(shell / "kept.yoda"), yoda.read(shell / "kept_rivet.yoda")

    def same(a, b):
        assert a == pytest.approx(b, rel=2e-6)  # Rivet writes seven digits

    for suffix in ("", "[MUR=2__MUF=2__LHAPDF=10042]"):
        for jet in (1, 2, 3):
            # The two have the same edges in eta, but Rivet has fewer bins for the third jet.
            rivet = np.array([b.sumW() for b in theirs[f"{JETS}/jet_eta_{jet}{suffix}"].bins()])
            device = np.array([b.sumW() for b in ours[f"{OURS}/j{jet}eta{suffix}"].bins()])
            assert rivet.sum() > 0
            same(device[25:75].reshape(len(rivet), -1).sum(axis=1), rivet)

            # In pT they have other edges, so the moments are compared, from 5 GeV up.
            rivet = theirs[f"{JETS}/jet_pT_{jet}{suffix}"].bins(True)
            device = ours[f"{OURS}/j{jet}pt{suffix}"]
            same(moments(device.bins(True)[6:]), moments(rivet))

        counts = theirs[f"{JETS}/jet_multi_exclusive{suffix}"].bins()
        device = ours[f"{OURS}/njets{suffix}"].bins()
        same([b.sumW() for b in device][: len(counts)], [b.sumW() for b in counts])


def test_a_named_pipe_feeds_rivet(shell, whole):
    shell(
        f"""
        mkfifo pipe
        shower hard.h5 {VARIATION} -o pipe &
        rivet {ANALYSES} pipe -o piped.yoda
        wait $!
        """
    )
    piped = yoda.read(shell / "piped.yoda")
    path = f"{JETS}/jet_pT_1"
    assert moments(piped[path].bins()) == moments(whole[path].bins())


def test_rivet_finds_the_partons_of_the_hard_process(shell):
    shell("rivet -a MC_PDFS showered.hepmc -o pdfs.yoda")
    found = yoda.read(shell / "pdfs.yoda")["/RAW/MC_PDFS/PdfXmax"]
    events = Events(shell / "hard.h5")
    fractions = [events.particles(i)[:2, 9].max() / 6800 for i in range(len(events))]
    assert found.numEntries() == len(events)
    mean = np.average(fractions, weights=events.weights[:, 0])
    assert found.xMean() == pytest.approx(mean, rel=1e-5)


def test_rivet_merge_takes_our_histograms_and_rivets_of_our_events(shell):
    shell(
        """
        spring grid.h5 -n 400 --shard 0/2 -o a.h5 && shower a.h5 -o a.hepmc --yoda a.yoda
        spring grid.h5 -n 400 --shard 1/2 -o b.h5 && shower b.h5 -o b.hepmc --yoda b.yoda
        rivet -a MC_XS a.hepmc -o a_rivet.yoda && rivet -a MC_XS b.hepmc -o b_rivet.yoda
        rivet-merge -e a_rivet.yoda b_rivet.yoda -o both_rivet.yoda
        rivet-merge -e a.yoda b.yoda -o both.yoda
        """
    )
    stated = shell.json("grid.json")["cross_section_pb"]
    for name in ("both_rivet.yoda", "both.yoda"):
        merged = yoda.read(shell / name)
        assert merged["/_XSEC"].val() == pytest.approx(stated, rel=1e-2)
        assert merged["/RAW/_EVTCOUNT"].numEntries() == 400


def test_rivet_mkhtml_plots_our_histograms(shell):
    shell("rivet-mkhtml showered.yoda -m '.*/j1pt$' -o plots")
    assert (shell.folder / "plots/wellspring_pp/j1pt.png").stat().st_size > 5000


@pytest.mark.usefixtures("whole")
def test_we_plot_rivets_histograms(shell):
    shell("wellspring plot rivet.yoda -o rivet.html")
    assert "/MC_WINC/W_pT_peak" in (shell.folder / "rivet.html").read_text("utf-8")
