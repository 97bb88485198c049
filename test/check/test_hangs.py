import re
from pathlib import Path

import pytest
from cli.command import run

from .support import line_of, run_bug


@pytest.mark.parametrize("flags", [["--tier", "1"], ["--tier", "2"], ["--check", "wait"]])
def test_a_barrier_behind_a_spin_on_lds(flags):
    message, _ = run_bug("spins_before_barrier", *flags, status=1)
    assert "deadlock in kernel" in message and line_of("stuck") in message
    assert re.search(r"waiting at .*: s_barrier\n +workgroup \(\d, 0, 0\), wave 0, 1\n", message)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_spin_on_global_memory_hangs_only_if_no_workgroup_can_end_it(threads):
    assert "deadlock" in run_bug("spins_on_global", "--threads", threads, status=1)[0]
    run_bug("waits_for_last_group", "--threads", threads, groups=40)


def test_a_wait_with_no_signal():
    Path("k.s").write_text("s_barrier_wait -1\ns_endpgm\n")
    done = run("k.s", None, block=64, flags=["--target", "gfx1201"], status=1)
    assert "not all have signalled" in done.stderr and "2 waves waiting at entry+0" in done.stderr


def test_the_limit_says_where_each_wave_stands():
    message, _ = run_bug("spins_on_global", "--max-instructions", 50_000, groups=1, status=1)
    assert "instruction limit" in message and "2 waves waiting at" in message
    assert "wave 2" in message and re.search(r"wave (2, )?3", message)
