import numpy as np
import pytest
from exact import BOX, PEAK_INTEGRAL, assert_agrees, assert_follows_peak, peak

import wellspring as ws


@pytest.fixture(scope="module")
def grid():
    return ws.integrate(peak, BOX).grid


def test_follows_the_exact_marginals(device, grid):
    sample = ws.sample(peak, grid, 5e4, device=device)
    assert (len(sample), sample.x.shape) == (50000, (50000, 3))
    assert_follows_peak(sample.x, sample.weights)
    assert_agrees(sample, PEAK_INTEGRAL)
    assert sample.value == pytest.approx(sample.weights.sum() / sample.trials)
    assert sample.efficiency == 50000 / sample.trials
    assert sample.overweight_events == (sample.weights > sample.weights.min()).sum()


def test_an_event_depends_on_the_grid_the_seed_and_its_number(device, grid, tmp_path):
    grid.save(tmp_path / "grid.h5")
    whole = ws.sample(peak, grid, 1000, seed=7, device=device)
    loaded = ws.Grid.load(tmp_path / "grid.h5")
    part = ws.sample(peak, loaded, 300, first=700, seed=7, batch=64, device=device)
    assert np.array_equal(part.x, whole.x[700:])
    assert np.array_equal(part.weights, whole.weights[700:])
    assert not np.isin(ws.sample(peak, grid, 1000, seed=8, device=device).x, whole.x).any()


def test_weights_carry_the_sign():
    def line(x):
        return x[:, 0]

    sample = ws.sample(line, ws.integrate(line, [(-1, 2)]).grid, 2000)
    assert np.array_equal(np.sign(sample.weights), np.sign(sample.x[:, 0]))
    assert_agrees(sample, 1.5)


def test_no_events_are_empty_arrays(grid):
    sample = ws.sample(peak, grid, 0)
    assert (sample.x.shape, sample.weights.shape) == ((0, 3), (0,))


def test_refuses_a_grid_that_cannot_serve(grid):
    with pytest.raises(ws.InputError, match="integrand has changed"):
        ws.sample(lambda x: 1.001 * peak(x), grid, 10)
    with pytest.raises(ws.InputError, match='goal="events"'):
        ws.sample(peak, ws.integrate(peak, BOX, goal="integral").grid, 10)
    with pytest.raises(ws.InputError, match=r"result\.grid"):
        ws.sample(peak, grid.result, 10)

    def nothing(x):
        return np.zeros(len(x))

    with pytest.warns(ws.ResultWarning, match="zero at all"):
        empty = ws.integrate(nothing, [(0, 1)], calls=1000)
    with pytest.raises(ws.InputError, match="zero at every point"):
        ws.sample(nothing, empty.grid, 10)


def test_an_exception_comes_back_as_itself(device, grid):
    calls = iter(range(20))

    def tiring(x):
        next(calls)
        return peak(x)

    with pytest.raises(StopIteration):
        ws.sample(tiring, grid, 1e5, batch=256, device=device)


def test_a_learned_sampler_is_exact(device):
    grid = ws.integrate(peak, BOX, sampler="learned", events=1e4, device=device).grid
    sample = ws.sample(peak, grid, 2e4, device=device)
    assert_follows_peak(sample.x, sample.weights)
    assert_agrees(sample, PEAK_INTEGRAL)
    with pytest.raises(ws.InputError, match="sampler"):
        ws.integrate(peak, BOX, sampler="flow")
