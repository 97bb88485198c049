"""What a person at a terminal sees of a long run."""

import os
import pty
import select
import signal
import subprocess

import pytest

from bench.harness.paths import WAVEJIT

from .command import folder_contents, run_words


def read_until(terminal, text):
    seen = ""
    while text not in seen:
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096).decode()
    return seen


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_progress_bar_then_interrupt(kernels, stop):
    terminal, screen = pty.openpty()
    words = run_words(kernels, "spin", "out:u32:1:out", groups=3)
    process = subprocess.Popen([WAVEJIT, *words], stderr=screen)
    try:
        read_until(terminal, "0/3 workgroups")
        process.send_signal(stop)
        assert "\r\033[Kwavejit: " in read_until(terminal, "cancelled")
        assert process.wait(60) == -stop
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(screen)
    assert folder_contents() == {}
