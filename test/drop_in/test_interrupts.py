"""Ctrl-C during bare code and during a comparison."""

import signal
from contextlib import contextmanager

import numpy as np
import pytest
import wavejit

from .machine_code import REMU, assemble, storing

LAST = 2**32 - 1
COUNTING = f"""v_mov_b32 v9, 0; s_mov_b32 s4, 0
    again: s_add_u32 s4, s4, 1; v_mov_b32 v8, s4; global_store_b32 v9, v8, s[0:1]
    s_cmp_lg_u32 s4, {LAST}; s_cbranch_scc1 again; s_endpgm"""


@contextmanager
def once_counting(action):
    """Gives a counter, and runs the action in a signal handler once that has left zero."""
    count = np.zeros(1, np.uint32)

    def handler(*_):
        if count[0]:
            signal.setitimer(signal.ITIMER_REAL, 0)
            action()

    previous = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        yield count
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@pytest.fixture(autouse=True)
def ctrl_c_interrupts():
    """A shell's background job starts with the signal ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def press_ctrl_c():
    signal.raise_signal(signal.SIGINT)


def run(code, out):
    return wavejit.run_asm(code.ctypes.data, code.nbytes, 1, 1, 1, 1, 1, 1, out.ctypes.data)


def test_ctrl_c_stops_run_asm():
    with once_counting(press_ctrl_c) as count, pytest.raises(KeyboardInterrupt):
        run(assemble(COUNTING), count)
    assert count[0] < LAST
    assert run(assemble(storing(7)), count) == 0
    assert count[0] == 7


def test_a_handler_cannot_run_bare_code_inside_a_run():
    inner = assemble("s_endpgm")
    nested = once_counting(lambda: run(inner, inner))
    with nested as count, pytest.raises(wavejit.InputError, match="signal handler"):
        run(assemble(COUNTING), count)


def test_ctrl_c_stops_a_comparison():
    source = "kernel void k(volatile global uint* count) { for (;;) ++*count; }"
    kernel, limit = wavejit.Device().compile(source)["k"], 1_000_000
    with once_counting(press_ctrl_c) as count:
        wave = kernel.wave(count, block=1)
        with pytest.raises(KeyboardInterrupt):
            wave.compare(REMU, max_instructions=limit)
    assert wave.wave_instructions < limit
    assert wave.step()
