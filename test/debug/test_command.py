"""`wavejit debug`, from a pipe and from a terminal."""

import json
import os
import pty
import select
import shutil
from pathlib import Path

import numpy as np
import pytest
from cli.command import wavejit
from device.support import under_exec

from bench.harness.hip import build_program
from bench.harness.paths import WAVEJIT

from .support import MIRROR, MIRROR_WORDS, MIRRORED, debug, line_of

SCALE = MIRROR.with_name("scale.hip")


def row(name, values):
    return f"{name} = {' '.join(f'{value:g}' for value in values)}\n"


def test_a_piped_session_goes_on_after_a_mistake():
    commands = (
        f"\ufeffbreak {line_of('calls')} group 1\r; # a note; ; run; nonsense; print i; quit; run"
    )
    text = debug(commands, *MIRROR_WORDS)
    assert "int j = twice(i);" in text and "error: there is no command 'nonsense'" in text
    assert text.endswith(row("i", range(128, 160))) and text.count("error") == 1
    assert not Path("out.npy").exists()


def test_outputs_are_those_of_run():
    flags = ["--trace", "t.txt", "--profile", "p.json", "--json", "r.json", "--check", "race"]
    results = []
    for command in ("run", "debug"):
        commands = f"break {line_of('stores')}\nrun\nnext\nback\ndelete\ncontinue\n".encode()
        wavejit(command, *MIRROR_WORDS, *flags, input=commands)
        count = json.loads(Path("r.json").read_text())["wave_instructions"]
        lines = [line.split("//")[0] for line in Path("t.txt").read_text().splitlines()]
        results.append(
            (
                count,
                lines,
                [row["count"] for row in json.loads(Path("p.json").read_text())["profile"]],
            )
        )
        assert list(np.load("out.npy")[:200]) == list(MIRRORED)
        Path("out.npy").unlink()
    assert results[0] == results[1]
    debug("run", *MIRROR_WORDS, "--json", "-", status=2)


def test_a_path_with_spaces():
    Path("my kernels").mkdir()
    shutil.copy(MIRROR, "my kernels/a wave 1.cl")
    number = line_of("second").split(":")[1]
    text = debug(
        f"break my kernels/a wave 1.cl:{number} wave 2; run; print i",
        "my kernels/a wave 1.cl",
        *MIRROR_WORDS[1:],
    )
    assert text.endswith(row("i", range(64, 96)))


@pytest.mark.parametrize(("target", "lanes"), [("gfx1100", 32), ("gfx942", 64)])
def test_a_captured_hip_launch(target, lanes):
    program = build_program([SCALE], ["gfx1100", "gfx942"], flags=["-O0", "-g"])
    under_exec(program, target=target, flags=["--capture", "saved", "--kernel", "scale"])
    (launch,) = Path("saved").iterdir()
    commands = (
        "break apply group 1; run; print value; print settings->factor; print bias; finish; print i"
    )
    text = debug(
        commands + "; next; print value; print settings.offset; continue",
        launch,
        "--save",
        "0:f32:128:out.npy",
    )
    ids = np.arange(64, 64 + lanes)
    assert line_of("applies", SCALE) in text and line_of("stores", SCALE) in text
    for name, values in [
        ("value", ids),
        ("settings->factor", [0.5] * lanes),
        ("bias", [40]),
        ("i", ids),
        ("value", ids / 2),
        ("settings.offset", [2] * lanes),
    ]:
        assert row(name, values) in text
    debug("run", launch, "--save", "0:f32:128:out.npy")
    assert list(np.load("out.npy")) == list(np.arange(128) / 2 + 42)


class Terminal:
    def __init__(self, *words):
        self.pid, self.file = pty.fork()
        if self.pid == 0:
            os.execve(
                WAVEJIT, [WAVEJIT, "debug", *map(str, words)], {**os.environ, "TERM": "xterm"}
            )
        self.expect("(wavejit) ")

    def expect(self, wanted):
        text = ""
        while wanted not in text:
            assert select.select([self.file], [], [], 60)[0], text
            text += os.read(self.file, 1).decode()
        return text

    def interrupt(self):
        """A Ctrl-C that comes before the debugger waits is lost, so it is pressed again."""
        text = b""
        for _ in range(200):
            os.write(self.file, b"\x03")
            while select.select([self.file], [], [], 0.3)[0]:
                text += os.read(self.file, 4096)
            if text.endswith(b"\n(wavejit) "):
                break
        return text.decode()

    def type(self, keys):
        os.write(self.file, keys.encode())
        return self.expect("\n(wavejit) ")


def test_a_terminal_edits_recalls_and_interrupts():
    terminal = Terminal(
        MIRROR,
        "--kernel",
        "spins",
        "--groups",
        1,
        "--block",
        1,
        "--arg",
        "out:i32:2:o",
        "--arg",
        "i32:3",
    )
    left, up = "\x1b[D", "\x1b[A"
    assert "n+10 = 13" in terminal.type(f"print n10{left}{left}+\n")
    assert "n+10*2 = 23" in terminal.type(f"{up}*2\n")
    os.write(terminal.file, b"half a comm")
    terminal.expect("comm")
    assert "error" not in terminal.interrupt()
    os.write(terminal.file, b"run\n")
    terminal.expect("run\r\n")
    assert "Interrupted" in terminal.interrupt()
    terminal.type("stepi\n")
    assert "=> entry" in terminal.type("\n")
    os.write(terminal.file, b"\x04")
    assert os.waitpid(terminal.pid, 0)[1] == 0
