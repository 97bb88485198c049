"""The three ways to put Triton on wavejit, with tests that do not name it."""

import re

import pytest

from .torch_python import SUITES, pytest_on, python

SCRIPT = """
import sys, torch, triton, triton.language as tl

@triton.autotune([triton.Config({"COUNT": 4}), triton.Config({"COUNT": 8})], key=[])
@triton.jit
def increase(x, COUNT: tl.constexpr):
    tl.atomic_add(x + tl.arange(0, COUNT), 1)

if __name__ == "__main__":
    x = torch.zeros(int(sys.argv[2]), dtype=torch.int32, device=sys.argv[1])
    increase[(1,)](x)
    print(triton.runtime.driver.active.get_current_target().arch, x.sum().item())
"""


@pytest.fixture
def script(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    return tmp_path / "script.py"


def test_the_suites_do_not_name_wavejit():
    assert not [path for path in SUITES.glob("*.py") if "wavejit" in path.read_text()]


def test_arguments_on_several_targets_under_xdist():
    targets = [f"--wavejit-target={each}" for each in ("gfx942", "gfx950", "gfx1201", "gfx1250")]
    output = pytest_on("test_arguments.py", "-n", "2", *targets)
    assert "64 passed" in output and "wavejit: 64 Triton launches" in output


def test_code_that_says_cuda():
    assert "8 passed" in pytest_on("test_torch.py")


def test_a_fault_and_a_finding_fail_their_own_tests():
    output = pytest_on("test_bugs.py", "--wavejit-check", "race", status=1)
    assert "2 failed, 1 passed" in output
    fault, finding = re.split(r"_+ test_race _+", output)
    assert "past the end of argument 0 'destination'" in fault and "test_bugs.py:8" in fault
    assert "CheckFailed" in finding and "'destination'" in finding


def test_one_configuration_or_all(tmp_path):
    assert "wavejit: 1 Triton launches" in pytest_on(
        "test_tuning.py", TRITON_CACHE_DIR=str(tmp_path)
    )
    assert not list(tmp_path.rglob("*.autotune.json"))
    output = pytest_on("test_tuning.py", "--wavejit-autotune", "all", status=1)
    assert "assert 3 == 2" in output and "with --wavejit-autotune 1" in output


def test_a_script(script):
    run = ["-m", "wavejit.triton", "--target", "gfx942"]
    assert python(*run, script, "cuda", "4") == "gfx942 4\n"
    assert python(*run, "--autotune", "all", script, "cuda", "8") == "gfx942 4\n"
    assert "argument 0 'x'" in python(*run, "--autotune", "all", script, "cuda", "4", status=1)


def test_activate_leaves_torch_alone_and_plain_launches_take_tensors(script):
    script.write_text(
        'import wavejit\nwavejit.triton.activate("gfx1201", autotune=1)\n'
        + SCRIPT
        + """
    kernel = wavejit.Device().compile("kernel void f(global ushort* x) { x[0] += 0x80; }").kernel()
    y = torch.ones(2, dtype=torch.bfloat16, requires_grad=True)
    kernel(y[1:], block=1)
    print(y.tolist(), torch.cuda.is_available())
"""
    )
    assert python(script, "cpu", "8") == "gfx1201 8\n[1.0, 2.0] False\n"


@pytest.mark.parametrize(
    ("damage", "wanted"),
    [
        ("sys.modules['torch'] = None", "needs PyTorch 2"),
        ("sys.modules['triton'] = None", "needs Triton 3"),
        (
            "import triton.backends.amd.driver as d; d.HIPLauncher.__call__ = lambda self, grid: 0",
            "interface of Triton",
        ),
        ("import os; os.environ['TRITON_INTERPRET'] = '1'", "unset it"),
    ],
)
def test_what_is_missing_is_named(damage, wanted):
    code = f"import sys; {damage}; import pytest; sys.exit(pytest.main(sys.argv[1:]))"
    output = python("-c", code, "-p", "wavejit.pytest_plugin", "--wavejit-triton", SUITES, status=4)
    assert wanted in output and "Traceback" not in output
