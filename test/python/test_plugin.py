"""The pytest plugin and the examples, each in a process of its own."""

import pytest
import wavejit

from .support import ROOT, STORE, python

EXAMPLES = ROOT / "examples" / "python"
PYTEST = "-m", "pytest", "-p", "wavejit.pytest_plugin", "-p", "no:cacheprovider"
FIRST, SECOND = wavejit.targets()[:2]
SUITE = f"""
import pytest, wavejit

def test_target(device, wavejit_target):
    assert device.target == wavejit_target

@pytest.mark.wavejit_targets({SECOND!r})
def test_marked(wavejit_device):
    assert wavejit_device.target == {SECOND!r}

@pytest.mark.parametrize("wavejit_target", [{SECOND!r}])
def test_chosen(device):
    assert device.target == {SECOND!r}

def test_overrun():
    wavejit.load({str(STORE)!r}).kernel()(bytearray(12), block=32)
"""


@pytest.mark.parametrize("workers", ["0", "2"])
def test_each_target_runs_and_the_fault_is_reported(tmp_path, workers):
    (tmp_path / "test_suite.py").write_text(SUITE)
    flags = [f"--wavejit-target={target}" for target in (FIRST, SECOND, FIRST)]
    done = python(*PYTEST, *flags, "-n", workers, "-rA", "--junitxml=out.xml", cwd=tmp_path)
    assert "1 failed, 4 passed, 1 skipped" in done.stdout
    assert f"test_target[{SECOND}]" in done.stdout
    for report in done.stdout, (tmp_path / "out.xml").read_text():
        assert "wavejit fault" in report
        assert "lane        3" in report


def test_an_unknown_target_is_a_usage_error(tmp_path):
    done = python(*PYTEST, "--wavejit-target=gfx1", cwd=tmp_path)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert FIRST in done.stderr


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        (["saxpy.py"], "[1. 3. 5. 7.]"),
        (["step.py"], "v0 = [0 1 4 9]"),
        ([*PYTEST, "test_reverse.py"], "2 passed"),
    ],
)
def test_example(arguments, output):
    done = python("-B", *arguments, cwd=EXAMPLES)
    assert done.returncode == 0, done.stdout + done.stderr
    assert output in done.stdout
