"""NumPy writes the inputs and reads the outputs."""

from pathlib import Path

import numpy as np
import pytest

from .command import run

CUBE = np.arange(24).reshape(2, 3, 4)
PADDED = np.dtype([("tag", "i1"), ("it's", "f4", (2,)), ("é", [("x", "u2")])], align=True)
ARRAYS = {
    "fortran": np.asfortranarray(CUBE, "f4"),
    "big-endian": CUBE.astype(">i4"),
    "big-endian fortran": np.asfortranarray(CUBE, ">f8"),
    "big-endian complex": (CUBE + 1j).astype(">c8"),
    "bool": CUBE % 2 == 0,
    "half": CUBE.astype("f2"),
    "scalar": np.array(7, "u8"),
    "empty": np.zeros((0, 3), "f4"),
    "struct": np.frombuffer(bytes(range(3 * PADDED.itemsize)), PADDED),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_kernels_see_little_endian_c_order(kernels, name):
    array = ARRAYS[name]
    np.save("in.npy", array)
    native = array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("<"))
    size = array.nbytes
    run(kernels, "copy", "inout:in.npy:same.npy", f"out:u8:{size}:raw", f"u32:{size}", block=32)
    np.testing.assert_array_equal(
        np.frombuffer(Path("raw").read_bytes(), native.dtype), native.flat
    )
    np.testing.assert_array_equal(np.load("same.npy"), native, strict=True)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_versions(kernels, version):
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, CUBE, version)
    run(kernels, "keep", "inout:in.npy:in.npy")
    np.testing.assert_array_equal(np.load("in.npy"), CUBE, strict=True)


@pytest.mark.parametrize(
    ("name", "dtype"), [("i8", "i1"), ("u64", "u8"), ("f16", "f2"), ("bf16", "u2"), ("f64", "f8")]
)
def test_out_starts_zeroed(kernels, name, dtype):
    run(kernels, "keep", f"out:{name}:5:out.npy")
    np.testing.assert_array_equal(np.load("out.npy"), np.zeros(5, dtype), strict=True)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda good: b"", "not a NumPy array"),
        (lambda good: good[128:], "not a NumPy array"),
        (lambda good: good[:40], "header is damaged"),
        (lambda good: good[:-1], "truncated"),
        (lambda good: good + good, "longer than one array"),
        (lambda good: good.replace(b"NUMPY\x01", b"NUMPY\x09"), "version 9"),
        (lambda good: good.replace(b"shape", b"shope"), "header is damaged"),
        (lambda good: good.replace(b"(2, 3", b"(2,-3"), "header is damaged"),
        (lambda good: good.replace(b"4), }" + b" " * 18, b"4" + b"0" * 18 + b"), }"), "truncated"),
        (lambda good: good.replace(b"<i8", b"<z8"), "dtype '<z8'"),
    ],
)
def test_damaged(kernels, damage, cause):
    path = Path("in.npy")
    np.save(path, CUBE)
    path.write_bytes(damage(path.read_bytes()))
    message = run(kernels, "keep", "in:in.npy", status=2).stderr
    assert "'in.npy'" in message and cause in message


@pytest.mark.parametrize(("dtype", "cause"), [(object, "objects"), ([("a", ">i4")], "big-endian")])
def test_refused_by_name(kernels, dtype, cause):
    np.save("in.npy", np.zeros(2, dtype))
    assert cause in run(kernels, "keep", "in:in.npy", status=2).stderr
