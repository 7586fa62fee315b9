"""Monte Carlo integration, unweighted samples and collider events, on a GPU or a CPU."""

from . import _core
from ._chain import Run, run
from ._device import Device
from ._errors import Error, InputError, ResultWarning
from ._events import Events
from ._histograms import Histogram, read_histograms
from ._integrand import Channel
from ._integrate import integrate
from ._result import Grid, Iteration, Result
from ._sample import Sample, sample
from ._source import Source
from ._streams import EventStream, read, stream

__version__: str = _core.version

__all__ = [
    "Channel",
    "Device",
    "Error",
    "EventStream",
    "Events",
    "Grid",
    "Histogram",
    "InputError",
    "Iteration",
    "Result",
    "ResultWarning",
    "Run",
    "Sample",
    "Source",
    "integrate",
    "read",
    "read_histograms",
    "run",
    "sample",
    "stream",
]
