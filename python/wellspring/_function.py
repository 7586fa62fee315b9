"""A user's function over arrays, as the extension calls it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ._arguments import refuse
from ._device import Device, DeviceName, as_device
from ._errors import InputError
from ._libraries import CuPy, GpuLibrary, LibraryName, library_named

Function = Callable[[Any], Any]


def _describe(values: Any) -> str:
    if not hasattr(values, "dtype"):
        return "None" if values is None else f"a {type(values).__name__}"
    place = f" on {values.device}" if hasattr(values, "device") else ""
    return f"a {type(values).__module__}.{type(values).__name__} of {values.dtype}{place}"


class Arrays:
    """A library's arrays, and the device that fills them."""

    def __init__(self, name: LibraryName, device: Device | DeviceName) -> None:
        self.library = library = library_named(name)
        if device == "auto" and not library.sees_gpu():
            device = "cpu"
        elif device == "auto" and isinstance(library, CuPy):
            device = "gpu"
        self.device = as_device(device)
        if isinstance(library, CuPy) and not self.device.is_gpu:
            refuse("device", device, 'a GPU for arrays="cupy"')
        on_gpu = self.device.is_gpu and library.sees_gpu()
        self.gpu_library = library if on_gpu and isinstance(library, GpuLibrary) else None

    def take(self, producer: Any, dtype: str) -> Any:
        """The library's array of shape (points, axes), for the extension's of (axes, points)."""
        if self.gpu_library is not None:
            return self.gpu_library.from_gpu(producer, dtype, self.device._native.stream)
        return self.library.from_host_producer(producer, dtype)


class ArrayFunction:
    """Turns points into a library's array, calls a function, and checks what comes back."""

    def __init__(
        self, name: str, function: Function, arrays: Arrays, columns: int, dtype: str = "float64"
    ) -> None:
        self._name = name
        self._function = function
        self._arrays = arrays
        self._columns = columns
        self._dtype = dtype

        # The extension reads these.
        self.on_host = arrays.gpu_library is None
        self.pads = arrays.library.compiles_each_shape

    def __call__(self, producer: Any) -> Any:
        x = self._arrays.take(producer, self._dtype)
        points = x.shape[0]
        values = self._function(x)
        if self._arrays.gpu_library is not None:
            return self._gpu_values(self._arrays.gpu_library, values, points)
        return self._host_values(values, points)

    def _column_by_column(self, values: Any, points: int) -> Any:
        # A lone number is refused too: it is most often a sum that lacks its axis.
        wanted = (points,) if self._columns == 1 else (points, self._columns)
        if tuple(values.shape) not in (wanted, (points, self._columns)):
            raise InputError(
                f"{self._name} returned shape {tuple(values.shape)} for {points} points; it must "
                f"return {wanted}. Each row of x is a point: write x[:, 0] for the first "
                "coordinate, and give a sum or product over coordinates axis=1"
            )
        return values.reshape(points, self._columns).T.reshape(points * self._columns)

    def _host_values(self, values: Any, points: int) -> np.ndarray:
        if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
            raise InputError(f"{self._name} returned masked values; give them one with .filled(0)")
        wanted = "it must return real numbers in the host's memory, with a row a point"
        try:
            array = self._arrays.library.to_host(values)
        except (TypeError, ValueError) as error:
            raise InputError(f"{self._name} returned {_describe(values)}; {wanted}") from error
        if array.dtype.kind not in "biuf":
            raise InputError(f"{self._name} returned {_describe(values)}; {wanted}")
        flat = self._column_by_column(array, points)
        return np.require(flat, np.float64, ["C_CONTIGUOUS", "ALIGNED"])

    def _gpu_values(self, library: GpuLibrary, values: Any, points: int) -> Any:
        if not library.is_real_on_gpu(values):
            raise InputError(
                f"{self._name} returned {_describe(values)}; it must return a {library.name} "
                "array of real numbers on the GPU, with a row a point"
            )
        # By the protocol, the library makes the stream that we name wait for its own work.
        ready = library.as_contiguous_float64(self._column_by_column(values, points))
        return ready.__dlpack__(stream=self._arrays.device._native.stream)
