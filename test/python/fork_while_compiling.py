"""Forks while tier 2 compiles in the background. The child must finish that compilation itself."""

import os
import signal
import sys
from pathlib import Path

import numpy as np
import wavejit

# Long enough to be several native functions, between which a fork may fall.
ROUNDS = 500
STEPS = "".join(f"x = (x ^ x >> 7) * {2 * step + 3}u;" for step in range(ROUNDS))
SOURCE = f"""kernel void mix(global uint* out) {{
  uint x = get_local_id(0);
  {STEPS}
  out[get_local_id(0)] = x;
}}"""

expected = np.arange(32, dtype=np.uint32)
for step in range(ROUNDS):
    expected = (expected ^ expected >> 7) * np.uint32(2 * step + 3)
kernel = wavejit.Device().compile(SOURCE)["mix"]


def launch_until(condition):
    while not condition():
        out = np.zeros(32, np.uint32)
        kernel(out, groups=50, block=32, threads=1)
        np.testing.assert_array_equal(out, expected)


def use_cache(name):
    os.environ["WAVEJIT_CACHE_DIR"] = name
    return Path(name)


signal.alarm(100)
cache, threads = use_cache("parent"), len(os.listdir("/proc/self/task"))
launch_until(lambda: len(os.listdir("/proc/self/task")) > threads or cache.exists())
child = os.fork()
if child == 0:
    signal.alarm(100)
    # A starved parent may have missed the whole compilation.
    launch_until(cache.exists if cache.exists() else use_cache("child").exists)
    sys.exit()
launch_until(cache.exists)
assert os.waitpid(child, 0)[1] == 0
