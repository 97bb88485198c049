"""OpenBLAS SGEMM on one thread, the peer of every GEMM."""

import ctypes
import time

import numpy as np

from bench.harness.launch import Array
from examples.gemm.gemm import check

_ROW_MAJOR, _AS_IS, _TRANSPOSED = 101, 111, 112  # From cblas.h.


class Sgemm:
    """A square product that has been run once and checked."""

    def __init__(self, rows: Array, columns: Array) -> None:
        self._blas = ctypes.CDLL("libopenblas.so.0")
        self._blas.openblas_set_num_threads(1)
        self._matrices = rows.astype("f4"), columns.astype("f4"), np.zeros(rows.shape, "f4")
        self.seconds()
        check(self._matrices[2], rows, columns)

    def seconds(self) -> float:
        size = len(self._matrices[0])
        a, b, c = ((each.ctypes.data_as(ctypes.c_void_p), size) for each in self._matrices)
        shape = _ROW_MAJOR, _AS_IS, _TRANSPOSED, size, size, size
        start = time.perf_counter()
        self._blas.cblas_sgemm(*shape, ctypes.c_float(1), *a, *b, ctypes.c_float(0), *c)
        return time.perf_counter() - start
