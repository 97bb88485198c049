"""python -m wavejit.triton: runs a script whose Triton kernels expect a GPU."""

import argparse
import os
import runpy
import sys

from .._engine import DEFAULT_TARGET
from .._errors import Error
from . import activate


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m wavejit.triton",
        description="Runs a script as if PyTorch and Triton had an AMD GPU.",
        allow_abbrev=False,
    )
    parser.add_argument("--target", default=DEFAULT_TARGET, help="the GPU (default %(default)s)")
    parser.add_argument(
        "--check", default="", metavar="race,wait,uninit,memory", help="look for these kinds of bug"
    )
    parser.add_argument(
        "--autotune", default="0", metavar="N|all", help="which configuration runs (default 0)"
    )
    parser.add_argument(
        "--threads", type=int, metavar="N", help="host threads (default one for each core)"
    )
    parser.add_argument(
        "--matrix",
        default="exact",
        choices=["exact", "fast"],
        help="how products add up (default exact)",
    )
    parser.add_argument(
        "-m", action="store_true", dest="is_module", help="SCRIPT is a module's name"
    )
    parser.add_argument("script", metavar="SCRIPT")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="...")
    given = parser.parse_args()
    if not given.is_module and not os.path.exists(given.script):
        parser.error(f"{given.script} does not exist")
    autotune = int(given.autotune) if given.autotune.isdecimal() else given.autotune
    try:
        activate(
            given.target,
            cuda=True,
            checks=given.check,
            autotune=autotune,
            threads=given.threads,
            matrix=given.matrix,
        )
    except (Error, ImportError) as error:
        parser.error(str(error))
    sys.argv = [given.script, *given.arguments]
    if given.is_module:
        runpy.run_module(given.script, run_name="__main__", alter_sys=True)
    else:
        sys.path[0] = os.path.dirname(os.path.realpath(given.script))
        runpy.run_path(given.script, run_name="__main__")


if __name__ == "__main__":
    main()
