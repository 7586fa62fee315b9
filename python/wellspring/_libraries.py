"""The array libraries that a user's function may be written in.

The extension hands out DLPack producers of shape (axes, points). On a GPU, their memory is freed
in the order of our stream and not of the library's. So the library makes a copy of its own there,
and waits for it; the user's function may then keep that copy, and use it on any stream.
"""

import importlib
from abc import ABC, abstractmethod
from typing import Any, Literal

import numpy as np

from ._arguments import choice
from ._errors import InputError

LibraryName = Literal["numpy", "cupy", "torch", "jax"]


class Library:
    """NumPy; and how the others behave in the host's memory."""

    name = "numpy"
    compiles_each_shape = False

    def sees_gpu(self) -> bool:
        return False

    def from_host(self, array: np.ndarray) -> Any:
        return array

    def to_host(self, values: Any) -> np.ndarray:
        return np.asarray(values)

    def from_host_producer(self, producer: Any, dtype: str) -> Any:
        return self.from_host(np.asarray(producer).T.astype(dtype, copy=False))

    def to_numpy(self, array: Any) -> np.ndarray:
        """Of one of this library's arrays on any device, with its type kept."""
        return np.asarray(array)

    def rows_of(self, offsets: Any, size: int) -> Any:
        """For each of `size` items, the last row whose offset is not above it."""
        return np.repeat(np.arange(len(offsets) - 1, dtype=np.int64), np.diff(offsets))


class GpuLibrary(Library, ABC):
    def __init__(self) -> None:
        self.module: Any = importlib.import_module(self.name)

    @abstractmethod
    def from_gpu(self, producer: Any, dtype: str, stream: int) -> Any:
        """A finished copy, of shape (points, axes). The producer is freed in `stream`."""

    @abstractmethod
    def is_real_on_gpu(self, values: Any) -> bool:
        """Whether this is an array of this library's, of real numbers, on a GPU."""

    @abstractmethod
    def as_contiguous_float64(self, values: Any) -> Any: ...


class CuPy(GpuLibrary):
    name = "cupy"

    def sees_gpu(self) -> bool:
        return True

    def from_gpu(self, producer: Any, dtype: str, stream: int) -> Any:
        view = self.module.from_dlpack(producer)
        copy = view.T.astype(dtype, copy=True)
        self.module.cuda.get_current_stream().synchronize()
        return copy

    def is_real_on_gpu(self, values: Any) -> bool:
        return isinstance(values, self.module.ndarray) and values.dtype.kind in "biuf"

    def as_contiguous_float64(self, values: Any) -> Any:
        return self.module.ascontiguousarray(values, dtype="float64")

    def to_numpy(self, array: Any) -> np.ndarray:
        return np.asarray(self.module.asnumpy(array))

    def rows_of(self, offsets: Any, size: int) -> Any:
        module = self.module.get_array_module(offsets)
        return module.searchsorted(offsets, module.arange(size), side="right") - 1


class Torch(GpuLibrary):
    name = "torch"

    def sees_gpu(self) -> bool:
        return bool(self.module.cuda.is_available())

    def from_host(self, array: np.ndarray) -> Any:
        return self.module.from_numpy(array)

    def to_host(self, values: Any) -> np.ndarray:
        if not isinstance(values, self.module.Tensor):
            return np.asarray(values)
        # NumPy lacks some of PyTorch's real types.
        return np.asarray((values if values.is_complex() else values.double()).numpy(force=True))

    def from_gpu(self, producer: Any, dtype: str, stream: int) -> Any:
        view = self.module.from_dlpack(producer)
        copy = view.t().to(getattr(self.module, dtype), copy=True)  # .T warns of one dimension
        self.module.cuda.current_stream(view.device).synchronize()
        return copy

    def is_real_on_gpu(self, values: Any) -> bool:
        return isinstance(values, self.module.Tensor) and values.is_cuda and not values.is_complex()

    def as_contiguous_float64(self, values: Any) -> Any:
        # DLPack would drop the flag by which PyTorch defers a negation.
        return values.detach().resolve_neg().double().contiguous()

    def to_numpy(self, array: Any) -> np.ndarray:
        return np.asarray(array.numpy(force=True))

    def rows_of(self, offsets: Any, size: int) -> Any:
        return self.module.repeat_interleave(offsets.diff(), output_size=size)


class Jax(GpuLibrary):
    name = "jax"
    compiles_each_shape = True

    def __init__(self) -> None:
        super().__init__()
        if self.module.dtypes.canonicalize_dtype(np.float64) != np.float64:
            raise InputError(
                "JAX would round every point to float32; first call "
                'jax.config.update("jax_enable_x64", True)'
            )

    def sees_gpu(self) -> bool:
        return bool(self.module.default_backend() == "gpu")

    def from_host(self, array: np.ndarray) -> Any:
        return self.module.device_put(array, self.module.devices("cpu")[0])

    def from_gpu(self, producer: Any, dtype: str, stream: int) -> Any:
        view = self.module.numpy.from_dlpack(producer)
        copy = view.T.astype(dtype, copy=True).block_until_ready()
        # JAX waits for a host callback, which compute-sanitizer does not take for an ordering.
        # This makes our stream wait for the copy too.
        copy.__dlpack__(stream=stream)
        return copy

    def is_real_on_gpu(self, values: Any) -> bool:
        return (
            isinstance(values, self.module.Array)
            and not self.module.numpy.iscomplexobj(values)
            and all(device.platform == "gpu" for device in values.devices())
        )

    def as_contiguous_float64(self, values: Any) -> Any:
        # If JAX's work fails, for lack of memory say, waiting raises the error; DLPack would crash.
        return values.astype("float64").block_until_ready()

    def rows_of(self, offsets: Any, size: int) -> Any:
        numpy = self.module.numpy
        return numpy.searchsorted(offsets, numpy.arange(size), side="right").astype("int64") - 1


def library_named(name: LibraryName) -> Library:
    libraries = {library.name: library for library in (Library, CuPy, Torch, Jax)}
    return libraries[choice("arrays", name, libraries)]()
