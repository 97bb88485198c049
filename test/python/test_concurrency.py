"""Signals, threads and fork."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
import wavejit

from .support import KERNELS, ROOT, check_usable, floats, python, wait_until_spinning


@contextmanager
def signalled(number, handler):
    """Gives flags for `spin`, and sends this process the signal once the kernel runs."""
    flags = np.zeros(2, np.int32)

    def send():
        wait_until_spinning(flags)
        os.kill(os.getpid(), number)

    previous = signal.signal(number, handler)
    sender = threading.Thread(target=send)
    sender.start()
    try:
        yield flags
    finally:
        sender.join()
        signal.signal(number, previous)


@contextmanager
def spinning(module, **options):
    flags = np.zeros(2, np.int32)
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(module["spin"], flags, block=1, timeout=60, **options)
        wait_until_spinning(flags)
        try:
            yield future
        finally:
            flags[0] = 1


@pytest.mark.parametrize("groups", [1, 2])
def test_ctrl_c_stops_an_endless_kernel(module, groups):
    interrupted = signalled(signal.SIGINT, signal.default_int_handler)
    with interrupted as flags, pytest.raises(KeyboardInterrupt) as caught:
        module["spin"](flags, groups=groups, block=1, threads=2, timeout=60)
    assert caught.value.__context__ is None
    check_usable(module)


def test_a_handler_that_returns_lets_the_kernel_go_on(module):
    with signalled(signal.SIGUSR1, lambda *_: flags.fill(1)) as flags:
        assert module["spin"](flags, block=1, timeout=60).wave_instructions > 0


def test_a_handler_cannot_launch_inside_a_launch(module):
    interrupted = signalled(signal.SIGUSR1, lambda *_: check_usable(module))
    with interrupted as flags, pytest.raises(wavejit.InputError, match="signal handler"):
        module["spin"](flags, block=1, timeout=60)


def test_another_thread_can_free_memory_and_cancel(module):
    control, buffer = wavejit.Control(), module.device.allocate(4)
    with spinning(module, control=control) as future:
        del buffer
        assert control.progress == (0, 1)
        control.cancel()
        with pytest.raises(wavejit.Cancelled, match=r"^cancelled") as caught:
            future.result()
    assert caught.value.where.kernel == "spin"
    check_usable(module)


def test_limits_stop_an_endless_kernel(module):
    with pytest.raises(wavejit.Cancelled, match="timed out"):
        module["spin"](np.zeros(2, np.int32), block=1, timeout=0.01)
    with pytest.raises(wavejit.Fault, match="instruction limit"):
        module["spin"](np.zeros(2, np.int32), block=1, max_instructions=1000)


def test_threads_share_a_device_or_have_their_own(module):
    def accumulate(index):
        own = wavejit.Device().load(module.code) if index % 2 else module
        y = np.zeros(128, np.float32)
        for _ in range(50):
            own["saxpy"](y, floats(128), index, groups=4, block=32)
        return y

    with ThreadPoolExecutor(4) as pool:
        for index, y in enumerate(pool.map(accumulate, range(4))):
            np.testing.assert_array_equal(y, 50 * index * floats(128))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_can_use_a_device_that_was_busy_at_the_fork(module):
    child = multiprocessing.get_context("fork").Process(target=check_usable, args=[module])
    with spinning(module, groups=2):
        child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


def test_a_child_finishes_a_compilation_that_was_running_at_the_fork(tmp_path):
    done = python(ROOT / "test/python/fork_while_compiling.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr


def test_python_can_exit_while_a_daemon_thread_runs_a_kernel():
    script = f"""
import array, threading, time, wavejit

class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)  # Long enough for the launch to poll.

slow, flags = SlowExit(), array.array("i", [0, 0])
spin = wavejit.load({str(KERNELS)!r})["spin"]
threading.Thread(target=spin, args=[flags], kwargs=dict(block=1), daemon=True).start()
while not flags[1]:
    time.sleep(0.001)
"""
    done = python("-c", script)
    assert (done.returncode, done.stderr) == (0, "")
