"""Runs each command that the docs show, in a folder like a checkout with a user's files."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bench.harness import torch_python
from bench.harness.hip import build_program
from bench.harness.paths import BUILD

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMAND = r"(?:\$ )?(?:wavejit|pytest|python|pip|cmake|clang|apt-get|\./dev|[A-Z_]+=)"

# What installs packages or takes minutes is checked without being done. test/package builds and
# installs the wheel, and ./dev has installed the rest.
PRELUDE = """
apt-get() { ! command -v dpkg-query || dpkg-query --show "${@:2}"; }
micromamba() { for package in "${@:6}"; do grep -F "$package" "$ROCM_PATH/installed"; done; }
pip() { [[ $1 == install && ($2 == . || $2 == git+file://*) ]]; }
"""
DEV = f"""#!/bin/bash
cd {ROOT}
case $1 in
  demo) cd "$OLDPWD" && exec {sys.executable} examples/demo/demo.py ;;
  bench | clients) exec {sys.executable} -m "$@" --help ;;
  test) exec {sys.executable} -m pytest --collect-only --quiet "${{@:2}}" ;;
  *) ./dev help | grep "^  $1 " ;;
esac
"""


def blocks_of(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


def scripts_of(page):
    for language, text in blocks_of(page):
        if language == "sh":
            yield text
        elif language == "console":
            yield from re.findall(r"^\$ (.*)", text, re.MULTILINE)
    if page.name == "README.md":
        yield from re.findall(rf"\| `({COMMAND} [^`]*)` \|$", page.read_text(), re.MULTILINE)


def write_program(path, text):
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def folder(tmp_path):
    for name in ("bench", "examples", "include", ".venv"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build").mkdir()
    for name in ("bin", "python", "cmake_install.cmake"):
        (tmp_path / "build" / name).symlink_to(BUILD / name)
    (tmp_path / "build/CTestTestfile.cmake").write_text("add_test(program ../hip_program)")
    shutil.copy(
        build_program([ROOT / "test/docs/program.hip"], ["gfx1100", "gfx942"]),
        tmp_path / "hip_program",
    )
    for name, source in {
        "a.hip": "test/docs/program.hip",
        "k.cl": "bench/kernels/gemm.cl",
        "saxpy.cl": "bench/kernels/saxpy.cl",
        "libother.so": "build/lib/libwavejit_remu.so",
    }.items():
        (tmp_path / name).symlink_to(ROOT / source)
    (tmp_path / "k.s").write_text("v_add_nc_u32 v3, v0, v0\ns_endpgm\n")
    (tmp_path / "kernels.ll").write_text("define amdgpu_kernel void @softmax() { ret void }")
    (tmp_path / "train.py").write_text(
        "import subprocess\nsubprocess.run('./hip_program', check=True)"
    )
    (tmp_path / "test_user.py").write_text("def test_train():\n    import train")
    (tmp_path / "pytest.ini").write_text("[pytest]\ntestpaths = test_user.py")
    write_program(tmp_path / "dev", DEV)
    (tmp_path / "tools").mkdir()
    write_program(tmp_path / "tools/python", f'#!/bin/sh\nexec {torch_python.PYTHON} "$@"')
    write_program(
        tmp_path / "tools/pytest",
        '#!/bin/sh\nexec python -m pytest -p wavejit.pytest_plugin -p no:cacheprovider "$@"',
    )
    return tmp_path


def run(script, folder):
    environment = {
        name: text for name, text in os.environ.items() if not name.startswith("PYTEST_")
    }
    environment |= torch_python.VARIABLES | {
        "PATH": f"{folder / 'tools'}:{BUILD / 'bin'}:{os.environ['PATH']}",
        "HOME": str(folder),
        "PREFIX": str(ROOT),
    }
    environment["PYTHONPATH"] += f":{ROOT}"
    done = subprocess.run(
        ["bash", "-euc", PRELUDE + script],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(script, id=f"{page.stem}-{i}")
        for page in PAGES
        for i, script in enumerate(scripts_of(page))
    ],
)
def test_command(script, folder):
    if "k.hsaco --kernel" in script:
        run(next(scripts_of(ROOT / "docs/loading.md")), folder)
    run(script, folder)


def test_no_command_escapes():
    untagged = [text for page in PAGES for language, text in blocks_of(page) if not language]
    assert untagged and not [text for text in untagged if re.match(COMMAND, text)]
