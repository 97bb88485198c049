"""`pip install`, into a fresh environment. Its builds take their objects from ccache."""

import re
import shutil
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from .shell import ROOT, check_command, check_remu, run

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
USER_TEST = """
import sys
import numpy as np
import wavejit

def test_scale(wavejit_device):
    assert wavejit.__file__.startswith(sys.prefix)
    source = "kernel void scale(global float* data) { data[get_global_id(0)] *= 2.5f; }"
    data = np.arange(1, 5, dtype=np.float32)
    wavejit_device.compile(source)["scale"](data, groups=1, block=4)
    assert data.tolist() == [2.5, 5, 7.5, 10]
"""


@pytest.fixture
def repository(tmp_path):
    """The working tree as it is now, committed somewhere else."""
    folder = tmp_path / "repository"
    listing = run("git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "Snapshot")
    return folder


def _install(requirement):
    venv.create("environment", symlinks=True)
    scripts = Path("environment/bin").absolute()
    pinned = ["--constraint", ROOT / "requirements.txt"]
    run(
        *PIP,
        "--python",
        scripts / "python",
        "install",
        "--no-compile",
        *pinned,
        requirement,
        "pytest",
    )
    return scripts


def _check(scripts):
    check_command(scripts / "wavejit")
    check_remu(next(scripts.parent.glob("lib/*/site-packages/wavejit/lib")))
    Path("test_user.py").write_text(USER_TEST)
    targets = ["--wavejit-target", "gfx1100", "--wavejit-target", "gfx1101"]
    assert "2 passed" in run(scripts / "pytest", "test_user.py", *targets)


def test_from_a_wheel(repository):
    run(sys.executable, ROOT / "tools/dev/make_wheel.py", repository, "dist")
    shutil.rmtree(repository)
    (wheel,) = Path("dist").glob("wavejit-*-py3-none-manylinux_*_x86_64.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert "wavejit/py.typed" in names
    assert [name for name in names if "libwavejit.so" in name] == ["wavejit/lib/libwavejit.so"]
    scripts = _install(wheel)
    _check(scripts)
    package = next(scripts.parent.glob("lib/*/site-packages/wavejit"))
    for binary in (package / "bin/wavejit", *package.glob("lib/libwavejit*")):
        needed = re.findall(r"(\S+) => (.*)", run("ldd", binary))
        outside = {name.partition(".")[0] for name, path in needed if str(package) not in path}
        assert outside <= {"libc", "libm", "libgcc_s", "libstdc++"}
    assert (package / "triton/__main__.py").exists()


def test_from_a_git_url(repository):
    scripts = _install(f"git+{repository.as_uri()}")
    shutil.rmtree(repository)
    _check(scripts)
