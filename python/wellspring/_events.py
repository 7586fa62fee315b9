"""Events as flat arrays."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ._errors import Error
from ._libraries import Library

Array = Any
"""Of NumPy, CuPy, PyTorch or JAX."""

_TYPES = {
    **dict.fromkeys(["offsets", "numbers", "trials"], "int64"),
    **dict.fromkeys(["processes", "ids", "statuses", "colours", "mothers"], "int32"),
    **dict.fromkeys(["weights", "scales", "momenta", "masses"], "float64"),
    "failed": "bool",
    "lifetimes": "float32",
}
_COLUMNS = {"momenta": 4, "colours": 2, "mothers": 2}


@dataclass(frozen=True, eq=False, repr=False)
class Events:
    """Events as flat arrays. The particles of event i are rows offsets[i] to offsets[i + 1] - 1."""

    offsets: Array
    numbers: Array
    weights: Array
    """(events, weights) in pb, the nominal one first. A column's sum over the trials' sum is its
    cross section."""
    trials: Array
    processes: Array
    """The process line, counted from 1."""
    scales: Array
    """Where the shower starts, in GeV."""
    failed: Array
    """Whether a stage left the event as it came, or its file marks it as damaged."""

    momenta: Array
    """(particles, 4): E, px, py and pz in GeV."""
    masses: Array
    ids: Array
    """PDG codes."""
    statuses: Array
    """-1 for incoming, 1 for outgoing and 2 for a particle that has decayed."""
    colours: Array
    """(particles, 2): the tags of colour and anticolour; 0 for none."""
    mothers: Array
    """(particles, 2): particles of the same event, counted from 1; 0 for none."""
    lifetimes: Array
    """The proper lifetime c tau, in mm."""

    _library: Library = field(default_factory=Library)

    def event_of_particle(self) -> Array:
        """For each particle, the row of its event."""
        return self._library.rows_of(self.offsets, len(self.ids))

    def to_numpy(self) -> "Events":
        """The same events in the host's memory."""
        arrays = {name: self._library.to_numpy(getattr(self, name)) for name in _TYPES}
        return replace(self, **arrays, _library=Library())

    def to_awkward(self) -> Any:
        """An Awkward Array of events on the host, each with a list of `particles`.

        Their records are named Momentum4D, so that the package `vector` gives them pt, eta and
        the like.
        """
        try:
            awkward = importlib.import_module("awkward")
        except ImportError:
            raise Error("Awkward Arrays need the package awkward: pip install awkward") from None
        host = self.to_numpy()
        particles = dict(zip(("E", "px", "py", "pz"), host.momenta.T, strict=True))
        particles |= {"id": host.ids, "status": host.statuses, "stored_mass": host.masses}
        particles |= {"lifetime": host.lifetimes, "colours": host.colours, "mothers": host.mothers}
        records = awkward.zip(particles, depth_limit=1, with_name="Momentum4D")
        return awkward.zip(
            {
                "number": host.numbers,
                "weight": host.weights[:, 0],
                "weights": host.weights,
                "trials": host.trials,
                "process": host.processes,
                "scale": host.scales,
                "failed": host.failed,
                "particles": awkward.unflatten(records, np.diff(host.offsets)),
            },
            depth_limit=1,
        )

    def __len__(self) -> int:
        return len(self.numbers)

    def __repr__(self) -> str:
        return f"<wellspring.Events: {len(self)} events, {len(self.ids)} particles>"


def from_producers(
    producers: dict[str, Any], weights: int, library: Library, take: Callable[[Any, str], Array]
) -> Events:
    """`take(producer, dtype)` makes one of the library's arrays. An empty one has no producer."""
    arrays = {}
    for name, dtype in _TYPES.items():
        producer = producers.get(name)
        empty = np.zeros(1 if name == "offsets" else 0, dtype)
        array = library.from_host(empty) if producer is None else take(producer, dtype)
        columns = weights if name == "weights" else _COLUMNS.get(name)
        arrays[name] = array if columns is None else array.reshape(len(array) // columns, columns)
    return Events(**arrays, _library=library)


def on_host(producers: dict[str, Any], weights: int) -> Events:
    return from_producers(producers, weights, Library(), Library().from_host_producer)


def joined(batches: Sequence[Events]) -> Events:
    """Of one or more batches of NumPy arrays."""
    if len(batches) == 1:
        return batches[0]
    names = _TYPES.keys() - {"offsets"}
    arrays = {name: np.concatenate([getattr(batch, name) for batch in batches]) for name in names}
    sizes = np.concatenate([[0], *(np.diff(batch.offsets) for batch in batches)])
    return Events(offsets=np.cumsum(sizes), **arrays, _library=Library())
