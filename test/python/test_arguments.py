"""What a launch takes, and what it says about the rest."""

import array
import ctypes
import struct

import ml_dtypes
import numpy as np
import pytest
import wavejit

from .support import STORE, check_usable, floats

SCALARS = [-128, 65535, -(2**31), 2**32 - 1, -(2**40), 0.5, 1.25, 0.1, (1, 2, -3)]


def test_arrays_are_used_in_place_and_may_overlap(module):
    whole = floats(40)
    module["saxpy"](whole[4:36], whole[4:36], 1, block=32)
    np.testing.assert_array_equal(whole, np.r_[0:4, 8:72:2, 36:40])


@pytest.mark.parametrize(
    "make", [bytearray, lambda b: array.array("f", b), (ctypes.c_float * 32).from_buffer_copy]
)
def test_any_buffer_will_do(module, make):
    y = make(floats().tobytes())
    module["saxpy"](y, floats().tobytes(), 1, block=32)
    assert bytes(y) == (2 * floats()).tobytes()


def test_bfloat16_goes_to_a_pointer_to_integers(module):
    out = np.zeros(1, np.int32)
    module["widen"](out, np.array([1.5], ml_dtypes.bfloat16), block=1)
    assert out.view(np.float32) == 1.5


@pytest.mark.parametrize("convert", [lambda v: v, lambda v: np.array(v)[()]])
def test_numbers_take_the_type_of_their_parameter(module, convert):
    out = np.zeros(9)
    module["scalars"](out, *map(convert, SCALARS), block=1)
    assert out.tolist() == [*SCALARS[:8], -3]


@pytest.mark.parametrize(
    ("index", "value", "cause"),
    [
        (0, 128, "128 is out of range for int8"),
        (3, -1, "-1 is out of range for uint32"),
        (4, 2**63, "out of range for int64"),
        (2, 1.5, "expected an integer"),
        (2, np.float32(1), "expected an integer"),
        (5, 1e6, "out of range for float16"),
        (6, 1e39, "out of range for float32"),
        (6, None, "expected a number, but got None"),
        (6, "1", "expected a number, but got str"),
        (6, np.zeros(4), "expected a number, but got ndarray"),
        (8, (1, 2), "expected 3 numbers"),
    ],
)
def test_a_bad_number_is_named(module, index, value, cause):
    values = [*SCALARS[:index], value, *SCALARS[index + 1 :]]
    with pytest.raises(wavejit.ArgumentError, match=f"scalars: argument {index + 1} .*{cause}"):
        module["scalars"](np.zeros(9), *values, block=1)


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        (None, "got None"),
        ([0.0] * 32, "got list"),
        (4096, "got int"),
        (np.float32(1), "got the scalar"),
        (floats(64)[::2], "not C-contiguous"),
        (floats().reshape(4, 8).T, "not C-contiguous"),
        (np.zeros(32), "array of float32, but its dtype is float64"),
        (np.zeros(32, np.int32), "dtype is int32"),
        (np.zeros(64, ml_dtypes.bfloat16), "dtype is bfloat16"),
        (np.zeros(32, ">f4"), "big-endian"),
        (np.zeros(32, object), "Python objects"),
        (np.frombuffer(bytes(128), np.float32), "read-only"),
        (floats(0), "out-of-bounds"),
        (wavejit.Device().allocate(128), "another device"),
    ],
)
def test_a_bad_output_is_named(module, y, cause):
    with pytest.raises(wavejit.Error, match=cause) as caught:
        module["saxpy"](y, floats(), 1, block=32)
    assert "argument 0" in str(caught.value)
    check_usable(module)


def test_a_wrong_count_shows_the_signature(module):
    with pytest.raises(TypeError, match=r"float\* x, float a\) takes 3 arguments, but got 1"):
        module["saxpy"](floats(), block=32)


@pytest.mark.parametrize(
    "options",
    [
        {"groups": 0},
        {"groups": -1},
        {"groups": 2**32},
        {"groups": 1.0},
        {"groups": (1, 1, 1, 1)},
        {"block": None},
        {"block": 4096},
        {"tier": 3},
        {"threads": -1},
        {"timeout": 0},
        {"max_instructions": 0},
        {"control": 1},
    ],
)
def test_a_bad_option_is_named(module, options):
    with pytest.raises(wavejit.InputError, match=f"{next(iter(options))}|workgroup|grid"):
        module["saxpy"](floats(), floats(), 1, **{"block": 32, **options})


def test_shapes_have_up_to_three_dimensions(module):
    out = np.zeros(4, np.uint32)
    module["shape"](out, groups=(2, np.int64(3), 1), block=[4, 2])
    assert out.tolist() == [3, 8, 6, 1]


def test_a_struct_is_its_bytes(module):
    for value in struct.pack("if", 3, 0.5), np.array((3, 0.5), "i4,f4")[()]:
        out = floats(1)
        module["pair"](out, value, block=1)
        assert out == 1.5
    for value, cause in (b"1234", "expected 8 bytes"), (3, "does not say what Pair is"):
        with pytest.raises(wavejit.ArgumentError, match=cause):
            module["pair"](out, value, block=1)


def test_local_memory(module):
    data = np.arange(64, dtype=np.int32)
    module["reverse"](data, wavejit.Local(256), block=64)
    assert data.tolist() == list(range(63, -1, -1))


def test_addresses_can_be_stored_or_null(module):
    out, target = module.device.allocate(4), module.device.register(np.array([7], np.uint32))
    module["follow"](out, np.array([target.address], np.uint64), block=1)
    assert out.numpy(np.uint32) == 7
    module["follow"](out, wavejit.Address(0), block=1)
    assert out.numpy(np.uint32) == 99


def test_without_metadata_numbers_need_a_type():
    store, out = wavejit.load(STORE).kernel(), np.zeros(2, np.uint32)
    buffer = store.device.register(out)
    store(np.uint64(buffer.address), block=2)
    assert out.tolist() == [100, 101]
    with pytest.raises(wavejit.ArgumentError, match="no metadata"):
        store(buffer.address, block=2)
