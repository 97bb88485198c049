"""Compiles a ray tracer for a Radeon GPU, runs it with `wavejit run`, and saves the picture."""

import argparse
import sys
from pathlib import Path

from PIL import Image

from bench.harness.clang import compile_program
from bench.harness.command import Engine, run
from bench.harness.launch import Launch, Out
from bench.harness.paths import BUILD
from bench.harness.targets import TARGETS

WIDTH, HEIGHT = 1280, 720
BLOCK = 16


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev demo", description=__doc__)
    parser.add_argument(
        "--output",
        type=Path,
        default=BUILD / "demo.png",
        metavar="PATH",
        help="where the PNG goes (default: build/demo.png)",
    )
    parser.add_argument("--threads", type=int, metavar="N", help="host threads (default: all)")
    arguments = parser.parse_args()

    target = TARGETS[0]
    launch = Launch(
        source=Path(__file__).with_name("scene.cl").read_text(),
        kernel="render",
        groups=(WIDTH // BLOCK, HEIGHT // BLOCK),
        block=(BLOCK, BLOCK),
        arguments=[Out("u4", WIDTH * HEIGHT)],
    )
    result = run(launch, compile_program(launch, target), Engine(threads=arguments.threads))
    picture = arguments.output
    Image.frombytes("RGBA", (WIDTH, HEIGHT), result.outputs[0].tobytes()).save(picture, "PNG")

    report = result.report
    millions, seconds = report["wave_instructions"] / 1e6, report["run_seconds"][0]
    print(f"Ray traced {WIDTH} x {HEIGHT} pixels as {target.name} machine code: {picture}")
    print(f"  compile     {report['compile_seconds']:.2f} s, {report['patterns']} patterns")
    print(f"  run         {seconds:.2f} s, {millions:.0f} million wave instructions")
    print(f"  throughput  {millions / seconds:.0f} million wave instructions a second")


if __name__ == "__main__":
    try:
        main()
    except (OSError, RuntimeError) as error:
        sys.exit(f"demo: {error}")
