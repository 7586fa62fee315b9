"""A run card, taken to events and histograms."""

import json
import os
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._arguments import FilePath, file_name, flag, whole
from ._card import Settings, make_card
from ._device import Device, DeviceName, as_device
from ._errors import InputError, warn
from ._events import Events, joined, on_host
from ._histograms import Histogram, from_cells, from_results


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
    text, batches, found = _core.run_chain(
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
    warn(summary["warnings"])
    return Run(
        cross_section=summary["cross_section_pb"],
        error=summary["error_pb"],
        warnings=tuple(summary["warnings"]),
        events=joined([on_host(batch, len(names)) for batch in batches]) if batches else None,
        weight_names=tuple(names),
        histograms=from_results(found),
        integration_histograms={
            name: from_cells(name, cells["edges"], cells["cross_section_pb"], cells["error_pb"])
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
