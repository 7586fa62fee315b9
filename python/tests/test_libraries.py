"""The array libraries. Each test is skipped without its library, or without a GPU."""

import gc

import numpy as np
import pytest
from exact import BOX, PEAK_INTEGRAL, assert_agrees, assert_follows_peak, peak

import wellspring as ws
from wellspring._function import ArrayFunction
from wellspring._libraries import Library

FIXED = {"precision": 0, "calls": 6000, "iterations": 5, "adapt_iterations": 5}


@pytest.fixture(params=["numpy", "cupy", "torch", "jax"])
def arrays(request, device):
    module = pytest.importorskip(request.param)
    if request.param == "jax":
        module.config.update("jax_enable_x64", True)
    if request.param == "cupy" and not device.is_gpu:
        pytest.skip("CuPy has no arrays on the CPU")
    if device.is_gpu and request.param == "torch" and not module.cuda.is_available():
        pytest.skip("PyTorch sees no GPU")
    if device.is_gpu and request.param == "jax" and module.default_backend() != "gpu":
        pytest.skip("JAX sees no GPU")
    return request.param


def to_numpy(array):
    if hasattr(array, "get"):
        return array.get()
    return np.array(array.cpu().numpy() if hasattr(array, "cpu") else array)


def assert_is_of(array, arrays, device):
    assert type(array).__module__.startswith(arrays)
    cpu, cuda = 1, 2
    assert array.__dlpack_device__()[0] == (cuda if device.is_gpu and arrays != "numpy" else cpu)


def first_coordinate(x):
    """No library rounds this, so all must give the same bits."""
    return x[:, 0]


def test_integrates_and_samples_where_the_arrays_are(arrays, device):
    def function(x):
        assert_is_of(x, arrays, device)
        return peak(x)

    result = ws.integrate(function, BOX, arrays=arrays, device=device, **FIXED)
    assert_agrees(result, PEAK_INTEGRAL)
    sample = ws.sample(function, result.grid, 30000, arrays=arrays, device=device)
    assert_is_of(sample.x, arrays, device)
    assert_is_of(sample.weights, arrays, device)
    assert_follows_peak(to_numpy(sample.x), to_numpy(sample.weights))


def test_takes_several_integrands_and_a_channel(arrays, device):
    options = {"arrays": arrays, "device": device}
    box = [(0, 1), (0, 2)]
    channels = [ws.Channel(lambda u: u**0.5, lambda x: 4 * x[:, 0] * x[:, 1] * (x[:, 1] < 1))]
    result = ws.integrate(lambda x: x, box, integrands=2, channels=channels, **options, **FIXED)
    assert (abs(result.values - [1, 2]) < 4 * result.errors).all()
    sample = ws.sample(lambda x: x, result.grid, 20000, channels=channels, **options)
    assert to_numpy(sample.x).mean(axis=0) == pytest.approx([2 / 3, 1], abs=0.02)


def test_source_gives_samples_in_the_librarys_arrays(arrays, device):
    grid = ws.integrate("x[0]", [(0, 1)], device=device, **FIXED).grid
    sample = ws.sample("x[0]", grid, 20000, arrays=arrays, device=device)
    assert_is_of(sample.x, arrays, device)
    assert to_numpy(sample.x).mean() == pytest.approx(2 / 3, abs=0.01)


def test_no_events_are_empty_arrays_of_the_library(arrays, device):
    grid = ws.integrate("x[0]", BOX, device=device, **FIXED).grid
    sample = ws.sample("x[0]", grid, 0, arrays=arrays, device=device)
    assert_is_of(sample.x, arrays, device)
    assert tuple(sample.x.shape) == (0, len(BOX))
    assert tuple(sample.weights.shape) == (0,)


def test_gives_numpys_result_and_may_keep_its_points(arrays, device):
    kept = []

    def hoarder(x):
        kept.append((x, to_numpy(x)))
        return first_coordinate(x)

    result = ws.integrate(hoarder, BOX, arrays=arrays, device=device, **FIXED)
    gc.collect()
    assert result == ws.integrate(first_coordinate, BOX, device=device, **FIXED)
    assert all(np.array_equal(to_numpy(x), copy) for x, copy in kept)


