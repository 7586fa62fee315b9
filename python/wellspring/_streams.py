"""Batches of events, from the generator or from a file, in memory that does not grow."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from . import _core
from ._arguments import FilePath, choice, file_name, flag, refuse, whole
from ._card import Settings, as_changes, make_card, plain_changes
from ._device import Device, DeviceName, as_device
from ._errors import warn
from ._events import Events, from_producers, joined, on_host
from ._libraries import GpuLibrary, Library, LibraryName, library_named

Particles = Literal["all", "final"]

_ENDLESS = 2**64 - 1
_LARGEST_BATCH = 2**24


class EventStream(Iterator[Events]):
    """An iterator over batches of events. Get one from `stream` or `read`."""

    def __init__(
        self,
        native: _core.EventStream,
        device: Device,
        library: Library,
        final_only: bool,
        count: int = _ENDLESS,
        has_end: bool = True,
    ) -> None:
        self.cross_section: float = native.cross_section
        """In pb."""
        self.error: float = native.error
        self.weight_names: tuple[str, ...] = ("NOMINAL", *native.variation_names)
        """The columns of a batch's weights."""
        self.warnings: tuple[str, ...] = tuple(native.warnings())
        """Those so far. They are also given as ResultWarnings, at the start and at the end."""
        self._native: _core.EventStream | None = native
        self._device = device
        self._library = library
        self._final_only = final_only
        self._left = count
        self._has_end = has_end
        self._warned = set(self.warnings)

    def __next__(self) -> Events:
        library = self._library
        on_gpu = isinstance(library, GpuLibrary) and self._device.is_gpu and library.sees_gpu()
        producers = self._take(on_host=not on_gpu)
        if producers is None:
            raise StopIteration

        def take(producer: Any, dtype: str) -> Any:
            if on_gpu and isinstance(library, GpuLibrary):
                return library.from_gpu(producer, dtype, self._device._native.stream)
            return library.from_host_producer(producer, dtype)

        events = from_producers(producers, len(self.weight_names), library, take)
        self._left -= len(events)
        return events

    def gather(self) -> Events:
        """All events that are left, as NumPy arrays."""
        if not self._has_end:
            refuse("count", None, "a number, for the events to be gathered")
        batches = []
        while (producers := self._take(on_host=True)) is not None:
            batches.append(on_host(producers, len(self.weight_names)))
            self._left -= len(batches[-1])
        return joined(batches or [on_host({}, len(self.weight_names))])

    def close(self) -> None:
        """Frees the device's memory, or the file. The batches that were taken stay valid."""
        self._native = None
        fresh = [warning for warning in self.warnings if warning not in self._warned]
        self._warned.update(fresh)
        warn(fresh)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take(self, on_host: bool) -> dict[str, Any] | None:
        native = self._native
        if native is None:
            return None
        producers = native.next(self._left, self._final_only, on_host) if self._left else None
        self.warnings = tuple(native.warnings())
        if producers is None:
            self.close()
        return producers


def stream(
    card: FilePath | Settings,
    count: float | None = None,
    *,
    changes: Settings | None = None,
    arrays: LibraryName = "numpy",
    particles: Particles = "all",
    batch: float = 0,
    seed: int = 1,
    first: float = 0,
    device: Device | DeviceName = "auto",
    force: bool = False,
) -> EventStream:
    """Makes batches of fresh events: those of `run` with the same seed and, with many jets, the
    same integration.events. The next batch is made while the caller works on this one.

    Args:
        card: A TOML file or a dictionary, which is integrated first; or a grid from `bases`.
        count: How many events in all; None for no end.
        changes: Settings that replace the card's, such as {"level": "hadrons"}.
        arrays: The library of the arrays. All but NumPy's stay on the GPU, if they are made there.
        particles: "final" keeps only the outgoing ones.
        batch: The events in each batch; 0 chooses. It changes no event.
        seed: Of all stages.
        first: The number of the first event, by which several workers can share one sample.
        device: "auto" is the GPU if there is one.
        force: Whether to override the refusals that name --force.
    """
    library, final_only = library_named(arrays), _is_final_only(particles)
    left = _ENDLESS if count is None else whole("count", count)
    place, seed, force = as_device(device), whole("seed", seed), flag("force", force)
    rest = (whole("first", first), seed, whole("batch", batch), force)
    changes = {} if changes is None else changes
    if _is_hdf5(card):
        with plain_changes():
            grid = file_name("card", card)  # type: ignore[arg-type]
            native = _core.EventStream.generate(place._native, grid, as_changes(changes), *rest)
    else:
        with tempfile.TemporaryDirectory() as folder:
            grid = os.fsencode(Path(folder, "grid.h5"))
            _core.integrate_card(place._native, make_card(card, changes), grid, seed, force)
            native = _core.EventStream.generate(place._native, grid, [], *rest)
    events = EventStream(native, place, library, final_only, left, has_end=count is not None)
    warn(events.warnings)
    return events


def read(
    path: FilePath,
    *,
    arrays: LibraryName = "numpy",
    particles: Particles = "all",
    batch: float = 10_000,
    device: Device | DeviceName = "auto",
) -> EventStream:
    """Reads batches of events from a Les Houches, LHEH5 or HepMC file, ours or another generator's.

    The arguments are those of `stream`. `read(path).gather()` gives the whole file.
    """
    library, final_only = library_named(arrays), _is_final_only(particles)
    if not 1 <= whole("batch", batch) <= _LARGEST_BATCH:
        refuse("batch", batch, f"from 1 to {_LARGEST_BATCH}")
    place = as_device("cpu" if device == "auto" and not library.sees_gpu() else device)
    native = _core.EventStream.read(place._native, file_name("path", path), int(batch))
    events = EventStream(native, place, library, final_only)
    warn(events.warnings)
    return events


def _is_final_only(particles: Particles) -> bool:
    return choice("particles", particles, ("all", "final")) == "final"


def _is_hdf5(card: FilePath | Settings) -> bool:
    if isinstance(card, Mapping) or not os.path.isfile(file_name("card", card)):
        return False
    try:
        with open(card, "rb") as file:
            return file.read(4) == b"\x89HDF"
    except OSError:
        return False  # reading it as a card says why
