"""Kernel tests. Run them with `pytest --wavejit-target gfx1100 --wavejit-target gfx1102`."""

import numpy as np
import pytest
import wavejit

SOURCE = """
kernel void reverse(global int* data, local int* tile) {
  size_t i = get_local_id(0);
  tile[i] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = tile[get_local_size(0) - 1 - i];
}
"""


def test_reverses(device: wavejit.Device) -> None:
    data = np.arange(128, dtype=np.int32)
    device.compile(SOURCE)["reverse"](data, wavejit.Local(data.nbytes), block=128)
    np.testing.assert_array_equal(data, np.arange(128)[::-1])


def test_a_short_array_faults(device: wavejit.Device) -> None:
    with pytest.raises(wavejit.Fault, match="out-of-bounds"):
        device.compile(SOURCE)["reverse"](np.zeros(100, np.int32), wavejit.Local(512), block=128)
