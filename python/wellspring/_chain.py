"""A run card, taken to events and histograms."""

import json
import os
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import FilePath, file_name, flag, whole
from ._card import Settings, make_card
from ._device import Device, DeviceName, as_device
from ._errors import InputError, warn

Reals = NDArray[np.float64]


@dataclass(frozen=True, eq=False, repr=False)
class Events:
    """Events as flat arrays. The particles of event i are rows offsets[i] to offsets[i + 1] - 1."""

    offsets: NDArray[np.int64]
    numbers: NDArray[np.int64]
    weights: Reals
    """(events, weights) in pb, the nominal one first. A column's sum over the trials' sum is its
    cross section."""
    trials: NDArray[np.int64]
    processes: NDArray[np.int32]
    """The process line, counted from 1."""
    scales: Reals
    """Where the shower starts, in GeV."""
    failed: NDArray[np.bool_]
    """Whether the shower left the event as it came."""

    momenta: Reals
    """(particles, 4): E, px, py and pz in GeV."""
    masses: Reals
    ids: NDArray[np.int32]
    """PDG codes."""
    statuses: NDArray[np.int32]
    """-1 for incoming, 1 for outgoing and 2 for a resonance."""
    colours: NDArray[np.int32]
    """(particles, 2): the tags of colour and anticolour; 0 for none."""
    mothers: NDArray[np.int32]
    """(particles, 2): lines of the same event, counted from 1; 0 for none."""

    def event_of_particle(self) -> NDArray[np.int64]:
        """For each particle, the row of its event."""
        return np.repeat(np.arange(len(self), dtype=np.int64), np.diff(self.offsets))

    def __len__(self) -> int:
        return len(self.numbers)

    def __repr__(self) -> str:
        return f"<wellspring.Events: {len(self)} events, {len(self.ids)} particles>"


@dataclass(frozen=True, eq=False)
class Histogram:
    """Bins that are not divided by their widths."""

    edges: Reals
    values: Reals
    errors: Reals
    underflow: float
    overflow: float


@dataclass(frozen=True, eq=False)
class Run:
    """What a run found."""

    cross_section: float
    """In pb."""
    error: float
    warnings: tuple[str, ...]
    events: Events | None
    """None without keep_events."""
    weight_names: tuple[str, ...] = field(repr=False)
    """The columns of events.weights."""
    histograms: dict[str, Histogram] = field(repr=False)
    """Of the analysis, as fractions of the cross section: "zpt", and "zpt[WEIGHT NAME]"."""
    integration_histograms: dict[str, Histogram] = field(repr=False)
    """Of the hard process, in pb."""
    summary: dict[str, Any] = field(repr=False)
    """What the programs write with --json: the complete card, the counts and the times."""


def run(
    card: FilePath | Settings,
    count: float,
    *,
    changes: Settings | None = None,
    seed: int = 1,
    first: float = 0,
    keep_events: bool = True,
    output: FilePath | None = None,
    yoda: FilePath | None = None,
    device: Device | DeviceName = "auto",
    batch: float = 0,
    force: bool = False,
) -> Run:
    """Integrates, generates, showers and analyses, as the program `wellspring run` does.

    Args:
        card: The name of a TOML file, or the same settings as a dictionary.
        count: How many events to make.
        changes: Settings that replace the card's, such as {"cuts.jet_pt": 50}. None removes one.
        seed: Of all stages.
        first: The number of the first event.
        keep_events: Whether to gather the events in the host's memory.
        output: A file for the events, such as a.h5, a.lhe.gz or a.hepmc.
        yoda: A file for the histograms.
        device: "auto" is the GPU if there is one.
        batch: Points or events at a time; 0 chooses. It changes no result.
        force: Whether to override the refusals that name --force. The outputs are marked.
    """
    native_card = make_card(card, {} if changes is None else changes)
    _check_distinct(card=card, output=output, yoda=yoda)
    text, columns, found = _core.run_chain(
        as_device(device)._native,
        native_card,
        whole("first", first),
        whole("count", count),
        whole("seed", seed),
        whole("batch", batch),
        b"" if output is None else file_name("output", output),
        b"" if yoda is None else file_name("yoda", yoda),
        flag("keep_events", keep_events),
        flag("force", force),
    )
    summary = json.loads(text)
    names = summary["weight_names"]
    histograms = {}
    for path, weight, edges, sums, squares in found:
        name = path.split("/", 2)[-1] + (f"[{names[weight]}]" if weight else "")
        histograms[name] = _histogram(edges, sums, np.sqrt(squares))
    warn(summary["warnings"])
    return Run(
        cross_section=summary["cross_section_pb"],
        error=summary["error_pb"],
        warnings=tuple(summary["warnings"]),
        events=None if columns is None else _events(columns),
        weight_names=tuple(names),
        histograms=histograms,
        integration_histograms={
            name: _histogram(cells["edges"], cells["cross_section_pb"], cells["error_pb"])
            for name, cells in summary["histograms"].items()
        },
        summary=summary,
    )


def _check_distinct(**files: object) -> None:
    roles: dict[bytes, str] = {}
    for role, path in files.items():
        if isinstance(path, str | os.PathLike):
            other = roles.setdefault(os.path.realpath(file_name(role, path)), role)
            if other != role:
                raise InputError(f"{other} and {role} are the same file, '{path}'")


def _histogram(edges: list[float], cells: list[float], errors: list[float] | Reals) -> Histogram:
    return Histogram(
        np.array(edges), np.array(cells[1:-1]), np.array(errors[1:-1]), cells[0], cells[-1]
    )


def _events(columns: dict[str, Any]) -> Events:
    columns["failed"] = columns["failed"].view(np.bool_)
    columns["weights"] = columns["weights"].reshape(len(columns["numbers"]), -1)
    for name, width in (("momenta", 4), ("colours", 2), ("mothers", 2)):
        columns[name] = columns[name].reshape(-1, width)
    return Events(**columns)
