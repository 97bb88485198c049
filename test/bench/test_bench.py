"""The benchmark command and the demo, as a user runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bench.harness.compare import check_outputs
from bench.harness.launch import Launch, Out
from bench.harness.pocl import PoclKernel
from bench.harness.worker import start_worker
from bench.triton_runs import time_calls

ROOT = Path(__file__).resolve().parents[2]


def _python(*arguments):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def test_flags_choose_what_is_measured(tmp_path):
    path = tmp_path / "the results.json"
    flags = ["--quick", "--kernel", "hash", "--target", "gfx1100-wave64", "--tier", "1"]
    done = _python("-m", "bench", *flags, "--peer", "system", "--json", path)
    assert done.returncode == 0, done.stderr
    report = json.loads(path.read_text())
    assert report["schema"] == 1 and report.keys() >= {"pocl", "settings", "tables", "figures"}
    (table,) = report["tables"]
    assert table["columns"] == ["kernel", "system PoCL ms", "gfx1100-wave64 tier 1"]
    assert [row[0] for row in table["rows"]] == ["hash", "geometric mean"]


def test_triton_is_checked_and_timed_on_both_engines(monkeypatch, tmp_path):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    for interpret in "01":
        with start_worker({"TRITON_INTERPRET": interpret}) as worker:
            title, seconds = worker.submit(
                time_calls, "softmax", "gfx1100", 1 / 256, 2, False
            ).result()
        assert title == "softmax, 4 x 1000" and len(seconds) == 2


def test_an_unknown_kernel_is_refused_with_the_choices():
    done = _python("-m", "bench", "--kernel", "fft")
    assert done.returncode == 2
    assert "saxpy" in done.stderr


def test_a_folder_that_is_not_tinygrad_is_refused(tmp_path):
    done = _python("-m", "bench", "--figure", "tinygrad", "--tinygrad", tmp_path)
    assert done.returncode == 2
    assert "has no test/test_tiny.py" in done.stderr


@pytest.mark.parametrize(
    ("actual", "tolerance"),
    [([1, 2, -0.0], 0), ([1, 2.001, 0], 1e-5), ([1, np.nan, 0], 1e-5), ([1, 2], 1e-5)],
)
def test_a_wrong_output_is_caught(actual, tolerance):
    with pytest.raises(AssertionError, match="kernel: output 0"):
        check_outputs("kernel", [np.array(actual, "f4")], [np.array([1, 2, 0], "f4")], tolerance)


def test_the_demo_draws_what_pocl_draws(tmp_path):
    demo, path = ROOT / "examples" / "demo", tmp_path / "a picture.png"
    done = _python(demo / "demo.py", "--output", path)
    assert done.returncode == 0, done.stderr
    assert "wave instructions a second" in done.stdout

    picture = np.asarray(Image.open(path)).astype(int)
    height, width, _ = picture.shape
    source, pixels = (demo / "scene.cl").read_text(), Out("u1", picture.size)
    reference = PoclKernel(
        Launch(source, "render", (width // 16, height // 16), (16, 16), [pixels])
    )
    reference.run()
    # A ray that grazes an edge can fall on either side of it.
    assert np.mean(abs(picture.ravel() - reference.outputs()[0]) > 2) < 0.005
