"""Integrals of a function over arrays, or of C++ text."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _core
from ._arguments import choice, flag, limits, real, refuse, whole
from ._device import Device, DeviceName
from ._errors import warn
from ._function import Function
from ._integrand import Channel, Integrand
from ._libraries import LibraryName
from ._result import Grid, Iteration, Result
from ._source import Source


def integrate(
    function: Function | Source | str,
    box: ArrayLike,
    *,
    precision: float = 1e-3,
    absolute_precision: float = 0,
    calls: float = 0,
    iterations: int = 100,
    adapt_calls: float = 0,
    adapt_iterations: int = 50,
    adapt_precision: float = 0,
    goal: Literal["events", "integral"] = "events",
    method: Literal["monte_carlo", "quasi_monte_carlo"] = "monte_carlo",
    sampler: Literal["auto", "vegas", "learned"] = "auto",
    events: float = 0,
    integrands: int = 1,
    channels: Iterable[Channel] = (),
    check_densities: bool = True,
    bins: int = 0,
    stratified: Iterable[int] | None = None,
    start: Grid | None = None,
    overweight_share: float = 1e-3,
    skip_non_finite: bool = False,
    seed: int | None = None,
    arrays: LibraryName = "numpy",
    single_precision: bool = False,
    device: Device | DeviceName = "auto",
    batch: float = 0,
    progress: Callable[[Iteration], object] | None = None,
) -> Result:
    """Adapts a map to the function, freezes it, and accumulates the integral.

    Args:
        function: Takes an array of shape (points, axes), and returns one real number a point.
            A value must depend on its own point alone. Or C++, such as "x[0] * exp(-x[1])".
        box: A pair of limits for each axis. They may be infinite, and are never sampled.
        precision: The relative error at which to stop.
        absolute_precision: The same as an absolute error. With both 0, the run goes on to its
            iteration limits.
        calls: Of each iteration of the accumulation; 0 sizes them as needed.
        iterations: The most iterations of the accumulation.
        adapt_calls: Of each iteration of the adaptation; 0 takes `calls`.
        adapt_iterations: The most iterations of the adaptation.
        adapt_precision: The relative error of one iteration that ends the adaptation; 0 balances
            the cost of the two phases.
        goal: "integral" takes fewer calls, but its grid cannot be sampled.
        method: "quasi_monte_carlo" accumulates with scrambled Sobol points, whose error falls
            faster for a smooth function.
        sampler: "learned" trains a network that follows what is not a product along the axes.
            "auto" takes it where it is expected to shorten the job.
        events: How many will be sampled from the grid, which decides how much training pays.
        integrands: With more than 1, the function returns shape (points, integrands). Each of
            them reaches the precision.
        channels: Mappings for peaks that do not lie along the axes.
        check_densities: Refuses a channel whose density is not that of its mapping.
        bins: Of the map along each axis; 0 chooses.
        stratified: The axes that are cut into hypercubes, the most rewarding first. All by default.
        start: A grid with as many axes, whose map to start from.
        overweight_share: The most of the integral that may lie above the maxima.
        skip_non_finite: Takes NaN and infinities as zero, and counts them.
        seed: 1 by default, or the one after that of `start`, whose own points trained its map.
        arrays: The library whose arrays the function takes and returns.
        single_precision: Gives the function float32 points. Sums stay in float64.
        device: "auto" is the GPU if the function's library, or for C++ the compiler NVRTC, can
            use it, and else the CPU.
        batch: The most points in a call of the function; 0 chooses. It changes no result.
        progress: Is called after each iteration, and may raise to stop the run. Try `print`.

    Raises:
        InputError: For an argument that cannot be used, or values of a wrong shape or type.
        Error: For a value that is not finite.

    Warns:
        ResultWarning: For each reason to doubt the result.
    """
    if start is not None and not isinstance(start, Grid):
        refuse("start", start, "a Grid, such as result.grid or Grid.load(path)")
    if progress is not None and not callable(progress):
        refuse("progress", progress, "callable")
    if seed is None:
        seed = 1 if start is None else (start.seed + 1) % 2**64

    options = _core.Options()
    options.seed = whole("seed", seed)
    options.makes_events = choice("goal", goal, ("events", "integral")) == "events"
    methods = ("monte_carlo", "quasi_monte_carlo")
    options.quasi = choice("method", method, methods) == "quasi_monte_carlo"
    samplers = ("auto", "vegas", "learned")
    options.sampler = samplers.index(choice("sampler", sampler, samplers))
    options.events = whole("events", events)
    options.precision = real("precision", precision)
    options.absolute_precision = real("absolute_precision", absolute_precision)
    options.calls = whole("calls", calls)
    options.iterations = whole("iterations", iterations, bits=31)
    options.adapt_calls = whole("adapt_calls", adapt_calls)
    options.adapt_iterations = whole("adapt_iterations", adapt_iterations, bits=31)
    options.adapt_precision = real("adapt_precision", adapt_precision)
    options.bins = whole("bins", bins, bits=31)
    options.overweight_share = real("overweight_share", overweight_share)
    options.skip_non_finite = flag("skip_non_finite", skip_non_finite)
    options.batch = whole("batch", batch)

    def report(row: dict[str, Any]) -> None:
        if progress is not None:
            progress(Iteration(**row))

    intervals = limits(box)
    integrand = Integrand(
        function,
        axes=len(intervals),
        count=integrands,
        single_precision=single_precision,
        channels=channels,
        check_densities=check_densities,
        arrays=arrays,
        device=device,
    )
    native = _core.integrate(
        integrand.arrays.device._native,
        integrand,
        intervals,
        _axes(stratified),
        options,
        None if start is None else start._native,
        None if progress is None else report,
    )
    result = Grid(native).result
    warn(result.warnings)
    return result


def _axes(stratified: Iterable[int] | None) -> list[int]:
    if stratified is None:
        return []
    axes = list(stratified) if isinstance(stratified, Iterable) else []
    if not axes:
        refuse("stratified", stratified, "a list of at least one axis, or None for all")
    return [whole("an axis in stratified", axis, bits=31) for axis in axes]
