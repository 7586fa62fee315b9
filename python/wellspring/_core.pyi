from collections.abc import Callable
from typing import Any

from ._integrand import Integrand

version: str

class Device:
    @staticmethod
    def cpu(threads: int, /) -> Device: ...
    @staticmethod
    def gpu() -> Device: ...
    @staticmethod
    def gpu_available() -> bool: ...
    @property
    def is_gpu(self) -> bool: ...
    @property
    def name(self) -> str: ...
    @property
    def stream(self) -> int: ...

class Options:
    seed: int
    makes_events: bool
    quasi: bool
    precision: float
    absolute_precision: float
    iterations: int
    calls: int
    adapt_precision: float
    adapt_iterations: int
    adapt_calls: int
    bins: int
    overweight_share: float
    skip_non_finite: bool
    batch: int

class Grid:
    @staticmethod
    def load(path: bytes, /) -> Grid: ...
    def save(self, path: bytes, /) -> None: ...
    def result(self) -> dict[str, Any]: ...
    @property
    def seed(self) -> int: ...
    @property
    def channel_weights(self) -> list[float]: ...
    @property
    def integrands(self) -> int: ...
    @property
    def box(self) -> list[tuple[float, float]]: ...
    @property
    def makes_events(self) -> bool: ...
    @property
    def all_zero(self) -> bool: ...
    @property
    def single_precision(self) -> bool: ...

class Card:
    @staticmethod
    def read(path: bytes, changes: list[str], /) -> Card: ...
    @staticmethod
    def parse(text: str, changes: list[str], /) -> Card: ...

def integrate(
    device: Device,
    integrand: Integrand,
    box: list[tuple[float, float]],
    stratified: list[int],
    options: Options,
    start: Grid | None,
    progress: Callable[[dict[str, Any]], None] | None,
    /,
) -> Grid: ...
def sample(
    device: Device,
    integrand: Integrand,
    grid: Grid,
    first: int,
    count: int,
    seed: int,
    batch: int,
    /,
) -> tuple[Any, Any, dict[str, Any]]: ...
def add_nvrtc_folder(folder: bytes, /) -> None: ...
def has_nvrtc() -> bool: ...
def run_chain(
    device: Device,
    card: Card,
    first: int,
    count: int,
    seed: int,
    batch: int,
    events_path: bytes,
    yoda_path: bytes,
    keep_events: bool,
    force: bool,
    /,
) -> tuple[
    str, dict[str, Any] | None, list[tuple[str, int, list[float], list[float], list[float]]]
]: ...
