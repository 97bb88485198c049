"""Calls the command as a user does."""

import subprocess
from pathlib import Path

from bench.harness.paths import WAVEJIT

HERE = Path(__file__).parent


def wavejit(*words, status=0, **options):
    done = subprocess.run([WAVEJIT, *map(str, words)], capture_output=True, timeout=60, **options)
    done.stderr = done.stderr.decode()
    assert done.returncode == status, done.stderr
    return done


def run_words(code, kernel, *specs, groups=1, block=1, flags=()):
    words = ["run", code, "--groups", groups, "--block", block, *flags]
    words += ["--kernel", kernel] if kernel else []
    return [str(word) for word in words + [w for spec in specs for w in ("--arg", spec)]]


def run(code, kernel, *specs, groups=1, block=1, flags=(), **options):
    words = run_words(code, kernel, *specs, groups=groups, block=block, flags=flags)
    return wavejit(*words, **options)


def store_with(instruction):
    """Writes store.s with one more instruction at its start."""
    path = Path("changed.s")
    path.write_text((HERE / "store.s").read_text().replace("store:\n", f"store:\n{instruction}\n"))
    return path


def folder_contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
