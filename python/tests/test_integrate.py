import gc
import math
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from exact import BOX, PEAK_INTEGRAL, assert_agrees, peak

import wellspring as ws

QUICK = {"precision": 0, "calls": 2000, "iterations": 5, "adapt_iterations": 5}


@pytest.mark.parametrize("goal", ["events", "integral"])
def test_reaches_the_precision(device, goal):
    result = ws.integrate(peak, BOX, precision=2e-4, goal=goal, device=device)
    assert_agrees(result, PEAK_INTEGRAL)
    assert 0 < result.error <= 2e-4 * result.value
    assert result.warnings == ()


@pytest.mark.parametrize("seed", range(6))
def test_random_exponentials_in_random_boxes(device, seed):
    random = np.random.default_rng(seed)
    slopes = random.uniform(-2, 2, size=random.integers(1, 9))
    box = random.uniform(-1, 1, size=(len(slopes), 2))
    truth = np.prod((np.exp(slopes * box[:, 1]) - np.exp(slopes * box[:, 0])) / slopes)
    assert_agrees(ws.integrate(lambda x: np.exp(x @ slopes), box, seed=seed, device=device), truth)


def test_the_table_follows_the_options():
    rows = []
    result = ws.integrate(
        peak,
        BOX,
        precision=0,
        calls=4e3,
        iterations=6,
        adapt_calls=np.int64(2000),
        adapt_iterations=3,
        progress=rows.append,
    )
    assert tuple(rows) == result.iterations
    assert [(row.phase, row.number, row.calls) for row in rows] == [
        *(("adaptation", number, 2000) for number in range(1, 4)),
        *(("accumulation", number, 4000) for number in range(1, 7)),
    ]
    assert result.calls == 30000
    assert result.value == pytest.approx(np.mean([row.value for row in rows[3:]]), rel=1e-12)
    last = rows[-1]
    assert (last.cumulative_value, last.cumulative_error) == (result.value, result.error)
    assert last.chi2_per_dof == result.chi2_per_dof > 0
    assert len(result.table().splitlines()) == 10


def test_batch_and_threads_change_nothing_but_other_options_do():
    result = ws.integrate(peak, BOX, **QUICK)
    assert ws.integrate(peak, BOX, batch=96, device=ws.Device("cpu", threads=3), **QUICK) == result
    for change in ({"seed": 2**64 - 1}, {"bins": 16}, {"stratified": [0]}, {"goal": "integral"}):
        other = ws.integrate(peak, BOX, **change, **QUICK)
        assert other.value != result.value
        assert_agrees(other, PEAK_INTEGRAL)


def nested_integral(device):
    def outer(x):
        return x[:, 0] * ws.integrate(peak, BOX, device=device, **QUICK).value

    few = {"precision": 0, "calls": 1000, "iterations": 2, "adapt_iterations": 0}
    return ws.integrate(outer, [(0, 1)], goal="integral", device=device, **few)


def test_nested_integrals_share_a_device(device):
    assert nested_integral(device).value == pytest.approx(PEAK_INTEGRAL / 2, rel=0.01)


def test_threads_share_a_device(device):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(nested_integral, [device, device])
    assert first == second == nested_integral(device)


def test_the_function_may_keep_and_overwrite_its_points(device):
    kept = []

    def hoarder(x):
        values = peak(x)
        x *= -1
        kept.append((x, x.copy()))
        return values

    result = ws.integrate(hoarder, BOX, batch=512, device=device, **QUICK)
    gc.collect()
    assert result == ws.integrate(peak, BOX, device=device, **QUICK)
    assert max(len(x) for x, _ in kept) == 512
    assert all(np.array_equal(x, copy) for x, copy in kept)


