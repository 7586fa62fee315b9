"""Histograms and profiles, which follow the plotting protocol of UHI (uhi.readthedocs.io)."""

import importlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import FilePath, file_name

Reals = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Axis:
    """A sequence of bins, each as its two edges."""

    edges: Reals
    label: str = ""
    name: str = ""
    traits = SimpleNamespace(circular=False, discrete=False, underflow=True, overflow=True)

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __getitem__(self, index: int) -> tuple[float, float]:
        return float(self.edges[:-1][index]), float(self.edges[1:][index])

    def __iter__(self) -> Iterator[tuple[float, float]]:
        return (self[i] for i in range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Axis) and np.array_equal(self.edges, other.edges)


class Values(np.ndarray):
    """The bins' values as an array, which UHI may also call."""

    with_flow: Reals

    def __call__(self, flow: bool = False) -> Reals:
        return self.with_flow if flow else np.asarray(self)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]


@dataclass(frozen=True, eq=False, repr=False)
class Histogram:
    """Bins that are not divided by their widths; or, if `kind` is "MEAN", a profile."""

    axes: tuple[Axis]
    _cells: Reals
    _variances: Reals
    _counts: Reals | None = None
    kind: Literal["COUNT", "MEAN"] = "COUNT"
    label: str = ""
    """Its title."""
    _pb: float = field(default=1.0)
    """What a value of 1 stands for."""

    @property
    def edges(self) -> Reals:
        return self.axes[0].edges

    @property
    def values(self) -> Values:
        values = self._cells[1:-1].view(Values)
        values.with_flow = self._cells
        return values

    @property
    def errors(self) -> Reals:
        return np.sqrt(self.variances())

    @property
    def underflow(self) -> float:
        return float(self._cells[0])

    @property
    def overflow(self) -> float:
        return float(self._cells[-1])

    def variances(self, flow: bool = False) -> Reals:
        """The squares of the errors."""
        return self._variances if flow else self._variances[1:-1]

    def counts(self, flow: bool = False) -> Reals | None:
        """The effective numbers of entries, if they are known."""
        return self._counts if flow or self._counts is None else self._counts[1:-1]

    def in_pb(self) -> "Histogram":
        """With each fraction times its weight's cross section. A profile stays as it is."""
        cells, variances = self._pb * self._cells, self._pb**2 * self._variances
        return Histogram(self.axes, cells, variances, self._counts, self.kind, self.label)

    def _to_boost_histogram_(self) -> Any:
        """By this, hist.Hist and boost_histogram.Histogram take it."""
        boost = importlib.import_module("boost_histogram")
        axis = boost.axis.Variable(self.edges)
        axis.label, axis.name = self.axes[0].label, self.axes[0].name
        is_profile = self.kind == "MEAN"
        made = boost.Histogram(
            axis, storage=boost.storage.WeightedMean() if is_profile else boost.storage.Weight()
        )
        columns = [self._cells, self._variances]
        if is_profile and self._counts is not None:
            # So many entries of weight 1, with this spread, have the same mean and error.
            columns = [self._counts, self._counts, self._cells, self._variances * self._counts]
        made.view(flow=True)[...] = np.nan_to_num(np.stack(columns, axis=-1))
        return made

    def __repr__(self) -> str:
        what = "profile" if self.kind == "MEAN" else "histogram"
        low, high = self.edges[0], self.edges[-1]
        return f"<wellspring.Histogram: a {what} of {len(self.axes[0])} bins from {low} to {high}>"


def from_cells(name: str, edges: ArrayLike, cells: ArrayLike, errors: ArrayLike) -> Histogram:
    axis = Axis(np.asarray(edges, dtype=float), name, name)
    return Histogram((axis,), np.asarray(cells, dtype=float), np.square(errors, dtype=float))


def from_results(weights: Sequence[Any]) -> dict[str, Histogram]:
    """By name: "zpt" for the nominal weight, and "zpt[WEIGHT NAME]" for the others."""
    found = {}
    for index, (weight, cross_section, histograms, profiles) in enumerate(weights):
        for bins in histograms + profiles:
            name = bins["path"].split("/", 2)[-1]
            is_profile = any(bins is profile for profile in profiles)
            found[f"{name}[{weight}]" if index else name] = Histogram(
                (Axis(np.array(bins["edges"]), bins["label"], name),),
                np.array(bins["values"]),
                np.array(bins["variances"]),
                np.array(bins["counts"]),
                "MEAN" if is_profile else "COUNT",
                bins["title"],
                1.0 if is_profile else cross_section,
            )
    return found


def read_histograms(path: FilePath) -> dict[str, Histogram]:
    """Those of one of our YODA files, as in Run.histograms."""
    return from_results(_core.read_histograms(file_name("path", path)))
