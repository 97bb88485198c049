"""Prints a published field as it stands when its flag is stored, for each kernel and tier.

A page of the flags is read-only, so the store to it ends the launch, with memory as it was.
"""

import contextlib
import ctypes
import mmap
import sys

import numpy as np
import wavejit

ITEMS, STOP = 1 << 16, 40 * mmap.PAGESIZE // 4

kernels = wavejit.Device(sys.argv[2]).load(sys.argv[1])
for name in ("publish", "publish_by_fence"):
    for tier in (1, 2):
        pairs = np.frombuffer(mmap.mmap(-1, 8 * ITEMS), "u4")
        flags = np.frombuffer(mmap.mmap(-1, 4 * ITEMS), "u4")
        page = ctypes.c_void_p(flags[STOP:].ctypes.data)
        assert ctypes.CDLL(None).mprotect(page, mmap.PAGESIZE, mmap.PROT_READ) == 0
        with contextlib.suppress(wavejit.Fault):
            kernels[name](pairs, flags, groups=ITEMS // 256, block=256, tier=tier, threads=1)
        assert flags[:STOP].all() and not flags[STOP:].any()
        print(pairs[2 * STOP], flush=True)
