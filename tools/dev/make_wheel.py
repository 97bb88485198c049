"""Builds the wheel of the source in one folder into another, and prints its path."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path


def main() -> None:
    source, destination = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory(prefix="wavejit-") as folder:
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--quiet"]
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, source], check=True)
        (plain,) = Path(folder).glob("*.whl")
        # It checks what the binaries need, and tags the wheel for the oldest glibc that has it.
        repair = [
            sys.executable,
            "-m",
            "auditwheel",
            "repair",
            "--wheel-dir",
            str(destination),
            str(plain),
        ]
        path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]  # For patchelf.
        subprocess.run(repair, env={**os.environ, "PATH": path}, check=True)
    print(max(destination.glob("wavejit-*.whl"), key=lambda wheel: wheel.stat().st_mtime))


if __name__ == "__main__":
    main()
