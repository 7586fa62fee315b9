import importlib.util
import itertools
import resource
import subprocess
import sys

import numpy as np
import pytest

import wellspring as ws

CARD = {
    "process": "u d~ > e+ ve",
    "integration": {"precision": 0.02},
    "variations": {"scales": True},
}
TWO_JETS = {"process": "e+ e- > j j", "beams": {"type": "ee", "sqrt_s": 91.2}}
FIELDS = "offsets numbers weights trials processes scales failed momenta masses ids statuses "
FIELDS += "colours mothers lifetimes"

# Two events of a generator whose weights are in pb, with a tau that flies.
FOREIGN = """<LesHouchesEvents version="1.0">
<init>
11 -11 50 50 0 0 0 0 -4 1
12.5 0.1 1 1
</init>
{0}{0}</LesHouchesEvents>
""".format("""<event>
4 1 12.5 100 0.0078 0.118
11 -1 0 0 0 0 0 0 50 50 0 0 9
-11 -1 0 0 0 0 0 0 -50 50 0 0 9
15 1 1 2 0 0 30 0 0 50 40 0.25 9
-15 1 1 2 0 0 -30 0 0 50 40 0 9
</event>
""")


def assert_same(a, b, fields=FIELDS):
    for name in fields.split():
        assert np.array_equal(getattr(a, name), getattr(b, name)), name
        assert getattr(a, name).dtype == getattr(b, name).dtype, name


def library(name):
    module = pytest.importorskip(name)
    if name == "jax":
        module.config.update("jax_enable_x64", True)
    if name == "cupy" and not ws.Device.gpu_available():
        pytest.skip("there is no GPU")
    return module


def test_a_stream_has_the_events_of_a_run(device):
    run = ws.run(CARD, 50, seed=5, first=7, device=device)
    stream = ws.stream(CARD, 50, seed=5, first=7, batch=16, device=device)
    assert (stream.cross_section, stream.weight_names) == (run.cross_section, run.weight_names)
    assert_same(stream.gather(), run.events)
    assert [len(batch) for batch in ws.stream(CARD, 50, batch=16, device=device)] == [16] * 3 + [2]


@pytest.mark.parametrize("arrays", ["numpy", "cupy", "torch", "jax"])
def test_each_library_gets_the_final_particles_on_the_device(device, arrays):
    library(arrays)
    whole = ws.run(CARD, 20, device=device).events
    with ws.stream(CARD, arrays=arrays, particles="final", batch=20, device=device) as stream:
        first, second = itertools.islice(stream, 2)
    if device.is_gpu and arrays != "numpy":
        assert first.momenta.__dlpack_device__()[0] == 2  # kDLCUDA
    assert int(second.numbers[0]) == 20
    is_final = whole.statuses == 1
    assert first.event_of_particle().tolist() == whole.event_of_particle()[is_final].tolist()
    host = first.to_numpy()
    assert np.array_equal(host.momenta, whole.momenta[is_final])
    assert_same(host, whole, "numbers weights trials failed")
    assert not host.mothers.any()


def test_an_endless_stream_takes_no_more_memory_with_time():
    stream = ws.stream(TWO_JETS, changes={"shower.enabled": False}, batch=20000, device="cpu")
    peaks = []
    for _ in itertools.islice(stream, 60):
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    # The last 50 batches are 300 MB.
    assert peaks[-1] - peaks[10] < 60_000
    with pytest.raises(ws.InputError, match="count"):
        stream.gather()


@pytest.mark.parametrize("arrays", ["cupy", "torch"])
def test_an_endless_stream_of_hadrons_takes_no_more_gpu_memory_with_time(arrays):
    cupy = library("cupy")
    library(arrays)
    free = []
    options = {"arrays": arrays, "batch": 8192, "device": "gpu"}
    with ws.stream(TWO_JETS, changes={"level": "hadrons"}, **options) as stream:
        for events in itertools.islice(stream, 60):
            final_energy = events.momenta[events.statuses == 1, 0].sum()
            assert float(final_energy) == pytest.approx(91.2 * len(events))
            free.append(cupy.cuda.runtime.memGetInfo()[0])
    # The last 40 batches are 2 GB.
    assert free[20] - free[-1] < 200e6


@pytest.mark.parametrize("arrays", ["cupy", "torch", "jax"])
def test_a_file_is_read_into_each_librarys_arrays(device, arrays, tmp_path):
    library(arrays)
    run = ws.run(CARD, 30, output=tmp_path / "a.h5", device=device)
    (events,) = ws.read(tmp_path / "a.h5", arrays=arrays, device=device)
    if device.is_gpu:
        assert events.ids.__dlpack_device__()[0] == 2  # kDLCUDA
    assert_same(events.to_numpy(), run.events)


@pytest.mark.parametrize("name", ["a.h5", "a.lhe.gz"])
def test_our_files_are_read_into_the_same_arrays(name, tmp_path):
    run = ws.run(CARD, 30, output=tmp_path / name)
    stream = ws.read(tmp_path / name, batch=7)
    assert stream.weight_names == run.weight_names
    assert stream.cross_section == pytest.approx(run.cross_section)
    events = stream.gather()
    assert_same(events, run.events, "offsets numbers momenta ids statuses colours mothers")
    # A Les Houches file has no trials, and its weights make up for that.
    ratios = events.weights / run.events.weights
    assert ratios == pytest.approx(ratios[0, 0] if "lhe" in name else 1)
    assert len(stream.gather()) == 0


def test_another_generators_file_as_an_awkward_array(tmp_path):
    awkward = pytest.importorskip("awkward")
    (tmp_path / "a.lhe").write_text(FOREIGN)
    events = ws.read(tmp_path / "a.lhe", particles="final").gather()
    assert events.weights.sum() / events.trials.sum() == pytest.approx(12.5)
    array = events.to_awkward()
    assert array.particles.id.tolist() == [[15, -15], [15, -15]]
    assert array.particles.lifetime[:, 0].tolist() == [0.25, 0.25]
    assert awkward.sum(array.particles.E, axis=1).tolist() == [100, 100]


def test_bad_input_is_refused(tmp_path):
    for call, message in [
        (lambda: ws.stream(CARD, particles="stable"), "particles is 'stable'"),
        (lambda: ws.stream(CARD, changes={"cuts.require": "pt(jte1) > 1"}), "'jet1'"),
        (lambda: ws.read(tmp_path / "absent.lhe"), "absent.lhe"),
        (lambda: ws.read(tmp_path, batch=0), "batch is 0"),
    ]:
        with pytest.raises(ws.InputError, match=message):
            call()


def test_the_training_example_runs(root):
    if importlib.util.find_spec("torch") is None:
        pytest.skip("PyTorch is not installed")
    command = [sys.executable, root / "examples/training/train.py", "--steps", "3", "--batch", "64"]
    assert "events a second" in subprocess.run(command, capture_output=True, text=True).stdout
