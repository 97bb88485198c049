"""An LDS load has its own host code for each pattern of lanes. All must read the same bytes."""

import numpy as np
import pytest
import wavejit

from .assembling import assemble

LDS_BYTES = 1024
LANES = np.arange(32)
PATTERNS = [LANES * step for step in (0, 1, 2, 4, 6, 8, 12, 16)]
PATTERNS += [LANES // 2 * 4, (LANES ^ 6) * 4, LANES % 4 * 20, LANES % 2 * 60, LANES % 2 * 64]
PATTERNS += [LANES % 2 * 124, LANES % 2 * 128, (31 - LANES) * 8]
# The buffer's first kilobyte goes to LDS. Each lane then replaces an address with what it holds.
KERNEL = """s_load_b64 s[0:1], s[0:1], 0
    v_lshlrev_b32 v1, 5, v0
    .irp at, 0, 16
    global_load_b128 v[4:7], v1, s[0:1] offset:\\at
    ds_store_b128 v1, v[4:7] offset:\\at
    .endr
    v_lshlrev_b32 v0, 2, v0
    global_load_b32 v1, v0, s[0:1] offset:1024
    ds_load_{kind} v1, v1 offset:8
    global_store_b32 v0, v1, s[0:1] offset:1024
    s_endpgm"""


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize(("kind", "dtype"), [("b32", "u4"), ("i16", "i2"), ("u8", "u1")])
def test_a_load_gives_each_lane_its_bytes(kind, dtype, tier):
    device, size = wavejit.Device("gfx1100"), np.dtype(dtype).itemsize
    directive = f".amdhsa_group_segment_fixed_size {LDS_BYTES}"
    kernel = assemble(device, KERNEL.format(kind=kind), directive, vgprs=8, sgprs=4)
    buffer = device.allocate(LDS_BYTES + 128)
    lds, lanes = buffer.numpy(np.uint8)[:LDS_BYTES], buffer.numpy(np.int32)[-32:]
    lds[:] = np.random.default_rng(0).integers(0, 256, LDS_BYTES)
    for pattern in PATTERNS:
        for first in 0, 9, 100, LDS_BYTES - size - pattern.max():
            lanes[:] = first + pattern - 8
            kernel(buffer, groups=1, block=32, tier=tier)
            expected = [lds[at : at + size].view(dtype)[0] for at in first + pattern]
            np.testing.assert_array_equal(lanes, np.array(expected).astype(np.int32))
