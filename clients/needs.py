"""Says what installing the clients lacks. It runs before ./dev has installed any Python package."""

import os
import shutil
import subprocess
import sys

from clients.root import DATA, ROOTS, Root

DISK_GIB = 20


def is_installed(root: Root) -> bool:
    return root.installed.exists() and root.installed.read_text() == root.packages.read_text()


def _free_gib() -> float:
    """Counts what an earlier run has installed."""
    existing = next(folder for folder in (DATA, *DATA.parents) if folder.exists())
    used = subprocess.run(["du", "-sk", DATA], capture_output=True, text=True).stdout or "0"
    return shutil.disk_usage(existing).free / 2**30 + int(used.split()[0]) / 2**20


def check() -> None:
    """Raises RuntimeError, which names everything that is lacking."""
    lacks = []
    if os.geteuid() != 0:
        lacks.append("root, to make and enter a Debian root: run this with sudo")
    if not all(map(is_installed, ROOTS)):
        if (free := _free_gib()) < DISK_GIB:
            lacks.append(
                f"{DISK_GIB} GiB of disk for {DATA}, which has {free:.1f}: "
                "make room, or set WAVEJIT_CLIENTS_DIR"
            )
        if not shutil.which("apt-get"):
            lacks.append("a host with apt, to install mmdebstrap")
    if lacks:
        raise RuntimeError("\n  ".join(["the real clients need", *lacks]))


if __name__ == "__main__":
    try:
        check()
    except RuntimeError as error:
        sys.exit(f"dev: {error}")
