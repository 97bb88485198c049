"""Installs the Debian root and the model. Each step can be interrupted and repeated."""

import fcntl
import os
import re
import shutil
import sys

from bench.harness.process import output_of
from clients import model, needs, suites
from clients.root import DATA, ROOT, in_root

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


def _make_root() -> None:
    settings = output_of(["apt-config", "dump", *(f"Acquire::{name}" for name in _APT_SETTINGS)])
    partial = ROOT.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    # A killed run must leave no process to write there, and no mount for rmtree to walk into.
    command = ["setpriv", "--pdeathsig=KILL", "unshare", "--pid", "--kill-child", "--mount-proc"]
    command += ["mmdebstrap", "--variant=apt"]
    command += [f"--aptopt={line}" for line in settings.splitlines()]
    _run([*command, "--dpkgopt=force-unsafe-io", "sid", str(partial), mirror()])
    partial.rename(ROOT)


def _install_packages() -> None:
    packages = re.sub("#.*", "", needs.PACKAGES.read_text()).split()
    variables = {name: value for name, value in os.environ.items() if name.endswith("_proxy")}
    variables["PATH"] = "/usr/sbin:/usr/bin"
    _run(in_root([*_APT, "update"], variables))
    # These two finish the work of a run that was killed inside dpkg.
    _run(in_root(["sh", "-c", "dpkg --configure --pending || true"], variables))
    _run(in_root([*_INSTALL, "--fix-broken"], variables))
    _run(in_root([*_INSTALL, *packages], variables))
    _run(in_root([*_APT, "clean"], variables))


def install() -> None:
    needs.check()
    DATA.mkdir(parents=True, exist_ok=True)
    with (DATA / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        _install_host_tools()
        if not needs.is_installed():
            print(f"installing Debian's ROCm into {ROOT}, for some minutes", file=sys.stderr)
            if not ROOT.exists():
                _make_root()
            _install_packages()
            for suite in suites.load().values():
                if hasattr(suite, "repair"):
                    suite.repair()
            shutil.copyfile(needs.PACKAGES, needs.INSTALLED)
        model.install()
