"""A thread takes on more workgroups when waves wait for each other, and memory follows."""

import os
import subprocess
from pathlib import Path

import numpy as np
from cli.command import run_words

from bench.harness.paths import WAVEJIT

# Each workgroup has 4 MiB of scratch. `wanted` of them must have started before any can end.
SOURCE = """
kernel void tickets(global uint* counters, uint trips, uint wanted) {
  volatile uint table[4096];
  table[4095 - trips % 2] = 1;
  if (get_local_id(0) == 0) atomic_inc(counters);
  for (uint i = 0; i < trips; i++) {
    if (get_local_id(0) % 32 == 0) table[i % 4096] = atomic_inc(counters + 1);
  }
  while (atomic_or(counters, 0) < wanted) {}
}"""


def peak_mib(groups, trips, wanted):
    Path("k.cl").write_text(SOURCE)
    specs = "out:u32:2:counters.npy", f"u32:{trips}", f"u32:{wanted}"
    flags = ["--threads", 1, "--tier", 1, "--max-instructions", 10**10]
    words = run_words("k.cl", None, *specs, groups=groups, block=256, flags=flags)
    _, status, usage = os.wait4(subprocess.Popen([WAVEJIT, *words]).pid, 0)
    assert status == 0 and np.load("counters.npy").tolist() == [groups, groups * 8 * trips]
    return usage.ru_maxrss / 1024


def test_workgroups_that_only_seem_to_wait_do_not_pile_up():
    assert peak_mib(100, 3000, 0) < peak_mib(10, 3000, 0) + 40


def test_large_workgroups_that_do_wait_all_start():
    peak_mib(12, 0, 12)
