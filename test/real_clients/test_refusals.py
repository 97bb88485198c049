"""What `./dev clients` refuses, before it installs anything."""

import dataclasses
import os
import shutil
import sys
from types import SimpleNamespace

import pytest

from clients import __main__ as command
from clients import install, needs
from clients.root import ROCM6


@pytest.fixture(autouse=True)
def nothing_installed(tmp_path, monkeypatch):
    """A user without root, so that no mistake here can start a download."""
    data = tmp_path / "clients"
    monkeypatch.setattr(needs, "DATA", data)
    monkeypatch.setattr(needs, "ROOTS", [dataclasses.replace(ROCM6, folder=data / "root")])
    monkeypatch.setattr(install, "DATA", data)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    yield
    assert not data.exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["cublas"], "no client 'cublas'; choose from clblast, ggml"),
        (["ggml", "--target", "gfx942"], "runs on 'gfx942'; choose from gfx1100, gfx90a"),
        (["--count", "0"], "'0' is not a whole number of 1 or more"),
        (["--seed", "x"], "'x' is not a whole number"),
        (["--count", "5", "--full"], "not allowed with"),
        (["--exec=--tier 9"], "--tier"),
    ],
)
def test_bad_arguments(words, message, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["clients", *words])
    with pytest.raises(SystemExit, match="2"):
        command.main()
    assert message in capsys.readouterr().err


def test_all_that_is_lacking_is_named(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["clients"])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**30))
    with pytest.raises(RuntimeError, match=r"(?s)root.*sudo.*GiB of disk.*has 1\.0"):
        command.main()


def test_a_host_with_no_debian_mirror(tmp_path, monkeypatch):
    (tmp_path / "apt-get").symlink_to(shutil.which("true"))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("WAVEJIT_DEBIAN_MIRROR", raising=False)
    with pytest.raises(RuntimeError, match="set WAVEJIT_DEBIAN_MIRROR"):
        install.mirror()