def test_takes_single_precision_and_truth_values(arrays, device):
    def below(x):
        assert str(x.dtype).endswith("float32")
        return x < 0.3

    options = {"arrays": arrays, "device": device, "single_precision": True, **FIXED}
    result = ws.integrate(below, [(0, 1)], **{**options, "adapt_iterations": 0})
    assert result.value == pytest.approx(0.3, rel=0.03)


@pytest.mark.parametrize("function", [lambda x: x, lambda x: x[:, 0] * 1j, lambda x: None])
def test_refuses_other_values(arrays, device, function):
    with pytest.raises(ws.InputError, match="the function returned"):
        ws.integrate(function, BOX, arrays=arrays, device=device, **FIXED)


def test_waits_for_slow_work_on_the_librarys_stream(arrays, device):
    if arrays == "numpy" or not device.is_gpu:
        pytest.skip("the CPU has no streams")
    module = pytest.importorskip(arrays)

    def slow(x):
        values = first_coordinate(x)
        for _ in range(100):
            values = values * 2
        return values * 0.5**100

    large = {"precision": 0, "calls": 2**23, "batch": 2**23, "iterations": 2, "adapt_iterations": 1}
    options = {"goal": "integral", "device": device, **large}
    expected = ws.integrate(first_coordinate, BOX, **options)
    assert ws.integrate(slow, BOX, arrays=arrays, **options) == expected
    if arrays != "jax":
        cuda = module.cuda
        with cuda.Stream(non_blocking=True) if arrays == "cupy" else cuda.stream(cuda.Stream()):
            assert ws.integrate(slow, BOX, arrays=arrays, **options) == expected


def test_torch_values_may_need_gradients():
    torch = pytest.importorskip("torch")
    factor = torch.tensor(2.0, requires_grad=True)
    result = ws.integrate(lambda x: factor * peak(x), BOX, arrays="torch", **FIXED)
    assert_agrees(result, 2 * PEAK_INTEGRAL)


def test_jax_needs_64_bits_and_sees_few_shapes():
    jax = pytest.importorskip("jax")
    jax.config.update("jax_enable_x64", False)
    with pytest.raises(ws.InputError, match="jax_enable_x64"):
        ws.integrate(peak, BOX, arrays="jax")
    jax.config.update("jax_enable_x64", True)
    sizes = []

    @jax.jit
    def traced(x):
        sizes.append(len(x))
        return peak(x)

    assert_agrees(ws.integrate(traced, BOX, arrays="jax", **FIXED), PEAK_INTEGRAL)
    assert all(size.bit_count() == 1 for size in sizes)


@pytest.mark.parametrize("arrays", ["jax"], indirect=True)
def test_jax_out_of_gpu_memory_is_an_error(arrays, device):
    if not device.is_gpu:
        pytest.skip("only a GPU is sure to refuse a terabyte")
    jax = pytest.importorskip(arrays)

    def greedy(x):
        terabyte = jax.numpy.broadcast_to(x[0, 0], (2**37,))
        return first_coordinate(x) * terabyte[0]

    options = {"arrays": arrays, "device": device, **FIXED}
    with pytest.raises(jax.errors.JaxRuntimeError, match="RESOURCE_EXHAUSTED"):
        ws.integrate(greedy, BOX, **options)
    assert_agrees(ws.integrate(peak, BOX, **options), PEAK_INTEGRAL)


def test_padding_and_capsules_change_nothing(monkeypatch):
    """The extension's side of JAX and of GPU arrays, with NumPy standing in for them."""
    expected = ws.integrate(peak, BOX, **FIXED)
    expected_x = ws.sample(peak, expected.grid, 777).x

    def padded(x):
        assert len(x).bit_count() == 1
        assert ((x > np.transpose(BOX)[0]) & (x < np.transpose(BOX)[1])).all()
        return peak(x)

    call = ArrayFunction.__call__
    monkeypatch.setattr(Library, "compiles_each_shape", True)
    monkeypatch.setattr(ArrayFunction, "__call__", lambda *given: call(*given).__dlpack__())
    assert ws.integrate(padded, BOX, **FIXED) == expected
    assert np.array_equal(ws.sample(padded, expected.grid, 777).x, expected_x)
