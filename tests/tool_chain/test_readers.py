"""h5py, pylhe, pyhepmc, yoda, and parsers of XML and HTML."""

import gzip
import tomllib
import xml.etree.ElementTree as ET
from html.parser import HTMLParser

import numpy as np
import pyhepmc
import pylhe
import pytest
import yoda
from events import Events


def test_h5py_gives_the_cross_section_and_the_card(shell, title):
    events = Events(shell / "hard.h5")
    estimate = events.weights[:, 0].sum() / events.table[:, 3].sum()
    stated = shell.json("grid.json")["cross_section_pb"]
    assert estimate == pytest.approx(stated, rel=4 / np.sqrt(len(events)))
    assert tomllib.loads(events.card)["title"] == title


@pytest.mark.parametrize(
    ("name", "twin"),
    [("hard.lhe", "hard.h5"), ("hard.lhe.gz", "hard.h5"), ("showered.lhe", "showered.h5")],
)
def test_pylhe_reads_every_digit(shell, name, twin):
    expected = Events(shell / twin)
    file = pylhe.LHEFile.fromfile(shell / name)
    assert file.init.initInfo.weightingStrategy == -4
    assert file.init.procInfo[0].xSection == shell.json("grid.json")["cross_section_pb"]
    count = 0
    for count, event in enumerate(file.events, 1):
        weights = expected.weights[count - 1] * expected.acceptance
        assert event.eventinfo.weight == weights[0]
        assert event.weights == dict(zip(expected.names[10:], weights[1:], strict=True))
        lines = [
            [p.id, p.status, p.mother1, p.mother2, p.color1, p.color2, p.px, p.py, p.pz, p.e, p.m]
            for p in event.particles
        ]
        assert lines == expected.particles(count - 1)[:, :11].tolist()
    assert count == len(expected)


def test_a_title_stays_text_in_les_houches_files(shell, title):
    with gzip.open(shell / "hard.lhe.gz") as file:
        root = ET.parse(file).getroot()
    assert tomllib.loads(root.find("header/wellspring").text)["title"] == title
    assert len(root.findall("event")) == 2000


def test_a_title_stays_text_in_a_page_that_needs_no_other_file(shell, title):
    class Page(HTMLParser):
        def __init__(self):
            super().__init__()
            self.texts, self.tags, self.addresses = {}, [], []

        def handle_starttag(self, tag, attrs):
            self.tags.append(tag)
            self.addresses += [value for name, value in attrs if name in ("src", "href")]

        def handle_data(self, data):
            if self.tags and data.strip():
                self.texts.setdefault(self.tags[-1], data)

    shell("wellspring plot grid.h5 showered.yoda -o page.html")
    text = (shell.folder / "page.html").read_text("utf-8")
    page = Page()
    page.feed(text)
    assert page.texts["title"] == page.texts["h1"] == title
    assert not {"sup", "event", "script", "link", "img"} & set(page.tags)
    assert all(address.startswith("data:") for address in page.addresses)
    assert len(ET.fromstring(text).findall(".//figure")) > 19 + 3


def test_pyhepmc_finds_beams_vertices_units_and_weights(shell):
    expected = Events(shell / "showered.h5")
    summary = shell.json("showered.json")
    count = 0
    with pyhepmc.open(shell / "showered.hepmc") as file:
        for count, event in enumerate(file, 1):
            assert event.event_number == count - 1
            assert event.momentum_unit == pyhepmc.Units.GEV
            assert event.length_unit == pyhepmc.Units.MM
            assert list(event.weight_names) == summary["weight_names"]
            weights = expected.weights[count - 1] * expected.acceptance
            assert list(event.weights) == weights.tolist()
            assert event.cross_section.xsec() == summary["cross_section_pb"]
            assert event.cross_section.xsec_err() == summary["error_pb"]

            beams = [(p.pid, p.momentum.pz) for p in event.particles if p.status == 4]
            assert beams == [(2212, 6800), (2212, -6800)]
            for vertex in event.vertices:
                incoming = np.sum([list(p.momentum) for p in vertex.particles_in], axis=0)
                outgoing = np.sum([list(p.momentum) for p in vertex.particles_out], axis=0)
                assert np.abs(incoming - outgoing).max() < 1e-9 * incoming[3]
            assert all((p.status == 1) == (p.end_vertex is None) for p in event.particles)

            *final, first, second = (p for p in event.particles if p.status == 1)
            assert first.momentum.pt() == second.momentum.pt() == 0
            ids, momenta = expected.final(count - 1)
            assert [p.pid for p in final] == ids.tolist()
            assert [list(p.momentum) for p in final] == momenta.tolist()
    assert count == len(expected)
    ratios = expected.weights.sum(axis=0) / expected.weights[:, 0].sum()
    for index, ratio in enumerate(ratios):
        assert event.cross_section.xsec(index) == pytest.approx(ratio * summary["cross_section_pb"])


def test_yoda_reads_every_weight_and_the_raw_sums(shell):
    events = Events(shell / "showered.h5")
    shell("shower hard.h5 --set 'shower.scale_variations=[2]' -o packed.yoda.gz")
    for name in ("showered.yoda", "packed.yoda.gz"):
        objects = yoda.read(shell / name)
        assert len(objects) == len(events.names[9:]) * (2 * 19 + 4)  # with /RAW/_XSEC
        for weight, total in zip(events.names[9:], events.weights.sum(axis=0), strict=True):
            suffix = "" if weight == "NOMINAL" else f"[{weight}]"
            assert objects[f"/wellspring_pp/j1pt{suffix}"].sumW() == pytest.approx(1)
            assert objects[f"/RAW/wellspring_pp/j1pt{suffix}"].sumW() == pytest.approx(total)
            assert objects[f"/RAW/_EVTCOUNT{suffix}"].numEntries() == len(events)


def test_yodamerge_joins_runs_as_our_merge_does(shell):
    shell(
        """
        spring grid.h5 -n 300 -o first.yoda
        spring grid.h5 -n 2700 --first-event 300 -o second.yoda
        wellspring merge first.yoda second.yoda -o ours.yoda
        yodamerge first.yoda second.yoda -o theirs.yoda
        """
    )
    ours, theirs = yoda.read(shell / "ours.yoda"), yoda.read(shell / "theirs.yoda")
    for path in ("/wellspring_pp/zpt", "/RAW/wellspring_pp/zpt"):
        sums = [[b.sumW() for b in objects[path].bins()] for objects in (ours, theirs)]
        assert sums[0] == pytest.approx(sums[1], rel=1e-5)
