"""`exec --summary`, `exec --capture`, and replays of what it saves."""

import json
import re
import shlex
import sys

import numpy as np
import pytest
from cli.command import wavejit

from bench.harness.hip import TINYGRAD, build_program
from clients.hip_programs import PROGRAMS

from .support import features, under_exec


def hard():
    return build_program([PROGRAMS / "captured.hip"], ["gfx1100", "gfx942"])


def capture(folder, *command, flags=(), **options):
    return under_exec(*command, flags=["--capture", folder, *flags], **options)


def only(folder, part=""):
    (path,) = folder.glob(f"*{part}*" if part else "*")
    return path


def replay(path, *flags):
    return json.loads(wavejit("run", path, "--json", "-", *flags).stdout)


def test_summary(tmp_path):
    flags = ["--summary", "--json", tmp_path / "all.json"]
    done = under_exec(features(), "kernels", "streams", flags=flags)
    assert done.stdout == "done\n"
    head, *rows, total = (line.split(maxsplit=6) for line in done.stderr.splitlines())
    assert "time" in head
    report = json.loads((tmp_path / "all.json").read_text())
    kernels = sorted(report["kernels"], key=lambda kernel: -kernel["run_seconds"])
    assert [int(row[3]) for row in rows] == [kernel["wave_instructions"] for kernel in kernels]
    assert (int(total[2]), total[6]) == (report["launches"], "total")
    (row,) = (row for row in rows if row[6] == "add(int*, int, int)")
    (add,) = (kernel for kernel in kernels if kernel["kernel"] == "_Z3addPiii")
    assert int(row[2]) == 21
    rate = add["wave_instructions"] / add["run_seconds"] / 1e6
    assert float(row[4]) == pytest.approx(rate, abs=0.1)
    assert float(row[5]) == pytest.approx(1e3 * add["compile_seconds"], abs=0.1)


@pytest.mark.parametrize(("target", "tier"), [("gfx1201", 1), ("gfx942", 2)])
def test_each_kernel_of_several_processes_replays(tmp_path, target, tier):
    done = capture(
        tmp_path, features(), "fork", "host_memory", target=target, flags=["--tier", tier]
    )
    assert done.stderr == ""
    for name in ("scale_table", "private_array", "reverse", "sum_ids", "_Z3add"):
        report = replay(only(tmp_path, name), "--tier", 3 - tier, "--repeat", 2)
        assert report["matches_capture"] and report["target"] == target


@pytest.mark.parametrize("target", ["gfx1100", "gfx942"])
def test_pointers_names_and_clocks(tmp_path, target):
    folder = tmp_path / "new" / "a %% b\udcff"
    capture(folder, hard(), target=target)
    assert list(folder.parent.iterdir()) == [folder]
    assert all(re.fullmatch(r"\w+-[0-9a-f]{12}\.launch", path.name) for path in folder.iterdir())
    assert len(list(folder.glob("*long_name*"))) == 2
    assert replay(only(folder, "odd"))["kernel"] == "../odd/%s.$(x)"

    follow = only(folder, "follow")
    assert follow.stat().st_size < 50_000
    sums = wavejit("run", follow, "--repeat", 3, "--save", "1:u32:64:-").stdout
    assert np.frombuffer(sums, "u4").tolist() == [0x1111 * lane for lane in range(64)]

    done = wavejit("run", only(folder, "tick"), "--json", "-")
    assert "differ from the original's in 1 page" in done.stderr
    assert json.loads(done.stdout)["matches_capture"] is False


@pytest.mark.parametrize(
    ("program", "part", "kernel", "flags"),
    [
        (hard, "stray", "stray", []),
        (features, "wild", "add(int*", []),
        (features, "undecodable", "undecodable", []),
        (features, "assert", "insist", []),
        (features, "endless", "wait_for", ["--max-instructions", 100_000]),
    ],
)
def test_a_fault_replays_word_for_word(tmp_path, program, part, kernel, flags):
    flags = ["--kernel", kernel, *flags]
    original = capture(tmp_path, program(), part, flags=flags, status=1, before="ulimit -c 0")
    message = wavejit("run", only(tmp_path), status=1).stderr
    # Under exec it is ROCm that prints an assertion's message, on a line of its own.
    parts = (
        re.split(r"(?<=insist\(int\)): (?=/)|\n(?=  at PC)", message)
        if part == "assert"
        else [message]
    )
    assert "in kernel" in message and all(each in original.stderr for each in parts)


def test_printf_needs_no_host(tmp_path):
    assert "hello" in capture(tmp_path, features(), "printf", flags=["--kernel", "greet"]).stdout
    assert replay(only(tmp_path))["matches_capture"]
    assert b"hello" in wavejit("run", only(tmp_path)).stdout


def test_a_wait_for_the_program_ends(tmp_path):
    capture(tmp_path, hard(), flags=["--kernel", "greet_host"])
    assert "may have waited" in wavejit("run", only(tmp_path), status=1).stderr


def test_a_replay_finds_a_race(tmp_path):
    capture(tmp_path, features(), "racy", flags=["--kernel", "racy"])
    assert "features.hip:" in wavejit("run", only(tmp_path), "--check", "race", status=3).stderr


def test_pm4(tmp_path):
    script = "from tinygrad import Tensor\n"
    script += "assert (Tensor([1, 2, 3]) * 7).tolist() == [7, 14, 21]"
    capture(tmp_path, sys.executable, "-c", script, env=TINYGRAD)
    path = only(tmp_path, "unnamed")
    assert replay(path)["matches_capture"]
    address = re.search(r"wrote .*\n +(0x\w+)", wavejit("info", path).stdout.decode())[1]
    page = wavejit("run", path, "--save", f"{address}:i32:1024:-").stdout
    assert np.array([7, 14, 21], "i4").tobytes() in page


def test_a_capture_that_fails_leaves_nothing(tmp_path):
    folder = tmp_path / "launches"
    flags = ["--kernel", "follow"]
    capture(folder, hard(), flags=flags)
    (path := only(folder)).unlink()
    # The file is written whole, but cannot take its place.
    path.mkdir()
    assert "Is a directory" in capture(folder, hard(), flags=flags, status=2).stderr
    assert list(folder.iterdir()) == [path]

    script = f"rm -r {shlex.quote(str(folder))} && {shlex.quote(str(hard()))}"
    done = capture(folder, "sh", "-c", script, flags=flags, status=2)
    assert "cannot capture kernel follow(" in done.stderr


def test_bad_usage(tmp_path):
    assert "--capture" in under_exec("true", flags=["--kernel", "k"], status=2).stderr
    (tmp_path / "file").touch()
    assert "cannot capture into" in capture(tmp_path / "file", "true", status=2).stderr
    assert "'absent'" in capture(tmp_path, features(), "racy", flags=["--kernel", "absent"]).stderr