@pytest.mark.parametrize(
    ("function", "truth"),
    [
        (lambda x: x[:, 0], 0.5),
        (lambda x: x[:, :1], 0.5),
        (lambda x: np.ascontiguousarray(x)[:, 1], 0.5),
        (lambda x: x[:, 0].tolist(), 0.5),
        (lambda x: x[:, 0].astype(np.float32), 0.5),
        (lambda x: x[:, 0].astype(">f8"), 0.5),
        (lambda x: np.ma.array(x[:, 0]), 0.5),
        (lambda x: np.broadcast_to(3, len(x)), 3),
        (lambda x: (x**2).sum(axis=1) < 1, math.pi / 4),
    ],
)
def test_takes_any_real_array(function, truth):
    assert_agrees(ws.integrate(function, [(0, 1)] * 2, precision=3e-3), truth)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x.sum(), r"shape \(\) for \d+ points"),
        (lambda x: x[0], r"shape \(3,\)"),
        (lambda x: x, r"shape \(\d+, 3\)"),
        (lambda x: x[1:, 0], "shape"),
        (lambda x: None, "returned None"),
        (lambda x: x[:, 0] * 1j, "complex128"),
        (lambda x: x[:, 0].astype(str), "real numbers"),
        (lambda x: [x, 1], "a list"),
        (lambda x: np.ma.sqrt(x[:, 0]), "masked"),
    ],
)
def test_refuses_other_values(function, message):
    with pytest.raises(ws.InputError, match=message):
        ws.integrate(function, BOX)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"function": 3}, "function is 3"),
        ({"box": (0, 1)}, "a pair of limits for each axis"),
        ({"box": []}, "box is"),
        ({"box": [(0, 1), (0,)]}, "box is"),
        ({"box": [(0, 1j)]}, "box is"),
        ({"box": [(0, math.nan)]}, "nan"),
        ({"calls": -1}, "calls is -1"),
        ({"calls": 100.5}, "calls is 100.5"),
        ({"calls": math.nan}, "calls is nan"),
        ({"calls": 2}, "calls is 2; it must be from 64"),
        ({"calls": 2**63}, "calls is 9223372036854775808"),
        ({"iterations": 2**32 + 5}, "iterations is"),
        ({"seed": 2**64}, "seed is"),
        ({"precision": "1e-3"}, "precision is '1e-3'"),
        ({"precision": -1}, "precision is -1"),
        ({"goal": "sample"}, "one of 'events', 'integral'"),
        ({"arrays": "list"}, "one of 'numpy'"),
        ({"device": "cuda"}, "device is 'cuda'"),
        ({"stratified": [3]}, "axis 3"),
        ({"stratified": []}, "at least one axis"),
        ({"skip_non_finite": "no"}, "True or False"),
        ({"start": "grid.h5"}, "Grid.load"),
        ({"progress": True}, "callable"),
    ],
)
def test_refuses_bad_arguments(arguments, message):
    with pytest.raises(ws.InputError, match=re.escape(message)):
        ws.integrate(**{"function": peak, "box": BOX, **arguments})


@pytest.mark.parametrize("error", [KeyError("mine"), StopIteration(), SystemExit(3)])
def test_an_exception_comes_back_as_itself(device, error):
    def fail(_):
        raise error

    for arguments in ({"function": fail}, {"function": peak, "progress": fail}):
        with pytest.raises(type(error)) as caught:
            ws.integrate(box=BOX, device=device, **arguments)
        assert caught.value is error
        assert caught.traceback[-1].name == "fail"
    assert_agrees(ws.integrate(peak, BOX, device=device, **QUICK), PEAK_INTEGRAL)


def test_values_that_are_not_finite_are_an_error_unless_skipped():
    def half(x):
        return np.where(x[:, 0] < 0.3, np.nan, x[:, 0])

    with pytest.raises(ws.Error, match="finite"):
        ws.integrate(half, [(0, 1)])
    with pytest.warns(ws.ResultWarning, match="not finite"):
        result = ws.integrate(half, [(0, 1)], skip_non_finite=True)
    assert result.skipped_calls > 0
    assert_agrees(result, 0.455)


def test_warnings_point_at_the_caller():
    with pytest.warns(ws.ResultWarning, match="asked for") as caught:
        result = ws.integrate(peak, BOX, **{**QUICK, "precision": 1e-8})
    assert tuple(str(warning.message) for warning in caught) == result.warnings
    assert caught[0].filename == __file__


def test_single_precision_stays_off_the_limits():
    def inside(x):
        assert x.dtype == np.float32
        assert ((x > 1000) & (x < 1001)).all()
        return x[:, 0] - 1000

    assert_agrees(ws.integrate(inside, [(1000, 1001)], single_precision=True, **QUICK), 0.5)


def test_a_saved_grid_starts_a_nearby_integral(tmp_path):
    result = ws.integrate(peak, BOX, seed=5)
    result.grid.save(tmp_path / "größe.h5")
    grid = ws.Grid.load(tmp_path / "größe.h5")
    assert (grid.result, grid.box, grid.seed) == (result, BOX, 5)

    frozen = {**QUICK, "adapt_iterations": 0}
    warm = ws.integrate(lambda x: 2 * peak(x), BOX, start=grid, **frozen)
    cold = ws.integrate(lambda x: 2 * peak(x), BOX, **frozen)
    assert_agrees(warm, 2 * PEAK_INTEGRAL)
    assert warm.error < cold.error / 3
    assert warm.grid.seed == 6
    with pytest.raises(ws.InputError, match="dimensions"):
        ws.integrate(peak, [*BOX, (0, 1)], start=grid)


@pytest.mark.parametrize("name", ["missing.h5", "text.h5", "not utf-8 \udcff.h5", "nul\0.h5"])
def test_refuses_what_is_not_a_grid(tmp_path, name):
    (tmp_path / "text.h5").write_text("text")
    with pytest.raises(ws.InputError, match=r"\.h5|name of a file"):
        ws.Grid.load(tmp_path / name)
