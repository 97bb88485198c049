"""One rule says which types fit a parameter, in the command and in Python."""

import ctypes

import ml_dtypes
import numpy as np
import pytest
import wavejit

from .support import command

OPENCL = """
typedef float real;
kernel void plain(global float* x, float a) { x[0] *= a; }
kernel void vector(global float4* x, float a) { x[0] *= a; }
kernel void renamed(global const real* restrict y, global real* x, real a) { x[0] = y[0] * a; }
"""
HIP = """
#include <hip/hip_runtime.h>
enum class Mode : short { kOff, kOn };
__global__ void mangled(float* x, float a, float2 b, unsigned long n) { x[0] = a + b.y + n; }
extern "C" __global__ void bare(float* x, float a, Mode mode) { x[0] = a + int(mode); }
"""


@pytest.fixture(scope="module")
def opencl(tmp_path_factory):
    path = tmp_path_factory.mktemp("types") / "types.cl"
    path.write_text(OPENCL)
    return path


@pytest.fixture
def hip(tmp_path):
    (tmp_path / "types.hip").write_text(HIP)
    return tmp_path / "types.hip"


@pytest.mark.parametrize("kernel", ["plain", "vector", "renamed"])
@pytest.mark.parametrize("dtype", ["float64", "int32", "float16", "bool"])
def test_a_wrong_array_is_refused_with_both_types(opencl, kernel, dtype, tmp_path):
    array = np.ones(16, dtype)
    np.save(tmp_path / "x.npy", array)
    count = 2 if kernel == "renamed" else 1
    message = command(opencl, kernel, *[f"in:{tmp_path}/x.npy"] * count, "f32:2", status=2).stderr
    with pytest.raises(wavejit.ArgumentError) as caught:
        wavejit.load(opencl)[kernel](*[array] * count, 2.0, block=1)
    for text in (message, str(caught.value)):
        assert f"expected an array of float32, but its dtype is {dtype}" in text


def test_the_command_s_scalars_and_outputs(opencl, tmp_path):
    raw = tmp_path / "raw"
    raw.write_bytes(np.float32(3).tobytes())
    assert (
        "expected float32, but got uint32"
        in command(opencl, "plain", f"in:{raw}", "u32:2", status=2).stderr
    )
    assert (
        "dtype is int32"
        in command(opencl, "plain", f"out:i32:1:{raw}.npy", "f32:2", status=2).stderr
    )
    command(opencl, "plain", f"inout:{raw}:{raw}", f"bytes:{raw}")
    assert np.fromfile(raw, "f4").tolist() == [9]


def test_what_stands_for_floats(opencl):
    module = wavejit.load(opencl)
    for dtype in ("f4", "u1", "c8", [("a", "f4"), ("b", "i4")]):
        x = np.float32([3, 0])
        module["renamed"](x, x.view(dtype), 2, block=1)
        assert x[0] == 6
    with pytest.raises(wavejit.ArgumentError, match="bfloat16"):
        module["plain"](np.ones(2, ml_dtypes.bfloat16), 2, block=1)


def test_hip_s_numbers_are_converted(hip):
    module, x = wavejit.load(hip), np.zeros(1, "f4")
    module["bare"](x, 2, 1, block=1)
    assert x[0] == 3
    with pytest.raises(wavejit.ArgumentError, match="dtype is float64"):
        module["bare"](np.zeros(1), 2, 1, block=1)


def test_without_dwarf_only_a_mangled_name_has_types(hip):
    module, x = wavejit.load(hip, options=["-g0"]), np.zeros(1, "f4")
    module["mangled"](x, 2, (0, 0.5), 4, block=1)
    assert x[0] == 6.5
    with pytest.raises(wavejit.ArgumentError, match=r"ctypes\.c_float\(2\)"):
        module["bare"](x, 2, np.int16(1), block=1)
    module["bare"](x, ctypes.c_float(2), np.int16(1), block=1)
    assert x[0] == 3


class Exported:
    """Has DLPack and nothing else."""

    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__


def test_dlpack(opencl):
    kernel, x = wavejit.load(opencl)["plain"], np.float32([1, 2, 3, 4])
    kernel(Exported(x[1:]), 5, block=1)
    assert x.tolist() == [1, 10, 3, 4]
    with pytest.raises(wavejit.ArgumentError, match="not C-contiguous"):
        kernel(Exported(x[::2]), 5, block=1)
    with pytest.raises(wavejit.ArgumentError, match="dtype is int32"):
        kernel(Exported(x.view("i4")), 5, block=1)
    x.flags.writeable = False
    with pytest.raises(wavejit.Fault, match="read-only"):
        kernel(Exported(x), 5, block=1)


@pytest.mark.parametrize(
    ("target", "model", "units", "lds"),
    [
        ("gfx942", "MI300X", 304, 64 << 10),
        ("gfx950", "MI350X", 256, 160 << 10),
        ("gfx1102", "RX 7900 XTX", 96, 64 << 10),
        ("gfx1250", "MI455X", 256, 320 << 10),
    ],
)
def test_device_properties(target, model, units, lds):
    found = wavejit.Device(target).properties
    assert (found.target, found.model, found.compute_units, found.lds_bytes) == (
        target,
        model,
        units,
        lds,
    )
