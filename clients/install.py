"""Installs the Debian roots and the model. Each step can be interrupted and repeated."""

import fcntl
import os
import re
import shutil
import sys

from bench.harness.process import output_of
from clients import model, needs, suites
from clients.root import DATA, ROOTS, Root, in_root

_HOST_TOOLS = {"mmdebstrap": "mmdebstrap", "bwrap": "bubblewrap"}
_APT_SETTINGS = ("Check-Valid-Until", "Check-Date", "http::Proxy", "https::Proxy")
_APT = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=300"]
_INSTALL = [*_APT, "install", "--yes", "--no-install-recommends"]


def _run(command: list[str]) -> None:
    output_of(command, timeout=None)


def _install_host_tools() -> None:
    if missing := [package for tool, package in _HOST_TOOLS.items() if not shutil.which(tool)]:
        print(f"installing {' '.join(missing)}", file=sys.stderr)
        _run([*_APT, "update"])
        _run([*_INSTALL, *missing, "debian-archive-keyring"])


def mirror() -> str:
    if chosen := os.environ.get("WAVEJIT_DEBIAN_MIRROR"):
        return chosen
    # The label leaves out the security archive, which has no unstable suite.
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    if found := output_of(query).split():
        return found[0]
    raise RuntimeError("apt has no Debian mirror: run apt-get update, or set WAVEJIT_DEBIAN_MIRROR")


def _make_root(root: Root) -> None:
    settings = output_of(["apt-config", "dump", *(f"Acquire::{name}" for name in _APT_SETTINGS)])
    partial = root.folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    # A killed run must leave no process to write there, and no mount for rmtree to walk into.
    command = ["setpriv", "--pdeathsig=KILL", "unshare", "--pid", "--kill-child", "--mount-proc"]
    command += ["mmdebstrap", "--variant=apt"]
    command += [f"--aptopt={line}" for line in settings.splitlines()]
    sources = [f"deb {mirror()} {suite} main" for suite in dict.fromkeys(("sid", root.suite))]
    _run([*command, "--dpkgopt=force-unsafe-io", "sid", str(partial), *sources])
    partial.rename(root.folder)


def _install_packages(root: Root) -> None:
    packages = re.sub("#.*", "", root.packages.read_text()).split()
    variables = {name: value for name, value in os.environ.items() if name.endswith("_proxy")}
    variables["PATH"] = "/usr/sbin:/usr/bin"
    for command in (
        [*_APT, "update"],
        # These two finish the work of a run that was killed inside dpkg.
        ["sh", "-c", "dpkg --configure --pending || true"],
        [*_INSTALL, "--fix-broken"],
        [*_INSTALL, "--target-release", root.suite, *packages],
        [*_APT, "clean"],
    ):
        _run(in_root(command, variables, root))


def _install_root(root: Root) -> None:
    print(f"installing Debian's ROCm into {root.folder}, for some minutes", file=sys.stderr)
    if not root.folder.exists():
        _make_root(root)
    _install_packages(root)
    for suite in suites.load().values():
        if hasattr(suite, "repair") and suites.root_of(suite) == root:
            suite.repair()
    shutil.copyfile(root.packages, root.installed)


def install() -> None:
    needs.check()
    DATA.mkdir(parents=True, exist_ok=True)
    with (DATA / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        _install_host_tools()
        for root in ROOTS:
            if not needs.is_installed(root):
                _install_root(root)
        model.install()
