"""Code objects inside programs and libraries, and HIP source."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from bench.harness.hip import build_program
from bench.harness.paths import WAVEJIT

from .support import HERE, features


def wavejit(*words, status=0):
    done = subprocess.run([WAVEJIT, *map(str, words)], capture_output=True)
    assert done.returncode == status, done.stderr
    return done


def check_add(path, *flags, kernel="add"):
    arguments = ["--arg", "out:i32:4:-", "--arg", "i32:5", "--arg", "i32:3"]
    done = wavejit("run", path, "--kernel", kernel, "--groups", 1, "--block", 4, *arguments, *flags)
    assert np.frombuffer(done.stdout, "i4").tolist() == [5, 5, 5, 0]


def test_a_program():
    check_add(features(), "--target", "gfx942")
    assert wavejit("info", features()).stdout.count(b"kernel _Z3addPiii") == 3
    assert b"// gfx1201" in wavejit("disasm", features(), "--kernel", "add").stdout
    launch = ["run", features(), "--groups", 1, "--block", 1]
    assert b"gfx1100, gfx1201, gfx942" in wavejit(*launch, status=2).stderr
    assert b"not for gfx90a" in wavejit(*launch, "--target", "gfx90a", status=2).stderr


@pytest.fixture
def library():
    sources = [HERE / "library/other.hip", HERE / "library/add.hip"]
    return build_program(sources, ["gfx1100"], ["-shared", "-fPIC", "--offload-compress"])


def test_a_compressed_library_of_two_files(library):
    check_add(library, kernel="math::add")
    assert wavejit("info", library).stdout.count(b"code object v") == 2


def test_source():
    check_add(HERE / "library/add.hip", "--target", "gfx1201", kernel="math::add")


def test_extract(tmp_path):
    paths = wavejit("extract", features(), "-o", tmp_path / "a b").stdout.decode().splitlines()
    assert len(paths) == 3
    for path in paths:
        check_add(path)


@pytest.mark.parametrize("cut", [6, 40, 900])
def test_a_damaged_bundle(library, cut, tmp_path):
    data = library.read_bytes()
    (path := Path(tmp_path / "cut")).write_bytes(data[data.index(b"CCOB") :][:cut])
    assert b"damaged offload bundle" in wavejit("info", path, status=2).stderr
