"""Inputs and machines that would hang the program, exhaust it or end it."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bench.harness.paths import WAVEJIT

from .command import HERE, folder_contents, run, run_words, wavejit

MACROS = "".join(f".macro m{i + 1}\n" + f"m{i}\n" * 9 + ".endm\n" for i in range(15))


def limit(which, value):
    return lambda: resource.setrlimit(which, (value, value))


def peak_of(text, status):
    """Assembles it, and gives the message and the peak memory in MB."""
    Path("input.s").write_text(f"s_endpgm\n{text}\n")
    words = ["/usr/bin/env", "time", "-f", "%M", WAVEJIT, "info", "input.s", "--target", "gfx1100"]
    done = subprocess.run(
        words, capture_output=True, text=True, preexec_fn=limit(resource.RLIMIT_CPU, 30)
    )
    assert done.returncode == status, done.stderr[:2000]
    return done.stderr, int(done.stderr.split()[-1]) / 1000


@pytest.mark.parametrize(
    "text",
    [
        '.include "input.s"',
        '.include "input.s"\n.include "input.s"',
        ".fill 100000000000",
        ".fill 100000000, 8, 1",
        ".space 100000000000",
        ".ds.b 100000000000",
        ".dcb.l 100000000000, 1",
        ".org 1000000000",
        ".p2align 31",
        ".balign 1 << 30, 7",
        ".rept 1000000000\ns_nop 0\n.endr",
        ".rept 100000\n.rept 100000\n.set a, 1" + " " * 100 + "\n.endr\n.endr",
        ".macro m0\n.endm\n" + MACROS + "m15",
        ".long " + "(" * 200_000 + "1" + ")" * 200_000,
        ".long " + "-" * 200_000 + "1",
        ".long a" + "+a" * 200_000,
    ],
    ids=lambda text: text[:24],
)
def test_assembly_past_a_limit_is_refused(text):
    message, peak = peak_of(text, status=2)
    assert "the limit of" in message and peak < 500


def test_a_device_is_no_include():
    assert "not a file" in peak_of('.incbin "/dev/zero"', status=2)[0]


def test_an_unclosed_quote():
    assert "line 2 has a quote" in peak_of('s_delay_alu instid0("', status=2)[0]


def test_assembly_within_the_limits():
    table = ", ".join(["(-1)"] * 5000)
    Path("input.s").write_text(
        f"""s_endpgm
        .asciz "hi"
        .p2align 2
        .macro twice n
        .rept \\n + 1
        s_nop \\n
        .endr
        .endm
        twice 1
        .p2align 5
        s_endpgm ; {"-" * 5000}
        .data
        .long {table}
        .bss
        .zero 1 << 29
        """
    )
    listing = wavejit("disasm", "input.s", "--target", "gfx1100").stdout.decode()
    assert (listing.count("s_nop 1"), listing.count("s_nop 0")) == (2, 4)


@pytest.mark.parametrize("triple", ["amdgpu9.42-amd-amdhsa-unknown-", "amdgcn-amd-amdhsa-unknown-"])
def test_a_newer_triple(triple):
    Path("new.amdgcn").write_text(f'.amdgcn_target "{triple}gfx942"\ns_endpgm\n')
    assert b"gfx942" in wavejit("info", "new.amdgcn").stdout


def test_dual_halves_may_share_sources_on_rdna4():
    line = "v_dual_mul_f32 v4, v2, v7 :: v_dual_fmaak_f32 v5, v2, v7, 0x41200000"
    Path("dual.s").write_text(f"{line} ; a comment\ns_endpgm\n")
    assert line in wavejit("disasm", "dual.s", "--target", "gfx1201").stdout.decode()
    assert "banks" in wavejit("disasm", "dual.s", "--target", "gfx1100", status=2).stderr


@pytest.mark.parametrize("name", ["old.txt", "old.json"])
def test_a_trace_that_cannot_be_written_leaves_the_old_one(name):
    Path(name).write_text("old")
    before = folder_contents()
    done = run(
        HERE / "store.s",
        None,
        "out:u32:64:/dev/null",
        groups=2000,
        block=64,
        flags=["--trace", name],
        status=2,
        preexec_fn=limit(resource.RLIMIT_FSIZE, 4096),
    )
    assert f"cannot write '{Path(name).absolute()}'" in done.stderr
    assert folder_contents() == before


def test_a_kill_while_outputs_are_written_leaves_nothing():
    Path("old").write_text("old")
    os.mkfifo("pipe")
    flags = ["--json", "old", "--trace", "/dev/null"]
    words = run_words(HERE / "store.s", None, "out:u32:1000000:pipe", flags=flags)
    # A pipe is written after the files, and before they get their names.
    with subprocess.Popen([WAVEJIT, *words]) as process, open("pipe", "rb"):
        process.send_signal(signal.SIGKILL)
        process.wait()
    assert sorted(os.listdir()) == ["old", "pipe"] and Path("old").read_text() == "old"


def in_python(script):
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    )


def test_a_full_disk_while_compiling_is_an_exception():
    done = in_python("""
import resource, wavejit
resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
try: wavejit.Device().compile("kernel void nothing() {}")
except wavejit.Error as error: print(error)
""")
    assert "cannot write" in done.stdout and done.returncode == 0, done.stderr


def test_a_refused_thread_is_an_exception():
    done = in_python("""
import resource, wavejit
kernel = wavejit.Device().assemble("s_endpgm").kernel()
kernel(block=1)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (100 << 20),) * 2)
try: kernel(groups=1000, block=1, threads=1000)
except wavejit.Error as error: print(error)
print(kernel(groups=5, block=1, threads=1).wave_instructions)
""")
    assert "refuses thread" in done.stdout and done.stdout.endswith("\n5\n"), done.stderr
