"""Arguments that overlap on the host overlap on the device."""

import numpy as np
import pytest
import wavejit

SOURCE = """
kernel void distance(global int* a, global int* b, global long* out) { *out = b - a; }
kernel void copy(global const int* in, global int* out) {
  out[get_global_id(0)] = in[get_global_id(0)];
}
kernel void store(global int* a, global int* b, int at) { a[at] = 1; }
"""


@pytest.fixture(scope="module")
def kernels():
    return wavejit.Device().compile(SOURCE)


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view


@pytest.mark.parametrize("first", ["array", "read-only", "buffer"])
@pytest.mark.parametrize("second", ["array", "buffer"])
@pytest.mark.parametrize(("start", "end"), [(64, 320), (65, 321), (0, 256), (66, 256 + 64)])
def test_distance_and_races(kernels, first, second, start, end):
    forms = {"array": np.asarray, "read-only": read_only, "buffer": kernels.device.register}
    x, out = np.arange(400, dtype="i4"), np.zeros(1, "i8")
    a, b = forms[first](x[64:320]), forms[second](x[start:end])
    kernels["distance"](a, b, out, block=1)
    assert out[0] == start - 64
    checker = wavejit.Checker("race")
    kernels["copy"](a, b, groups=3, block=64, checker=checker)
    assert bool(checker.findings) == (start != 64)


def test_a_buffer_that_holds_the_rest_keeps_its_address(kernels):
    buffer, out = kernels.device.allocate(64), np.zeros(1, "i8")
    kernels["distance"](wavejit.Address(buffer.address), buffer.numpy("i4")[3:], buffer, block=1)
    assert buffer.numpy("i8")[0] == 3
    kernels["distance"](buffer, buffer.numpy("i4")[5:], out, block=1)
    assert out[0] == 5


@pytest.mark.parametrize(
    ("a", "b", "at", "argument", "cause"),
    [
        (slice(2, 8), slice(4, 10), 8, 1, "0 bytes past the end of argument 1 'b' .24 bytes"),
        (slice(4, 10), slice(2, 8), -3, 1, "4 bytes before argument 1"),
        (slice(2, 8), slice(8, 10), 6, 0, "0 bytes past the end of argument 0"),
    ],
)
def test_bounds_hold_to_the_byte(kernels, a, b, at, argument, cause):
    x = np.zeros(16, "i4")
    with pytest.raises(wavejit.Fault, match=cause) as caught:
        kernels["store"](x[a], x[b], at, block=1)
    assert caught.value.argument == argument and not x.any()


def test_only_bytes_that_some_argument_may_write_are_writable(kernels):
    x = np.zeros(16, "i4")
    kernels["store"](read_only(x), x[4:8], 7, block=1)
    for at in (3, 8):
        with pytest.raises(
            wavejit.Fault, match=f"read-only memory, at offset {4 * at} of argument 0"
        ):
            kernels["store"](read_only(x), x[4:8], at, block=1)
    assert x.nonzero()[0].tolist() == [7]
