"""Prints a published field as it stands when its flag is stored, for each kernel and tier.

A page of the flags is read-only, so the store to it kills a child, with shared memory as it was.
"""

import ctypes
import mmap
import os
import resource
import signal
import sys

import numpy as np
import wavejit

ITEMS, STOP = 1 << 16, 40 * mmap.PAGESIZE // 4

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
kernels = wavejit.Device(sys.argv[2]).load(sys.argv[1])
for name in ("publish", "publish_by_fence"):
    for tier in (1, 2):
        pairs = np.frombuffer(mmap.mmap(-1, 8 * ITEMS), "u4")
        flags = np.frombuffer(mmap.mmap(-1, 4 * ITEMS), "u4")
        if os.fork() == 0:
            page = ctypes.c_void_p(flags[STOP:].ctypes.data)
            assert ctypes.CDLL(None).mprotect(page, mmap.PAGESIZE, mmap.PROT_READ) == 0
            kernels[name](pairs, flags, groups=ITEMS // 256, block=256, tier=tier, threads=1)
            os._exit(0)
        assert os.WTERMSIG(os.wait()[1]) == signal.SIGSEGV and flags[:STOP].all()
        print(pairs[2 * STOP], flush=True)
