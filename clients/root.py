"""Runs commands in a Debian root, with the build of wavejit visible there."""

import functools
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.harness.paths import DOWNLOADS, WAVEJIT

DATA = Path(os.environ.get("WAVEJIT_CLIENTS_DIR", DOWNLOADS / "clients")).resolve()
LIBRARIES = "/usr/lib/x86_64-linux-gnu"
_HOST_LIBRARIES = "/opt/host"


@dataclass(frozen=True)
class Root:
    """Two releases of ROCm cannot share one, since their packages have the same names."""

    folder: Path
    packages: Path
    suite: str  # Where its packages come from, before Debian's unstable suite.

    @property
    def installed(self) -> Path:
        """A copy of the list of packages, once they are all there."""
        return self.folder.with_suffix(".txt")


ROCM6 = Root(DATA / "root", Path(__file__).with_name("rocm6.txt"), "sid")
ROCM7 = Root(DATA / "root7", Path(__file__).with_name("rocm7.txt"), "experimental")
ROOTS = (ROCM6, ROCM7)


def outside(path: str, root: Root = ROCM6) -> Path:
    """Where the host finds a file of the root."""
    return root.folder / path.lstrip("/")


@functools.cache
def _libraries_that_the_root_lacks(root: Root, wavejit: Path) -> dict[str, str]:
    listing = subprocess.check_output(["ldd", wavejit], text=True)
    folders = (outside(LIBRARIES, root), wavejit.parents[1] / "lib")
    return {
        name: path
        for name, path in re.findall(r"(\S+) => (/.*) \(0x", listing)
        if not any((folder / name).exists() for folder in folders)
    }


def in_root(
    command: Sequence[object],
    variables: Mapping[str, object] | None = None,
    root: Root = ROCM6,
    wavejit: Path = WAVEJIT,
) -> list[str]:
    """Wraps a command. It sees DATA and wavejit at their host paths, and a /tmp of its own.

    Every process that it starts ends with it, so a hung client leaves nothing behind.
    """
    product = wavejit.resolve().parents[1]
    words: list[object] = ["bwrap", "--bind", root.folder, "/", "--dev", "/dev", "--proc", "/proc"]
    words += ["--ro-bind", "/sys", "/sys", "--tmpfs", _HOST_LIBRARIES]
    words += ["--perms", "1777", "--tmpfs", "/tmp"]  # apt uses it as another user.
    words += ["--ro-bind", product, product, "--bind", DATA, DATA, "--chdir", DATA]
    for name, path in _libraries_that_the_root_lacks(root, wavejit.resolve()).items():
        words += ["--ro-bind", path, f"{_HOST_LIBRARIES}/{name}"]
    words += ["--unshare-pid", "--die-with-parent", "--clearenv"]
    # The host's other variables, such as ROCM_PATH, name files that the root lacks.
    environment = {
        **{name: value for name, value in os.environ.items() if name.startswith("WAVEJIT_")},
        "PATH": "/usr/bin",
        "HOME": "/tmp",
        "LD_LIBRARY_PATH": f"{product}/lib:{_HOST_LIBRARIES}",
        "WAVEJIT_CACHE_DIR": DATA / "code-cache",
        **(variables or {}),
    }
    for name, value in environment.items():
        words += ["--setenv", name, value]
    return list(map(str, [*words, "--", *command]))


def on_fake_gpu(
    command: Sequence[object],
    target: str,
    options: Sequence[object] = (),
    variables: Mapping[str, object] | None = None,
    root: Root = ROCM6,
    wavejit: Path = WAVEJIT,
) -> list[str]:
    """Wraps a command of the root in `wavejit exec`, which takes `options`."""
    exec_words = [wavejit.resolve(), "exec", "--target", target, *options, "--"]
    return in_root([*exec_words, *command], variables, root, wavejit)
