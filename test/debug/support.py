from functools import cache
from pathlib import Path

import numpy as np
import wavejit
from cli.command import wavejit as command

MIRROR = Path(__file__).with_name("mirror.cl")
MIRROR_WORDS = [MIRROR, "-O0", "--kernel", "mirror", "--groups", 2, "--block", 128]
MIRROR_WORDS += ["--arg", "out:i32:257:out.npy", "--arg", "i32:200"]
# What `mirror` adds to its first 200 elements.
MIRRORED = np.array([2 * i + (i ^ 127) for i in range(200)])


def number_of(comment, path=MIRROR):
    lines = path.read_text().splitlines()
    return next(i for i, line in enumerate(lines, 1) if line.endswith(f"// {comment}"))


def line_of(comment, path=MIRROR):
    return f"{path.name}:{number_of(comment, path)}"


@cache
def module(target="gfx1100", level="-O0", wave_size=None):
    return wavejit.Device(target).load(MIRROR, options=[level], wave_size=wave_size)


def debug(commands, *words, **options):
    """Pipes the commands, which semicolons divide, into `wavejit debug`."""
    text = commands.replace("; ", "\n").encode()
    return command("debug", *words, input=text, **options).stdout.decode()
