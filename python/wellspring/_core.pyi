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
    sampler: int
    events: int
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

class EventStream:
    @staticmethod
    def generate(
        device: Device,
        grid: bytes,
        changes: list[str],
        first: int,
        seed: int,
        batch: int,
        force: bool,
        /,
    ) -> EventStream: ...
    @staticmethod
    def read(device: Device, path: bytes, batch: int, /) -> EventStream: ...
    def next(self, most: int, final_only: bool, on_host: bool, /) -> dict[str, Any] | None: ...
    def warnings(self) -> list[str]: ...
    @property
    def cross_section(self) -> float: ...
    @property
    def error(self) -> float: ...
    @property
    def variation_names(self) -> list[str]: ...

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
) -> tuple[str, list[dict[str, Any]], list[Any]]: ...
def integrate_card(device: Device, card: Card, grid: bytes, seed: int, force: bool, /) -> None: ...
def read_histograms(path: bytes, /) -> list[Any]: ...
