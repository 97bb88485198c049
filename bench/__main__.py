"""Checks and times real work beside its peers, and prints each figure by its goal."""

import argparse
import dataclasses
import importlib
import json
import pkgutil
import sys
from pathlib import Path
from types import ModuleType

from bench import figures, peers
from bench.figure import Figure, Settings, Table
from bench.figures.tinygrad import TEST_TINY
from bench.harness import pocl
from bench.harness.paths import WAVEJIT
from bench.harness.targets import TARGETS
from bench.workloads import WORKLOADS
from clients import needs
from clients.install import install

SCHEMA = 1
FIRST = ["model", "vulkan", "libraries", "triton_kernels", "fake_device", "rocm7", "against_pocl"]
MODULES = list(
    dict.fromkeys(FIRST + [each.name for each in pkgutil.iter_modules(figures.__path__)])
)
TARGETS_BY_NAME = {target.name: target for target in TARGETS}


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    for option, choices, default in (
        ("--tier", ["1", "2", "auto"], "1 and 2"),
        ("--target", list(TARGETS_BY_NAME), TARGETS[0].name),
        ("--kernel", list(WORKLOADS), "all; naming one leaves out the other figures"),
        ("--figure", MODULES, "all"),
        ("--peer", list(peers.TITLES), " and ".join(peers.DEFAULT)),
    ):
        text = f"one of {', '.join(choices)}; repeatable (default: {default})"
        parser.add_argument(option, action="append", choices=choices, metavar="NAME", help=text)
    parser.add_argument("--quick", action="store_true", help="an eighth of the work, one round")
    parser.add_argument("--json", type=Path, metavar="PATH", help="also write the results here")
    parser.add_argument(
        "--baseline", type=Path, metavar="PATH", help="another build's command, to time its checks"
    )
    parser.add_argument("--tinygrad", metavar="PATH", help="a tinygrad checkout, for its test_tiny")
    arguments = parser.parse_args()
    if not WAVEJIT.exists():
        parser.error(f"{WAVEJIT} does not exist; run ./dev build")
    if arguments.json and not arguments.json.parent.is_dir():
        parser.error(f"--json: {arguments.json.parent} is not a folder")
    if arguments.tinygrad and not Path(arguments.tinygrad, TEST_TINY).is_file():
        parser.error(f"--tinygrad: {arguments.tinygrad} has no {TEST_TINY}")
    return arguments


def _summary_row(figure: Figure) -> list[str | float]:
    row: list[str | float] = [figure.name, f"{figure.value:.2f} {figure.unit}"]
    if figure.goal is None:
        return [*row, "", ""]
    verdict = "met" if figure.goal.is_met_by(figure.value) else "MISSED"
    return [*row, f"{figure.goal.relation} {figure.goal.bound:g} {figure.unit}", verdict]


def _prepare_figures(arguments: argparse.Namespace) -> dict[str, ModuleType]:
    """Imports the chosen figures, and installs the real clients if any runs them."""
    names = arguments.figure or (["against_pocl"] if arguments.kernel else MODULES)
    modules = {name: importlib.import_module(f"bench.figures.{name}") for name in names}
    if needy := [name for name in modules if getattr(modules[name], "NEEDS_CLIENTS", False)]:
        try:
            needs.check()
        except RuntimeError as error:
            if arguments.figure:
                raise
            print(f"not measured: {', '.join(needy)}; {error}", file=sys.stderr)
            return {name: modules[name] for name in modules if name not in needy}
        install()
    return modules


def main() -> None:
    arguments = _parse_arguments()
    settings = Settings(
        tiers=list(dict.fromkeys(arguments.tier or ["1", "2"])),
        targets=[TARGETS_BY_NAME[n] for n in dict.fromkeys(arguments.target or [TARGETS[0].name])],
        kernels=list(dict.fromkeys(arguments.kernel or WORKLOADS)),
        scale=1 / 8 if arguments.quick else 1,
        rounds=1 if arguments.quick else 3,
        peers=list(dict.fromkeys(arguments.peer or peers.DEFAULT)),
        tinygrad=arguments.tinygrad,
        baseline=arguments.baseline,
    )
    tables: list[Table] = []
    measured: list[Figure] = []
    for name, module in _prepare_figures(arguments).items():
        print(f"measuring {name}...", file=sys.stderr)
        for item in module.measure(settings):
            if isinstance(item, Table):
                print(item, end="\n\n", flush=True)
                tables.append(item)
            else:
                measured.append(item)
    print(Table("Figures", ["measure", "value", "goal", ""], list(map(_summary_row, measured))))
    if arguments.json:
        report = {"schema": SCHEMA, "pocl": pocl.version(), "settings": settings}
        report |= {"peers": {peer: peers.version(peer) for peer in settings.peers}}
        report |= {"tables": tables, "figures": measured}
        arguments.json.write_text(json.dumps(report, default=dataclasses.asdict, indent=1) + "\n")


if __name__ == "__main__":
    try:
        main()
    except (AssertionError, RuntimeError) as error:
        sys.exit(f"bench: {error}")
